"""Turns `hf:owner/repo[:quant]` into local files, through huggingface_hub and its cache."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from llamacffi._base.errors import ModelError
from llamacffi._base.files import StrPath, to_path
from llamacffi._native.gguf import shard_names

_NAME = re.compile(r"hf:([\w.-]+/[\w.-]+)(?::(.+))?")
# Best first: near-full quality at a third of the size, then upwards.
_PREFERRED = ("q4_k_m", "q4_k_s", "q5_k_m", "q4_0", "q6_k", "q8_0", "f16", "bf16", "f32")
_PREFERRED_PROJECTORS = ("f16", "bf16", "q8_0", "f32")


def is_name(source: object) -> bool:
    return isinstance(source, str) and source.startswith("hf:")


def model_file(source: StrPath) -> Path:
    """A local path to the model, with all its shards downloaded."""
    if not is_name(source):
        return to_path(source)
    repository = Repository(str(source))
    models = [name for name in repository.ggufs() if not _is_projector(name)]
    return repository.download(shard_names(repository.pick(models, _PREFERRED, "model")))[0]


def projector_file(source: StrPath) -> Path:
    if not is_name(source):
        return to_path(source)
    repository = Repository(str(source))
    projectors = [name for name in repository.ggufs() if _is_projector(name)]
    name = repository.pick(projectors, _PREFERRED_PROJECTORS, "projector")
    return repository.download([name])[0]


class Repository:
    def __init__(self, source: str) -> None:
        if not (name := _NAME.fullmatch(source)):
            raise ValueError(f"{source!r} must look like hf:owner/repo or hf:owner/repo:quant")
        self.id: str = name[1]
        self.quant: str | None = name[2]
        self._cached: dict[str, Path] = {}
        self.files = self._list()

    def ggufs(self) -> list[str]:
        """Each GGUF file, or its first shard."""
        return [n for n in self.files if n.endswith(".gguf") and shard_names(n)[0] == n]

    def pick(self, names: list[str], preferred: tuple[str, ...], kind: str) -> str:
        if not names:
            advice = ""
            if any(name.endswith(".safetensors") for name in self.files):
                flag = " --mmproj" if kind == "projector" else ""
                advice = f". Make one with: llamacffi convert hf:{self.id} {kind}.gguf{flag}"
            raise ModelError(f"hf:{self.id} has no GGUF {kind}{advice}")
        for quant in [self.quant] if self.quant else preferred:
            if matches := [name for name in names if _has_quant(name, quant)]:
                return min(matches, key=lambda name: (len(name), name))
        if len(names) == 1 and not self.quant:
            return names[0]
        wish = f"matches {self.quant!r}" if self.quant else "is an obvious default"
        raise ModelError(
            f"no {kind} in hf:{self.id} {wish}. After a colon, name a quant or a file from: "
            + ", ".join(names)
        )

    def download(self, names: list[str]) -> list[Path]:
        import huggingface_hub

        with self._explained():
            return [
                self._cached.get(name) or Path(huggingface_hub.hf_hub_download(self.id, name))
                for name in names
            ]

    def _list(self) -> list[str]:
        import huggingface_hub
        from huggingface_hub import errors

        with self._explained():
            self._cached = {} if _hub_answers() else _cached_files(self.id)
            try:
                return sorted(self._cached or huggingface_hub.list_repo_files(self.id))
            except (errors.RepositoryNotFoundError, errors.HFValidationError):
                raise
            except Exception:  # however the hub is out of reach, the cache may do
                self._cached = _cached_files(self.id)
                if not self._cached:
                    raise
                return sorted(self._cached)

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # huggingface_hub's errors share no base class
            reason = " ".join(str(error).split()) or type(error).__name__
            raise ModelError(f"cannot get hf:{self.id}: {reason}") from error


def _hub_answers() -> bool:
    """One try. Offline, a listing would retry for half a minute before the cache got its turn."""
    import huggingface_hub

    try:
        huggingface_hub.get_session().head(huggingface_hub.constants.ENDPOINT, timeout=5)
    except Exception:
        return False
    return True


def _cached_files(repository: str) -> dict[str, Path]:
    """The files in the hub's cache, from the newest snapshot that has each."""
    import huggingface_hub

    with contextlib.suppress(huggingface_hub.errors.CacheNotFound):
        for cached in huggingface_hub.scan_cache_dir().repos:
            if (cached.repo_id, cached.repo_type) == (repository, "model"):
                return {
                    file.file_path.relative_to(revision.snapshot_path).as_posix(): file.file_path
                    for revision in sorted(cached.revisions, key=lambda r: r.last_modified)
                    for file in revision.files
                }
    return {}


def _is_projector(name: str) -> bool:
    return "mmproj" in PurePosixPath(name).name.lower()


def _has_quant(name: str, quant: str) -> bool:
    """`q4_0` is in `model-Q4_0.gguf`, but not in `model-Q4_0_4_4.gguf`."""
    return bool(re.search(rf"(?i)(?:^|[-._/]){re.escape(quant)}(?:[-./]|$)", name))
