"""The models that a file, a folder or a TOML file stands for."""

import os
import re
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from llamacffi._config import model_options
from llamacffi._config.model_options import Options
from llamacffi._gguf import reader as gguf
from llamacffi._hub import resolve as hub
from llamacffi._utils.files import StrPath, existing_file, to_path

_ENDING = re.compile(r"(?i)(-\d{5}-of-\d{5})?\.gguf$")
_PATHS = ("mmproj", "draft", "cache_dir", "template_file")
_DRAFT_NAMES = ("auto", "lookup", "none")


class Source(NamedTuple):
    """A model that is not loaded. `shared` options apply only if it has a use for them."""

    name: str
    path: StrPath
    own: Options
    shared: Options


def is_collection(given: StrPath) -> bool:
    return not hub.is_name(given) and (to_path(given).is_dir() or _is_toml(given))


def listed(given: StrPath) -> list[Source]:
    if not is_collection(given):
        return [Source(name_of(given), given, {}, {})]
    found = _from_toml(existing_file(given)) if _is_toml(given) else _from_folder(to_path(given))
    if not found:
        raise ValueError(f"{given} holds no model")
    return found


def check_exists(given: StrPath) -> None:
    if not hub.is_name(given):
        hub.local_path(given).stat()


def name_of(source: StrPath) -> str:
    if hub.is_name(source):
        return str(source).removeprefix("hf:")
    return _ENDING.sub("", Path(source).name)


def _is_toml(path: StrPath) -> bool:
    return Path(path).suffix.lower() == ".toml" and not Path(path).is_dir()


def _from_folder(root: Path) -> list[Source]:
    """A projector goes with the models beside it, in a folder below `root` that has only one."""
    found: list[Source] = []
    visited = set()
    for folder, subfolders, names in os.walk(root, followlinks=True):
        real = Path(folder).resolve()
        is_new = real not in visited
        visited.add(real)
        subfolders[:] = sorted(name for name in subfolders if is_new and name[0] != ".")
        files = [Path(folder, name) for name in sorted(names) if is_new and _is_first_file(name)]
        kinds = {file: _kind(file) for file in files}
        projectors = [file for file in files if kinds[file] == "projector"]
        shared = {"mmproj": projectors[0]} if len(projectors) == 1 and Path(folder) != root else {}
        models = [file for file in files if kinds[file] == "model"]
        found += [Source(name_of(file), file, {}, shared) for file in models]
    names = [source.name for source in found]
    return [
        source if names.count(source.name) == 1 else _named_by_path(source, root)
        for source in found
    ]


def _is_first_file(name: str) -> bool:
    """macOS leaves a hidden twin of each file on other file systems."""
    return bool(_ENDING.search(name)) and name[0] != "." and name == gguf.shard_names(name)[0]


def _kind(file: Path) -> gguf.Kind:
    """A damaged file counts as a model, so that a request for it is told what is wrong."""
    try:
        header = gguf.read_start(file)
    except OSError:
        return "model"
    return header.kind if header else "model"


def _named_by_path(source: Source, root: Path) -> Source:
    return source._replace(name=_ENDING.sub("", Path(source.path).relative_to(root).as_posix()))


def _from_toml(path: Path) -> list[Source]:
    try:
        tables = tomllib.loads(model_options.read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{path} is not TOML: {error}") from None
    for key, table in tables.items():
        if key not in ("defaults", "models") or not isinstance(table, dict):
            raise ValueError(f"{path} can have [defaults] and [models.NAME] tables, but not {key}")
    shared = _table(path, "defaults", tables.get("defaults", {}))
    found = []
    for name, table in tables.get("models", {}).items():
        if not isinstance(table, dict) or not isinstance(table.get("source"), str):
            advice = 'a name with a dot in it needs quotes, as in [models."qwen3.5"]'
            raise ValueError(f"{path}: [models.{name}] has no source; {advice}")
        source = _located(path.parent, table.pop("source"))
        found.append(Source(name, source, _table(path, f"models.{name}", table), shared))
    return found


def _table(path: Path, heading: str, table: dict[str, Any]) -> Options:
    """Its options, whose paths start from the file's folder."""
    try:
        options = dict(table)
        for name in options.keys() & _PATHS:
            if not (name == "draft" and options[name] in _DRAFT_NAMES):
                options[name] = _located(path.parent, options[name])
        options = model_options.flattened(options, for_server=True)
    except (ValueError, TypeError) as error:
        raise ValueError(f"{path}: [{heading}]: {error}") from None
    if "loras" in options:
        scales = options["loras"].items()
        options["loras"] = {_located(path.parent, file): scale for file, scale in scales}
    return options


def _located(folder: Path, value: Any) -> Any:
    if not isinstance(value, str) or hub.is_name(value):
        return value
    return folder / Path(value).expanduser()
