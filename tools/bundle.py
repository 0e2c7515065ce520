"""Assembles `llamacffi/_bundled`: the libraries, their headers, the converter and a manifest."""

import shutil
from pathlib import Path

from llamacffi._loader.abi import manifest
from llamacffi_gen.headers import Headers
from tools import build, source
from tools.staging import staged
from tools.toolchains import NATIVE, Toolchain

_CONVERTER = (
    "convert_hf_to_gguf.py",
    "convert_lora_to_gguf.py",
    "conversion/**/*.py",
    "gguf-py/gguf/**/*.py",
    # The converter borrows these for models that ship no tokenizer.
    "models/ggml-vocab-gpt-neox.gguf",
    "models/ggml-vocab-llama-spm.gguf",
)
_STATIC = (".a", ".lib")
_LICENCES = ("LICENSE", "licenses/*", "gguf-py/LICENSE", "vendor/**/LICENSE*")


def assemble(checkout: Path, target: Path, toolchain: Toolchain = NATIVE) -> None:
    prefix = build.install_prefix(checkout, toolchain)
    headers = Headers.find(checkout)
    with staged(target) as folder:
        for file in _libraries(prefix / "lib"):
            _copy(file, folder / "lib" / file.name)
        for name, file in headers.files.items():
            _copy(file, folder / "include" / name)
        for part, patterns in (("converter", _CONVERTER), ("licenses", _LICENCES)):
            for file in (file for pattern in patterns for file in checkout.glob(pattern)):
                _copy(file, folder / part / file.relative_to(checkout))
        for file in toolchain.licences:
            _copy(file, folder / "licenses" / file.parent.name)
        cpu_flags = build.tuned_for(toolchain)
        manifest.write(folder, source.identity(checkout), headers.digest(), cpu_flags)


def _libraries(folder: Path) -> list[Path]:
    """One name for each library, since wheels hold no links: the one that others link to.

    CMake installs `libx.so -> libx.so.1 -> libx.so.1.0.0`, where the last link is the soname.
    """
    files = [file for file in folder.iterdir() if file.is_file() and file.suffix not in _STATIC]
    links = {file: folder / file.readlink() for file in files if file.is_symlink()}
    sonames = [link for link, target in links.items() if target not in links]
    return sonames + [file for file in files if file not in links and file not in links.values()]


def _copy(file: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(file, target)
