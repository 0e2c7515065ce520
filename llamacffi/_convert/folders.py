"""Gathers the data files of a Hugging Face model, and none of its code."""

import contextlib
import json
from pathlib import Path
from typing import Any

from llamacffi._hub import resolve as hub
from llamacffi._hub.repository import Repository
from llamacffi._utils.errors import ModelError
from llamacffi._utils.files import StrPath, to_path

Files = dict[str, Path]  # by name within the model's folder

# No Python, and no pickles such as pytorch_model.bin.
DATA = (".safetensors", ".json", ".txt", ".model", ".jinja", ".tiktoken")
_EXPORTS = ("onnx", "openvino", "coreml", "original")  # other formats of the same weights


def gather(source: StrPath, *, weights: bool = True) -> Files:
    if hub.is_name(source):
        name = hub.Name.parse(str(source))
        repository = Repository(name)
        if name.quant:
            raise ValueError(f"convert hf:{repository.id}, and choose the type separately")
        names = _choose(list(repository.sizes), source, weights)
        small = [name for name in names if name.endswith(".json")]
        _refuse_custom_code(dict(zip(small, repository.download(small), strict=True)))
        return dict(zip(names, repository.download(names), strict=True))
    folder = to_path(source)
    if not folder.is_dir():
        kind = NotADirectoryError if folder.exists() else FileNotFoundError
        raise kind(f"{folder} is not a model's folder")
    found = [file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()]
    files = {name: folder / name for name in _choose(found, source, weights)}
    _refuse_custom_code(files)
    return files


def stage(files: Files, folder: Path) -> None:
    import shutil

    for name, file in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            (folder / name).symlink_to(file)
        except OSError:  # Windows, without the privilege
            shutil.copyfile(file, folder / name)


def read_json(file: Path) -> Any:
    try:
        return json.loads(file.read_bytes())
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise ModelError(f"cannot read the model's {file.name}: {reason}") from None


def rewrite_json(file: Path, value: object) -> None:
    file.unlink()  # it is a link to the user's own
    file.write_text(json.dumps(value))


def _choose(names: list[str], source: StrPath, weights: bool) -> list[str]:
    if weights and not any(name.endswith(".safetensors") for name in names):
        raise ModelError(f"{source} has no safetensors weights; pickled weights are never loaded")
    if not {"config.json", "adapter_config.json"} & {*names}:
        raise ModelError(f"{source} has no config.json")

    def is_data(name: str) -> bool:
        top = name.partition("/")[0]
        is_export = top.startswith((".", "checkpoint-")) or top in _EXPORTS
        is_wanted = weights or ".safetensors" not in name
        return name == "README.md" or (name.endswith(DATA) and is_wanted and not is_export)

    return [name for name in names if is_data(name)]


def _refuse_custom_code(files: Files) -> None:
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
