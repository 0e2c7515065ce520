"""Converts a Hugging Face model with upstream's converter, without running the model's code.

The converter passes `trust_remote_code=True` in places. So it runs offline, in a child process,
on a staging folder that holds nothing but data.
"""

import importlib.util
import json
import re
import sys
from pathlib import Path, PurePosixPath
from typing import Any

from llamacffi._convert import config_patches, extras, folders, writing
from llamacffi._hub import resolve as hub
from llamacffi._loader import log
from llamacffi._loader.locate import BUNDLED
from llamacffi._native import devices
from llamacffi._utils import checks, child
from llamacffi._utils.errors import LibraryError, ModelError
from llamacffi._utils.files import StrPath, claimed, to_path

TYPES = ("auto", "f32", "f16", "bf16", "q8_0")

_EXTRA = ("torch", "transformers", "sentencepiece", "yaml")
_SCRIPT = BUNDLED / "converter" / "convert_hf_to_gguf.py"
_ADAPTER_SCRIPT = _SCRIPT.with_name("convert_lora_to_gguf.py")
_ADDED = "added.json"  # the metadata to add, in the child's working folder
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

    `type` is `"f32"`, `"f16"`, `"bf16"`, `"q8_0"`, or `"auto"` for the model's own 16-bit type
    (`"bf16"` for a BERT embedder, where this CPU runs that faster).
    `mmproj` writes the multimodal projector instead. `base` names an adapter's base model, where
    its own configuration does not. `target` is replaced only on success. A model that would not
    stay the same raises `ModelError`.
    """
    import tempfile

    if type not in TYPES:
        message = f"type must be one of {', '.join(TYPES)}, not {type!r}; see quantize()"
        raise checks.at("type", ValueError(message))
    if not _SCRIPT.exists():
        raise LibraryError("this install bundles no llama.cpp, and so has no converter")
    missing = [name for name in _EXTRA if not importlib.util.find_spec(name)]
    if missing:
        raise LibraryError(
            f"converting needs {', '.join(missing)}: in llamacffi's source folder, run "
            "`pip install '.[convert]'`"
        )
    inputs = _local_inputs(source) | (_local_inputs(base) if base else {})
    claim = claimed(Path(tempfile.gettempdir()), "llamacffi-", ".claim")
    with writing.verified(target, inputs) as partial, claim as marker:
        scratch = marker.with_suffix("")
        scratch.mkdir(0o700)
        with checks.argument("source"):
            folder = _stage(source, scratch / "source")
        added = {}
        if (folder / "adapter_config.json").exists() and not _has_own_weights(folder):
            if mmproj:
                message = f"{source} is an adapter, which has no projector"
                raise checks.at("mmproj", ValueError(message))
            config_patches.prepare_adapter(folder)
            with checks.argument("base"):
                original = _stage(base or _base_of(folder), scratch / "base", weights=False)
            script = _ADAPTER_SCRIPT
            flags = ["--base", str(original)]
            type = "f32" if type == "auto" else type  # an adapter is small
        elif base:
            message = f"base is for a PEFT adapter, and {source} is a whole model"
            raise checks.at("base", ValueError(message))
        elif mmproj:
            script = _SCRIPT
            flags = ["--mmproj"]
        else:
            script = _SCRIPT
            flags = config_patches.prepare_model(folder)
            added = extras.metadata(folder)
            if type == "auto" and extras.is_bert_embedder(folder) and devices.prefers_bf16():
                type = "bf16"
        (scratch / _ADDED).write_text(json.dumps(added))
        # The converter fills in braces in the file's name.
        outfile = partial.with_name(partial.name.replace("{", "{{").replace("}", "}}"))
        arguments = [str(folder), "--outfile", str(outfile), "--outtype", type, *flags]
        _run(arguments, script, scratch, source)


def _local_inputs(source: StrPath) -> dict[Path, str]:
    if hub.is_name(source):
        return {}
    files = (file for file in hub.local_path(source).rglob("*") if file.name.endswith(folders.DATA))
    return dict.fromkeys(files, "a file of the source")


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
            match = re.search(pattern, "".join(last_words))
            if match:
                raise ModelError(
                    f"cannot convert {source}: {match.expand(explanation)}. A later llamacffi may "
                    "take it."
                )
        raise ModelError(f"cannot convert {source}", last_words)


def _in_child(script: str, *arguments: str) -> None:
    import runpy

    sys.argv = [script, *arguments]
    sys.path[:0] = [str(Path(script).parent), str(Path(script).with_name("gguf-py"))]
    _add_to_header(json.loads(Path(_ADDED).read_bytes()))
    runpy.run_path(script, run_name="__main__")


def _add_to_header(added: dict[str, Any]) -> None:
    """The converter takes no keys but its own, and adding them later would copy the file."""
    gguf = importlib.import_module("gguf")
    write_header = gguf.GGUFWriter.write_header_to_file

    def with_added(writer: Any, *arguments: Any, **options: Any) -> None:
        for key, value in added.items():
            writer.add_key_value(key, value, gguf.GGUFValueType.get_type(value))
        write_header(writer, *arguments, **options)

    gguf.GGUFWriter.write_header_to_file = with_added
