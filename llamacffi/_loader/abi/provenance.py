"""Looks for records that show which headers a library was built from."""

import hashlib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from llamacffi._generated import pin
from llamacffi._loader import cache
from llamacffi._loader.abi.commits import Commit
from llamacffi._loader.declarations import GENERATED
from llamacffi._loader.locate import Installation
from llamacffi_gen.errors import GeneratorError
from llamacffi_gen.headers import Headers


class Record(NamedTuple):
    proof: str = ""  # what shows that the pair is right
    faults: tuple[str, ...] = ()  # what shows that it is wrong
    covers_all: bool = False  # the proof is of every library, and not of ggml's commit alone


def examine(installation: Installation, commit: Commit | None) -> Record:
    if installation.headers is None:
        is_clean = commit and not commit.is_dirty
        return Record("the library's commit is the pin") if is_clean else Record()
    headers = Headers.find(installation.headers)
    record = _conda(installation, headers)
    if record:
        return record
    known = _known_commit(headers, commit) if commit and not commit.is_dirty else None
    if known and known.proof:
        return known
    installed = _cmake(installation, headers, commit) if commit else Record()
    # Edits outside ggml's folder leave the commit clean, so a patched llama.h can be right.
    if known and installed.proof:
        return Record()
    return known if known and known.faults else installed


def _conda(installation: Installation, headers: Headers) -> Record | None:
    """conda keeps a hash of each file that it installs."""
    libraries = [file.resolve() for file in installation.load_order]
    roots = (
        root for root in installation.llama.resolve().parents if (root / "conda-meta").is_dir()
    )
    root = next(roots, None)
    if not root:
        return None
    hashes = dict(_conda_hashes(root))
    key = cache.identity(libraries)
    found = cache.remember("hashes", key, lambda: [_sha256(file) for file in libraries])
    if found != [hashes.get(file) for file in libraries]:
        return None  # these are not conda's libraries, so its record says nothing of them
    recorded = {file.name: value for file, value in hashes.items() if file.suffix == ".h"}
    shared = sorted(recorded.keys() & headers.files.keys())
    changed = [name for name in shared if _sha256(headers.files[name]) != recorded[name]]
    if changed:
        return Record(faults=(f"conda installed it with another {', '.join(changed)}",))
    if recorded.keys() >= set(headers.entry_points):
        return Record("conda's hashes of the libraries and headers", covers_all=True)
    return None


def _conda_hashes(root: Path) -> Iterator[tuple[Path, str]]:
    for record in (root / "conda-meta").iterdir():
        if record.suffix == ".json" and re.search("llama|ggml", record.name):
            try:
                entries = json.loads(record.read_bytes())["paths_data"]["paths"]
                pairs = [(e["_path"], e.get("sha256_in_prefix", e.get("sha256"))) for e in entries]
            except (OSError, ValueError, LookupError, TypeError):
                continue  # a damaged record proves nothing
            yield from ((root / path, value) for path, value in pairs if value)


def _sha256(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _known_commit(headers: Headers, commit: Commit) -> Record | None:
    """Compare `headers` with the commit's own, if those are at hand."""
    try:
        if commit.is_pin:
            reference = Headers({"cdef.h": GENERATED / "cdef.h"}, ("cdef.h",))
            digests = pin.HEADERS
        elif folder := commit.fetched_headers():
            reference = Headers.find(folder)
            digests = reference.digests()
        else:
            return None
        own = headers.digests()
        if all(digests.get(name, value) == value for name, value in own.items()):
            return Record(f"the headers are those of the library's commit, {commit.id}")
        changes = cache.remember("changes", (digests, own), lambda: _fatal(reference, headers))
    except GeneratorError:
        return None
    return Record(faults=tuple(f"against its commit {commit.id}, {c}" for c in changes[:5]))


def _fatal(reference: Headers, headers: Headers) -> list[str]:
    from llamacffi_gen.changes import CORRUPTING
    from llamacffi_gen.diff import compare
    from llamacffi_gen.parse import parse

    changes = compare(parse(reference), parse(headers))
    return [str(change) for change in changes if change.kind in CORRUPTING]


def _cmake(installation: Installation, headers: Headers, commit: Commit) -> Record:
    """`cmake --install` writes the commit beside the headers that it copies."""
    if installation.headers_origin:
        return Record()
    folder = installation.llama.parent
    configurations = (folder.with_name("lib") if folder.name == "bin" else folder) / "cmake"
    files = [configurations / name / f"{name}-config.cmake" for name in ("ggml", "llama")]
    of_ggml, of_llama = map(_configured_commit, files)
    if of_ggml and not commit.matches(of_ggml.id):
        fault = f"it is of commit {commit.id}, but {files[0]} says that {of_ggml.id} was installed"
        return Record(faults=(fault,))
    if not (of_ggml and of_llama and commit.matches(of_llama.id)):
        return Record()
    # The record says nothing of headers that were put there later, or that belong to another tree.
    installed = max(file.stat().st_mtime for file in (*files, installation.llama))
    is_intact = all(file.stat().st_mtime <= installed for file in headers.files.values())
    if is_intact and files[1].resolve().is_relative_to(installation.prefix.resolve()):
        return Record(f"the installed CMake configuration has the library's commit, {commit.id}")
    return Record()


def _configured_commit(file: Path) -> Commit | None:
    try:
        match = re.search(r'set\(\w+_BUILD_COMMIT\s+"?([\w-]+)', file.read_text("utf-8", "replace"))
    except OSError:
        return None
    return match and Commit.parse(match[1])
