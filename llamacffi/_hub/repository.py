"""One repository on the hub, through huggingface_hub and its cache."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

from llamacffi._gguf import reader as gguf
from llamacffi._hub.names import Name
from llamacffi._utils.errors import ModelError
from llamacffi._utils.locks import cached_property

_FIRST_READ = 1 << 16  # bytes of a file, in which its header may already end


class Repository:
    def __init__(self, name: Name) -> None:
        self.id = name.id
        self.revision = name.revision
        self.is_offline = False  # known once `sizes` has been read

    @cached_property
    def sizes(self) -> dict[str, int]:
        """Each file's size. Where the hub is out of reach, those of the files in the cache."""
        import huggingface_hub
        from huggingface_hub import errors, hf_api

        answers = (errors.RepositoryNotFoundError, errors.RevisionNotFoundError)
        with self._explained():
            try:
                if self._cached:  # offline, a listing would retry for half a minute
                    with contextlib.suppress(errors.HfHubHTTPError):
                        huggingface_hub.model_info(self.id, revision=self.revision, timeout=5)
                tree = huggingface_hub.list_repo_tree(
                    self.id, recursive=True, revision=self.revision
                )
                files = [entry for entry in tree if isinstance(entry, hf_api.RepoFile)]
                return dict(sorted((file.path, file.size) for file in files))
            except (*answers, errors.HFValidationError):
                raise
            except Exception:  # however the hub is out of reach, the cache may do
                if not self._cached:
                    raise
            self.is_offline = True
            return {name: path.stat().st_size for name, path in sorted(self._cached.items())}

    def header(self, name: str, limit: int) -> gguf.Header | None:
        """That of a GGUF file, read from at most about `limit` bytes. `None` if that fails."""
        import tempfile

        import huggingface_hub
        from huggingface_hub.utils import build_hf_headers, hf_raise_for_status  # type: ignore[attr-defined]

        cached = self._cached.get(name)
        if cached and cached.stat().st_size == self.sizes[name]:
            return gguf.read_start(cached)
        url = huggingface_hub.hf_hub_url(self.id, name, revision=self.revision)
        request = huggingface_hub.get_session().stream(
            "GET",
            url,
            headers=build_hf_headers(),
            follow_redirects=True,
            timeout=60,
        )
        with self._explained(), request as response, tempfile.TemporaryDirectory() as folder:
            hf_raise_for_status(response)
            start = Path(folder, "start.gguf")
            next_try = _FIRST_READ
            with start.open("wb", buffering=0) as file:
                for data in response.iter_bytes():
                    file.write(data)
                    if file.tell() >= next_try:
                        header = gguf.read_start(start)
                        if header or file.tell() >= limit:
                            return header
                        next_try = 2 * file.tell()
            return gguf.read_start(start)

    def download(self, names: list[str]) -> list[Path]:
        """The files, all of one commit."""
        import huggingface_hub

        with self._explained():
            if self.is_offline:
                for snapshot in self._snapshots:
                    paths = self.in_cache(snapshot.name, names)
                    if paths:
                        return paths
                missing = next((name for name in names if name not in self._cached), names[-1])
                raise FileNotFoundError(f"the hub is out of reach, and {missing} is not cached")
            paths = []
            for name in names:
                path = Path(huggingface_hub.hf_hub_download(self.id, name, revision=self.revision))
                paths.append(path)
                self.revision = commit_of(path, name)
            return paths

    def in_cache(self, commit: str, names: list[str]) -> list[Path]:
        """The files, if the cache has them all."""
        paths = [self.folder / "snapshots" / commit / name for name in names]
        return paths if all(path.is_file() for path in paths) else []

    @property
    def is_pinned(self) -> bool:
        return bool(re.fullmatch("[0-9a-f]{40}", self.revision or ""))

    @cached_property
    def folder(self) -> Path:
        """Its place in the cache."""
        from huggingface_hub import constants, file_download

        with self._explained():
            name = file_download.repo_folder_name(repo_id=self.id, repo_type="model")
        return Path(constants.HF_HUB_CACHE, name)

    @cached_property
    def _snapshots(self) -> list[Path]:
        """The revision's own and then, for the default branch, its earlier ones, newest first.

        A snapshot holds only the files that were fetched while its commit was the latest.
        """
        refs = self.folder / "refs"
        snapshots = self.folder / "snapshots"
        commits = {
            ref.relative_to(refs).as_posix(): ref.read_text()
            for ref in refs.rglob("*")
            if ref.is_file()
        }
        revision = self.revision or "main"
        found = [snapshots / commits.get(revision, revision)]
        if revision == "main" and revision in commits:
            earlier = [path for path in snapshots.glob("*") if path.name not in commits.values()]
            found += sorted(earlier, key=lambda path: path.stat().st_mtime, reverse=True)
        return found

    @cached_property
    def _cached(self) -> dict[str, Path]:
        return {
            file.relative_to(snapshot).as_posix(): file
            for snapshot in reversed(self._snapshots)
            for file in snapshot.rglob("*")
            if file.is_file()
        }

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except ModelError:
            raise
        except Exception as error:  # huggingface_hub's errors share no base class
            reason = " ".join(str(error).split()) or type(error).__name__
            raise ModelError(f"cannot get hf:{self.id}: {reason}") from error


def commit_of(path: Path, name: str) -> str:
    """The commit of a downloaded file, which names its snapshot's folder."""
    return path.parents[name.count("/")].name
