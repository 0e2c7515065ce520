"""Fetches llama.cpp. git checks out the commit by its id, so any origin gives upstream's bytes."""

import hashlib
import tempfile
from pathlib import Path

from llamacffi._utils.files import cache_folder
from llamacffi._utils.git import MIRROR, GitError, chosen_origin
from llamacffi._utils.git import run as git
from tools import index
from tools.project import Mirror, Pin, Project
from tools.shell import ToolError, say
from tools.staging import lock, staged

_PATIENCE = 6  # seconds for upstream to answer
_FETCHED = "refs/llamacffi/fetched"  # marks the commit that a checkout was made at


def ensure(project: Project) -> None:
    """Fetch `source/` if it is absent. Otherwise leave it as it stands."""
    if not project.source.exists():
        check_out(project.pin(), project.source)


def follow_pin(project: Project) -> None:
    """Like `ensure`, but also replace an untouched checkout of an earlier pin."""
    ensure(project)
    pin = project.pin()
    folder = project.source
    fetched = git(folder, "for-each-ref", "--format=%(objectname)", _FETCHED)
    if pin.commit != head(folder) == fetched and not _edits(folder):
        check_out(pin, folder)


def check_out(pin: Pin, target: Path) -> None:
    store = _store(pin)
    with staged(target) as folder:
        git(folder, "init", "--quiet")
        git(folder, "fetch", "--quiet", "--depth=1", store.as_uri(), f"{pin.commit}:{_FETCHED}")
        git(folder, "checkout", "--quiet", "--detach", pin.commit)


def head(folder: Path) -> str:
    if not (folder / ".git").exists():  # git would answer for the enclosing repository
        raise ToolError(f"{folder} is not a git checkout: move it away to fetch the pin")
    return git(folder, "rev-parse", "HEAD")


def differences(project: Project) -> list[str]:
    """How `source/` departs from the pin."""
    commit = head(project.source)
    pinned = project.pin().commit
    moved = [f"it is at commit {commit}, not {pinned}"] if commit != pinned else []
    return moved + [f"{name} is changed" for name in _edits(project.source)]


def identity(folder: Path) -> str:
    """The commit, and a hash of any edits to it."""
    commit = head(folder)
    edits = hashlib.sha256()
    names = _edits(folder)
    for name in names:
        file = folder / name
        edits.update(name.encode() + (file.read_bytes() if file.is_file() else b""))
    return f"{commit}+{edits.hexdigest()[:12]}" if names else commit


def resolve(repository: str, ref: str) -> str:
    """Fetch a tag, branch or commit into the cache, and return its commit id."""
    origin = chosen_origin() or repository
    if origin == MIRROR:
        raise ToolError(
            "the mirror holds the pinned commit only: unset LLAMACFFI_SOURCE, or set it to a "
            "git repository"
        )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        git(folder, "init", "--quiet", "--bare")
        git(folder, "fetch", "--quiet", "--depth=1", origin, ref)
        commit = git(folder, "rev-parse", "FETCH_HEAD^{commit}")
        git(folder, "update-ref", _FETCHED, commit)
        _store(Pin(repository, commit), folder.as_uri())
    return commit


def _edits(folder: Path) -> list[str]:
    status = git(folder, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
    return [entry[3:] for entry in status.split("\0") if entry]


def _store(pin: Pin, origin: str | None = None) -> Path:
    """A bare repository with the commit, shared by every clone on this machine."""
    store = cache_folder() / "sources" / pin.commit
    with lock(store):
        if store.exists():
            return store
        with staged(store) as folder:
            git(folder, "init", "--quiet", "--bare")
            origin = origin or chosen_origin() or _default_origin(pin, folder)
            if origin == MIRROR and not pin.mirror:  # an upgrade has dropped it
                origin = pin.repository
            say(f"fetching llama.cpp {pin.commit[:12]} from {origin}")
            if origin == MIRROR and pin.mirror:
                _unpack(pin.mirror, folder)
            else:
                git(folder, "fetch", "--quiet", "--depth=1", origin, pin.commit)
            git(folder, "update-ref", _FETCHED, pin.commit)
    return store


def _default_origin(pin: Pin, folder: Path) -> str:
    try:
        git(folder, "ls-remote", "--heads", pin.repository, timeout=_PATIENCE)
    except GitError as error:
        if not pin.mirror:
            raise
        say(f"{pin.repository} is unreachable ({error}); falling back to the mirror")
        return MIRROR
    return pin.repository


def _unpack(mirror: Mirror, repository: Path) -> None:
    """Take the objects alone: the archive's git configuration and hooks could run code."""

    def wanted(name: str) -> bool:
        return name == "shallow" or (name.startswith("objects/") and "/info/" not in name)

    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder, "mirror.tar.gz")
        index.download(mirror.requirement, mirror.sha256, archive)
        index.extract(archive, mirror.git_dir, wanted, repository)
