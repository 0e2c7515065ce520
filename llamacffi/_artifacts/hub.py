"""Turns a name on the Hugging Face hub into local files, through huggingface_hub and its cache."""

import contextlib
import os
import re
import urllib.parse
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from llamacffi._base.errors import ModelError
from llamacffi._base.files import StrPath, to_path
from llamacffi._native.gguf import shard_names

_START = re.compile(r"hf:(?://)?|(?:https?://)?(?:www\.)?(?:hf\.co|huggingface\.co)/")
_NAME = re.compile(
    r"""(?P<id>[\w.-]+/[\w.-]+)
    (?: /(?:tree|blob|resolve)/(?P<branch>[^/]+) (?:/(?P<file>.+\.gguf))? /?
      | (?:@(?P<at>[^:@/]+))? /(?P<path>[^:]+\.gguf)
      | (?:@(?P<revision>[^:@]+))? (?::(?P<quant>[^@]+))? (?:@(?P<late>[^:@]+))? /?
    )""",
    re.VERBOSE,
)
# Upstream's two choices, and then by nearness to them.
_PREFERRED = (
    *("q4_k_m", "q8_0", "q4_k_xl", "q4_k_l", "q4_k_s", "mxfp4", "mxfp4_moe", "iq4_xs", "iq4_nl"),
    *("q5_k_m", "q5_k_xl", "q5_k_s", "q4_0", "q4_1", "q6_k", "q6_k_xl", "q8_k_xl"),
    *("f16", "bf16", "f32"),
)
_PREFERRED_PROJECTORS = ("f16", "bf16", "q8_0", "f32")
# Projectors, draft heads and importance matrices, which repositories keep beside their models.
_SIDECAR = re.compile("mmproj|imatrix|mtp-|dflash-|dspark-|eagle3-")


class Name(NamedTuple):
    id: str
    revision: str | None
    quant: str | None  # or a file

    @classmethod
    def parse(cls, source: str) -> "Name":
        rest = urllib.parse.unquote(_START.sub("", source, count=1).partition("?")[0])
        if not (name := _NAME.fullmatch(rest)):
            raise ValueError(
                f"{source!r} must look like hf:owner/repo[@revision][:quant], or be the address "
                "of a repository or a GGUF file on the hub"
            )
        revision = name["revision"] or name["late"] or name["branch"] or name["at"]
        quant = name["quant"] or name["file"] or name["path"]
        return cls(name["id"], revision, None if quant == "latest" else quant)  # Ollama's default

    def __str__(self) -> str:
        revision, quant = (self.revision and f"@{self.revision}"), (self.quant and f":{self.quant}")
        return f"hf:{self.id}{revision or ''}{quant or ''}"


def is_name(source: object) -> bool:
    if not (isinstance(source, str) and _START.match(source)):
        return False
    return source.startswith("hf:") or not os.path.exists(source)  # noqa: PTH110


def model_file(source: StrPath) -> Path:
    """A local path to the model, with all its shards downloaded."""
    if not is_name(source):
        return to_path(source)
    repository = Repository(str(source))
    names = repository.ggufs()
    # A model may have such a word in its own name, and is then all that there is.
    models = [name for name in names if not _SIDECAR.search(PurePosixPath(name).name)]
    if not models or (repository.quant or "").endswith(".gguf"):
        models = [name for name in names if not _is_projector(name)]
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
        self.id, self._at, self.quant = Name.parse(source)
        self._snapshot: Path | None = None  # in use where the hub is out of reach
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
            if self._snapshot and (missing := [name for name in names if name not in self.files]):
                raise FileNotFoundError(f"the hub is out of reach, and {missing[0]} is not cached")
            if self._snapshot:
                return [self._snapshot / name for name in names]
            paths: list[Path] = []
            for name in names:
                paths += [Path(huggingface_hub.hf_hub_download(self.id, name, revision=self._at))]
                # The rest come from the same commit, which names the snapshot's folder.
                self._at = paths[-1].parents[name.count("/")].name
            return paths

    def _list(self) -> list[str]:
        import huggingface_hub
        from huggingface_hub import errors

        answers = (errors.RepositoryNotFoundError, errors.RevisionNotFoundError)
        with self._explained():
            if _hub_answers() or not (cached := self._list_cached()):
                try:
                    return sorted(huggingface_hub.list_repo_files(self.id, revision=self._at))
                except (*answers, errors.HFValidationError):
                    raise
                except Exception:  # however the hub is out of reach, the cache may do
                    if not (cached := self._list_cached()):
                        raise
            return cached

    def _list_cached(self) -> list[str]:
        import huggingface_hub

        try:
            found = huggingface_hub.snapshot_download(
                self.id, revision=self._at, local_files_only=True, allow_patterns=[]
            )
        except FileNotFoundError:
            return []
        self._snapshot = folder = Path(found)
        return sorted(f.relative_to(folder).as_posix() for f in folder.rglob("*") if f.is_file())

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


def _is_projector(name: str) -> bool:
    return "mmproj" in PurePosixPath(name).name.lower()


def _has_quant(name: str, quant: str) -> bool:
    """`q4_0` is in `model-Q4_0.gguf`, but not in `model-Q4_0_4_4.gguf`."""
    return bool(re.search(rf"(?i)(?:^|[-._/]){re.escape(quant)}(?:[-./]|$)", name))
