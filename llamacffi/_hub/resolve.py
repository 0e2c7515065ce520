"""Turns a path, or a name on the Hugging Face hub, into local files."""

import contextlib
import errno
import hashlib
import json
import re
import urllib.parse
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from llamacffi._gguf.reader import shard_names
from llamacffi._hub import file_choice
from llamacffi._hub.names import Name, is_name
from llamacffi._hub.repository import Repository, commit_of
from llamacffi._utils.files import StrPath, replacing, to_path

__all__ = ["Located", "Name", "is_name", "local_path", "model", "projector", "projector_beside"]


class Located(NamedTuple):
    path: Path
    source: str  # means this very file, in another process too
    name: str = ""  # in its repository


def model(source: StrPath) -> Located:
    """With all its shards downloaded."""
    if not is_name(source):
        return _local(source)
    name = Name.parse(str(source))
    return _fetch(name, "model", lambda repository: file_choice.model(repository, name.quant))


def projector(source: StrPath) -> Located:
    if not is_name(source):
        return _local(source)
    name = Name.parse(str(source))
    return _fetch(
        name, "projector", lambda repository: file_choice.projector(repository, name.quant)
    )


def projector_beside(source: str, found: Located) -> Located:
    """The projector for the model that was `found` for `source`."""
    return _fetch(
        Name.parse(source)._replace(quant=None),
        f"projector of {found.name}",
        lambda repository: file_choice.projector(repository, None, found.name),
    )


def local_path(source: StrPath) -> Path:
    """Raises with advice for a repository's name that lacks its `hf:`."""
    path = to_path(source)
    is_like_name = isinstance(source, str) and re.fullmatch(r"\w[\w.-]*/[\w.-]+(:\w+)?", source)
    if is_like_name and path.suffix.lower() != ".gguf" and not path.exists():
        advice = f"No such file. For the repository on the Hugging Face hub, pass hf:{source}"
        raise FileNotFoundError(errno.ENOENT, advice, str(path))
    return path


def _local(source: StrPath) -> Located:
    path = local_path(source)
    return Located(path, str(path))


def _fetch(name: Name, role: str, choose: Callable[[Repository], str]) -> Located:
    """A choice is recorded, so that it holds offline and its headers are not read again."""
    repository = Repository(name)

    def located(path: Path, file: str) -> Located:
        address = f"{name.id}/resolve/{commit_of(path, file)}/{urllib.parse.quote(file)}"
        return Located(path, f"hf:{address}", file)

    if repository.is_pinned and name.quant:
        paths = repository.in_cache(str(name.revision), shard_names(name.quant))
        if paths:
            return located(paths[0], shard_names(name.quant)[0])

    listing = _digest(repository.sizes)
    record = _Record(repository, name, role)
    last = record.read()
    if last and repository.is_offline:
        paths = repository.in_cache(last["commit"], shard_names(last["file"]))
        if paths:
            return located(paths[0], last["file"])

    file = last["file"] if last and last["listing"] == listing else choose(repository)
    path = repository.download(shard_names(file))[0]
    if not repository.is_offline:
        record.write({"file": file, "commit": commit_of(path, file), "listing": listing})
    return located(path, file)


class _Record:
    """What a name last stood for. One that cannot be read or written is done without."""

    def __init__(self, repository: Repository, name: Name, role: str) -> None:
        key = _digest([name.revision or "main", (name.quant or "").lower(), role])
        self._path = repository.folder / "llamacffi" / key  # so that it moves with the cache

    def read(self) -> Any:
        with contextlib.suppress(OSError, ValueError):
            return json.loads(self._path.read_bytes())
        return None

    def write(self, choice: dict[str, str]) -> None:
        if choice != self.read():
            with contextlib.suppress(OSError):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                with replacing(self._path) as partial:
                    partial.write_text(json.dumps(choice))


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
