"""The `draft` option: a name, a `Model`, or a file that a context loads and keeps."""

import os
from pathlib import Path
from typing import Literal, Protocol, cast

from llamacffi._api.handle import Handle, unwrap
from llamacffi._api.vocab import Vocab
from llamacffi._gguf import reader as gguf
from llamacffi._hub import resolve as hub
from llamacffi._native import mtp_heads, offload_plan
from llamacffi._native.model import NativeModel
from llamacffi._native.offload_plan import OffloadPlan
from llamacffi._native.resource import Resource
from llamacffi._native.tokenizer.tokenizer import Tokenizer
from llamacffi._utils import locks
from llamacffi._utils.files import to_path


class DraftModel(Protocol):
    """A `Model`, which imports this module."""

    @property
    def vocab(self) -> Vocab: ...


class Drafts:
    def __init__(self, target: NativeModel, context: Resource[object]) -> None:
        self._target = target
        self._context = context
        self._loaded: dict[str | Path, Tokenizer] = {}
        self._loading = locks.reentrant()

    def resolve(self, given: object) -> Literal["auto", "lookup"] | Tokenizer | None:
        if given is None or (isinstance(given, str) and given in ("auto", "lookup")):
            return cast(Literal["auto", "lookup"] | None, given)
        if isinstance(given, Handle) and isinstance(unwrap(given), NativeModel):
            vocab: Tokenizer = unwrap(cast(DraftModel, given).vocab)
            return vocab
        if isinstance(given, str | os.PathLike) and given:
            source = str(given) if hub.is_name(given) else to_path(given)
            if source in self._loaded or isinstance(source, str) or source.exists():
                return self._file(source)
        raise ValueError(
            'draft must be "auto", "lookup", None, a smaller Model, or the file of one or of draft '
            f"heads, not {given!r}"
        )

    def _file(self, source: str | Path) -> Tokenizer:
        with self._loading:
            if source not in self._loaded:
                self._loaded[source] = Tokenizer(self._load(source))
            return self._loaded[source]

    def _load(self, source: str | Path) -> NativeModel:
        target = self._target
        header = gguf.read(hub.model(source).path, "model", "draft head")
        options = {"load_mtp": False} if mtp_heads.load_by_default(header) else {}
        if header.kind == "draft head":
            mtp_heads.check(header, target.header)
            options = {"load_mtp": True}
        plan = OffloadPlan(offload_plan.n_layers(header) if target.is_on_gpu else 0)
        model = NativeModel(header, options, target.devices, plan)
        model.resource.close_before(self._context, self)
        return model
