"""Converts a Hugging Face model with upstream's converter, without running the model's code.

The converter passes `trust_remote_code=True` in places. So it runs offline, in a child process,
on a staging folder that holds nothing but data.
"""

import contextlib
import importlib.util
import json
import os
import sys
from pathlib import Path, PurePosixPath

from llamacffi._artifacts import hub
from llamacffi._base.errors import LibraryError, ModelError
from llamacffi._base.files import StrPath, replacing, to_path
from llamacffi._loader import log
from llamacffi._loader.locate import BUNDLED

TYPES = ("auto", "f32", "f16", "bf16", "q8_0")

# No Python, and no pickles such as pytorch_model.bin.
_DATA = (".safetensors", ".json", ".txt", ".model", ".jinja", ".tiktoken")
_EXPORTS = ("onnx", "openvino", "coreml", "original")  # other formats of the same weights
_EXTRA = ("torch", "transformers", "sentencepiece", "yaml")
_SCRIPT = BUNDLED / "converter" / "convert_hf_to_gguf.py"


def convert(source: StrPath, target: StrPath, *, type: str = "auto", mmproj: bool = False) -> None:
    """Write a safetensors model, from a folder or `"hf:owner/repo"`, to `target` as GGUF.

    `type` is `"f32"`, `"f16"`, `"bf16"`, `"q8_0"`, or `"auto"` for the model's own 16-bit type.
    `mmproj` writes the multimodal projector instead. `target` is replaced only on success.
    """
    import tempfile

    if type not in TYPES:
        raise ValueError(f"type must be one of {', '.join(TYPES)}, not {type!r}; see quantize()")
    if not _SCRIPT.exists():
        raise LibraryError("this install bundles no llama.cpp, and so has no converter")
    if missing := [name for name in _EXTRA if not importlib.util.find_spec(name)]:
        raise LibraryError(
            f"converting needs {', '.join(missing)}: in llamacffi's source folder, run "
            "`pip install '.[convert]'`"
        )
    with replacing(to_path(target)) as partial, tempfile.TemporaryDirectory() as scratch:
        files = _data_files(source)
        # The converter names the model after its folder.
        name = (
            PurePosixPath(str(source)).name
            if hub.is_name(source)
            else to_path(source).resolve().name
        )
        staging = Path(scratch, "source", name)
        _stage(files, staging)
        # The converter fills in braces in the file's name.
        outfile = partial.with_name(partial.name.replace("{", "{{").replace("}", "}}"))
        arguments = [str(staging), "--outfile", str(outfile), "--outtype", type]
        if any("Dense" in name for name in files):
            arguments.append("--sentence-transformers-dense-modules")
        _run([*arguments, *["--mmproj"] * mmproj], Path(scratch), source)


def _data_files(source: StrPath) -> dict[str, Path]:
    if hub.is_name(source):
        repository = hub.Repository(str(source))
        if repository.quant:
            raise ValueError(f"convert hf:{repository.id}, and choose the type separately")
        names = _choose(repository.files, source)
        small = [name for name in names if name.endswith(".json")]
        _refuse_custom_code(dict(zip(small, repository.download(small), strict=True)))
        return dict(zip(names, repository.download(names), strict=True))
    folder = to_path(source)
    if not folder.is_dir():
        kind = NotADirectoryError if folder.exists() else FileNotFoundError
        raise kind(f"{folder} is not a model's folder")
    found = [file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()]
    files = {name: folder / name for name in _choose(found, source)}
    _refuse_custom_code(files)
    return files


def _choose(names: list[str], source: StrPath) -> list[str]:
    if not any(name.endswith(".safetensors") for name in names):
        raise ModelError(f"{source} has no safetensors weights; pickled weights are never loaded")
    if "config.json" not in names:
        raise ModelError(f"{source} has no config.json")

    def is_data(name: str) -> bool:
        top = name.partition("/")[0]
        is_export = top.startswith((".", "checkpoint-")) or top in _EXPORTS
        return name == "README.md" or (name.endswith(_DATA) and not is_export)

    return [name for name in names if is_data(name)]


def _refuse_custom_code(files: dict[str, Path]) -> None:
    for name, file in files.items():

        def inspect(entries: dict[str, object], name: str = name) -> dict[str, object]:
            # A vocabulary may hold the same word, with a number for its value.
            if isinstance(entries.get("auto_map"), dict | list):
                raise ModelError(
                    f"{name} has an auto_map: the model needs its own Python code, which "
                    "llamacffi never runs"
                )
            return entries

        if name.endswith(".json"):
            with contextlib.suppress(ValueError):  # nor can the converter read it
                json.loads(file.read_bytes(), object_hook=inspect)


def _stage(files: dict[str, Path], staging: Path) -> None:
    import shutil

    for name, file in files.items():
        (staging / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            (staging / name).symlink_to(file)
        except OSError:  # Windows, without the privilege
            shutil.copyfile(file, staging / name)


def _run(arguments: list[str], scratch: Path, source: StrPath) -> None:
    import subprocess

    environment = os.environ | {
        "HF_HUB_OFFLINE": "1",
        "HF_HUB_CACHE": str(scratch / "hub"),  # so that no cached repository can be reached
        "HF_MODULES_CACHE": str(scratch / "modules"),
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    result = subprocess.run(
        [sys.executable, str(_SCRIPT), *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        cwd=scratch,
        env=environment,
        check=False,
    )
    log.logger.debug("%s", result.stderr)
    if result.returncode:
        raise ModelError(f"cannot convert {source}", result.stderr.strip().splitlines()[-1:])
