"""Converts a Hugging Face model with upstream's converter, without running the model's code.

The converter passes `trust_remote_code=True` in places. So it runs offline, in a child process,
on a staging folder that holds nothing but data.
"""

import importlib.util
import re
import sys
from pathlib import Path, PurePosixPath

from llamacffi._artifacts import fidelity, folders, hub, writing
from llamacffi._base import child
from llamacffi._base.errors import LibraryError, ModelError
from llamacffi._base.files import StrPath, claimed, to_path
from llamacffi._loader import log
from llamacffi._loader.locate import BUNDLED

TYPES = ("auto", "f32", "f16", "bf16", "q8_0")

_EXTRA = ("torch", "transformers", "sentencepiece", "yaml")
_SCRIPT = BUNDLED / "converter" / "convert_hf_to_gguf.py"
_ADAPTER_SCRIPT = _SCRIPT.with_name("convert_lora_to_gguf.py")
# The converter's last words are written for its own developers.
_EXPLANATIONS = {
    r"Model (\S+) is not supported": r"\1 is not supported by this llama.cpp",
    r"pre-tokenizer was not recognized": "llama.cpp does not know its tokenizer",
    r"Can not map tensor ('.*')": r"llama.cpp has no place for its tensor \1",
}


def convert(
    source: StrPath,
    target: StrPath,
    *,
    type: str = "auto",
    mmproj: bool = False,
    base: StrPath | None = None,
) -> None:
    """Write a safetensors model or PEFT adapter, from a folder or `"hf:owner/repo"`, as GGUF.

    `type` is `"f32"`, `"f16"`, `"bf16"`, `"q8_0"`, or `"auto"` for the model's own 16-bit type.
    `mmproj` writes the multimodal projector instead. `base` names an adapter's base model, where
    its own configuration does not. `target` is replaced only on success. A model that would not
    stay the same raises `ModelError`.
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
    claim = claimed(Path(tempfile.gettempdir()), "llamacffi-", ".claim")
    with writing.verified(to_path(target)) as partial, claim as marker:
        (scratch := marker.with_suffix("")).mkdir(0o700)
        folder = _stage(source, scratch / "source")
        if (folder / "adapter_config.json").exists() and not _has_own_weights(folder):
            if mmproj:
                raise ValueError(f"{source} is an adapter, which has no projector")
            fidelity.prepare_adapter(folder)
            original = _stage(base or _base_of(folder), scratch / "base", weights=False)
            script, flags = _ADAPTER_SCRIPT, ["--base", str(original)]
            type = "f32" if type == "auto" else type  # an adapter is small
        elif base:
            raise ValueError(f"base is for a PEFT adapter, and {source} is a whole model")
        else:
            script, flags = _SCRIPT, ["--mmproj"] if mmproj else fidelity.prepare_model(folder)
        # The converter fills in braces in the file's name.
        outfile = partial.with_name(partial.name.replace("{", "{{").replace("}", "}}"))
        arguments = [str(folder), "--outfile", str(outfile), "--outtype", type, *flags]
        _run(arguments, script, scratch, source)


def _has_own_weights(folder: Path) -> bool:
    return any(not file.name.startswith("adapter_") for file in folder.glob("*.safetensors"))


def _stage(source: StrPath, parent: Path, *, weights: bool = True) -> Path:
    # The converter names the model after its folder.
    name = hub.Name.parse(str(source)).id if hub.is_name(source) else to_path(source).resolve().name
    folder = parent / PurePosixPath(name).name
    folders.stage(folders.gather(source, weights=weights), folder)
    return folder


def _base_of(adapter: Path) -> StrPath:
    name = folders.read_json(adapter / "adapter_config.json").get("base_model_name_or_path")
    if name and Path(name).is_dir():
        return str(name)
    if not (name and re.fullmatch(r"\w[\w.-]*/[\w.-]+", name)):
        raise ModelError(
            f"the adapter's base model, {name or 'which it does not name'}, is not here: give a "
            "folder or hf:owner/repo as base"
        )
    return f"hf:{name}"


def _run(arguments: list[str], script: Path, scratch: Path, source: StrPath) -> None:
    environment = {
        "HF_HUB_OFFLINE": "1",
        "HF_HUB_CACHE": str(scratch / "hub"),  # so that no cached repository can be reached
        "HF_MODULES_CACHE": str(scratch / "modules"),
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    status, lines = child.run(
        _in_child, str(script), *arguments, environment=environment, folder=scratch
    )
    log.logger.debug("%s", "\n".join(lines))
    if status:
        last_words = lines[-1:]
        for pattern, explanation in _EXPLANATIONS.items():
            if match := re.search(pattern, "".join(last_words)):
                raise ModelError(
                    f"cannot convert {source}: {match.expand(explanation)}. A later llamacffi may "
                    "take it."
                )
        raise ModelError(f"cannot convert {source}", last_words)


def _in_child(script: str, *arguments: str) -> None:
    import runpy

    sys.argv = [script, *arguments]
    sys.path.insert(0, str(Path(script).parent))
    runpy.run_path(script, run_name="__main__")
