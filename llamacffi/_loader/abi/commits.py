"""The llama.cpp commits whose headers are at hand: the pin's, and those that were fetched."""

import re
import tempfile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from llamacffi._generated import pin
from llamacffi._loader import opening
from llamacffi._loader.declarations import Declarations
from llamacffi._loader.locate import Installation
from llamacffi._utils import git
from llamacffi._utils.errors import LibraryError
from llamacffi._utils.files import cache_folder

_OTHER_WAYS = (
    "Set LLAMACFFI_SOURCE to the repository that the library was built from, or LLAMACFFI_HEADERS "
    "to a folder with its headers."
)


class Commit(NamedTuple):
    """As a build names it."""

    id: str  # short
    is_dirty: bool

    @classmethod
    def parse(cls, text: str) -> "Commit | None":
        """`None` for `unknown`, which a build made outside a git checkout gives."""
        match = re.fullmatch(r"([0-9a-f]{4,40})(-dirty)?", text)
        return match and cls(match[1], bool(match[2]))

    def matches(self, other: str) -> bool:
        return other.startswith(self.id) or self.id.startswith(other)

    @property
    def is_pin(self) -> bool:
        return self.matches(pin.COMMIT)

    def fetched_headers(self) -> Path | None:
        folders = list((cache_folder() / "headers").glob(f"{self.id}*"))
        return folders[0] if len(folders) == 1 else None


def recorded(installation: Installation, said: str | None) -> Commit | None:
    """The commit in what `trial.run` said. Libraries that would not load there raise here."""
    if said is None:
        opening.Symbols(Declarations.committed(), installation)
    return Commit.parse(said or "")


def fetch_headers(commit: Commit) -> Path:
    """Put the commit's public headers in the cache, and give their folder."""
    from llamacffi_gen.headers import is_public

    origin = git.chosen_origin()
    origin = pin.REPOSITORY if origin in (None, git.MIRROR) else origin
    store = cache_folder() / "headers"
    store.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=store, prefix=".") as name:
        clone = Path(name, "clone")
        headers = Path(name, "headers")
        try:
            # A server resolves no short id, so all commits are taken, but none of their files.
            git.run(
                store, "clone", "--quiet", "--bare", "--filter=tree:0", "--", origin, str(clone)
            )
            full = _resolve(clone, commit, origin)
            paths = map(PurePosixPath, git.run(clone, "ls-tree", "-r", "--name-only", full).split())
            headers.mkdir()
            for path in filter(is_public, paths):
                (headers / path).parent.mkdir(parents=True, exist_ok=True)
                (headers / path).write_bytes(git.output(clone, "show", f"{full}:{path}"))
        except git.GitError as error:
            raise LibraryError(
                f"cannot fetch commit {commit.id} from {origin}: {error}. {_OTHER_WAYS}"
            ) from None
        if not any(headers.rglob("llama.h")):
            raise LibraryError(f"commit {commit.id} of {origin} has no llama.h. {_OTHER_WAYS}")
        try:
            headers.rename(store / full)
        except OSError:
            if not (store / full).is_dir():  # or else another process was first
                raise
    return store / full


def _resolve(clone: Path, commit: Commit, origin: str) -> str:
    matches = [full for full in git.run(clone, "rev-list", "--all").split() if commit.matches(full)]
    if len(matches) != 1:
        count = "several commits that begin with" if matches else "no commit"
        raise LibraryError(f"{origin} has {count} {commit.id}. {_OTHER_WAYS}")
    return matches[0]
