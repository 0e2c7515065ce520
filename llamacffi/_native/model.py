"""Loads a native model, and records what the rest of the package asks about it."""

import contextlib
import functools
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self, TypeAlias

from llamacffi import _loader, params, raw
from llamacffi._gguf import file_identity, own_keys, validation
from llamacffi._gguf.embedding_table import Table
from llamacffi._gguf.reader import Header
from llamacffi._loader import compat, log
from llamacffi._native import devices, mtp_heads, offload_plan, repacking
from llamacffi._native.offload_plan import OffloadPlan
from llamacffi._native.resource import Resource
from llamacffi._native.worker import in_thread
from llamacffi._utils import checks, system
from llamacffi._utils.errors import LibraryError, ModelError
from llamacffi._utils.locks import cached_property

Progress: TypeAlias = Callable[[float], object]

# Overriding a model's dimensions aborts llama.cpp. These flags are what conversions get wrong.
_OVERRIDABLE = [
    f"tokenizer.ggml.add_{name}" for name in ("bos_token", "eos_token", "sep_token", "space_prefix")
]


class NativeModel:
    """A `llama_model`. It is freed when this is collected, so whatever needs it holds this."""

    def __init__(
        self,
        header: Header,
        options: Mapping[str, Any],
        chosen: Sequence[Any] = (),
        plan: OffloadPlan = OffloadPlan(0),  # noqa: B008
        progress: Progress | None = None,
        *,
        no_alloc: bool = False,
    ) -> None:
        """With `no_alloc` it has no weights or tokenizer, and serves to measure contexts."""
        lib = raw.lib
        file_identity.check_current(header.stamps)
        validation.check(header, vocab_only=bool(options.get("vocab_only")))
        self.header = header
        self.offload_plan = plan
        self.no_alloc = no_alloc
        self.devices = list(chosen) if plan.n_gpu_layers else []
        self.no_alloc_model = functools.partial(
            NativeModel, header, options, chosen, plan, no_alloc=True
        )
        loading = _Loading(progress)
        fields = _fields(options, chosen, plan) | (_no_alloc_fields(header) if no_alloc else {})
        if not repacking.is_safe(header.architecture):
            fields.setdefault("use_extra_bufts", False)
        if mtp_heads.load_by_default(header) and not plan.is_memory_tight:
            fields.setdefault("load_mtp", True)
        self.has_heads = bool(fields.get("load_mtp")) and mtp_heads.are_in(header)
        struct = params.to_c("llama_model_params", **fields)
        # Not through `to_c`, which would keep it for good.
        struct.progress_callback = callback = raw.ffi.callback("llama_progress_callback", loading)
        self._is_mapped = compat.maps_file(struct) and not struct.vocab_only
        self.mapped = file_identity.MappedFiles(header.stamps if self._is_mapped else ())
        self.resource = in_thread(lambda: self._load(struct, loading, callback), loading.cancel)

        with self.resource as model:
            self.n_ctx_train = lib.llama_model_n_ctx_train(model)  # YaRN changes it later
            self.n_vocab = lib.llama_vocab_n_tokens(lib.llama_model_get_vocab(model))
            self.n_embd_out: int = lib.llama_model_n_embd_out(model)
            self.n_labels: int = lib.llama_model_n_cls_out(model)
            self.n_swa = lib.llama_model_n_swa(model)
            self.has_encoder = lib.llama_model_has_encoder(model)
            self.has_decoder = lib.llama_model_has_decoder(model)
            self.is_diffusion = lib.llama_model_is_diffusion(model)
            self.is_recurrent = lib.llama_model_is_recurrent(model)
            self.can_roll_back = not (self.is_recurrent or lib.llama_model_is_hybrid(model))
            start = lib.llama_model_decoder_start_token(model)
            if start == raw.constants.LLAMA_TOKEN_NULL:
                start = lib.llama_vocab_bos(lib.llama_model_get_vocab(model))
        # The length of a text to embed or rerank, which may be less than the positions allow.
        length = header.metadata.get(own_keys.MAX_SEQ_LENGTH, self.n_ctx_train)
        self.max_seq_length: int = min(length, self.n_ctx_train)
        self.decoder_start = start if self.has_encoder else None
        self.is_causal = bool(header.get("attention.causal", True)) and self.has_decoder
        self.can_generate = self.is_causal and not self.is_diffusion

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.resource.close()

    @property
    def is_on_gpu(self) -> bool:
        """Whether all of a step runs on accelerators, and leaves the CPU free."""
        is_whole = self.offload_plan.n_gpu_layers >= offload_plan.n_layers(self.header)
        return bool(self.devices) and is_whole and not self.offload_plan.n_cpu_moe

    def check_usable(self) -> None:
        """Raises if it is closed, or if its weights have changed under it."""
        self.resource.check()
        self.mapped.check()

    @cached_property
    def fingerprint(self) -> str:
        return file_identity.fingerprint(self.header.stamps)

    def table(self, name: str) -> Table:
        """An embedding table, such as `token_embd.weight`."""
        file_identity.check_current(self.header.stamps)
        width = self.header.get("embedding_length")
        return Table(self.header.tensors[name], width, is_mapped=self._is_mapped)

    def _load(self, struct: Any, loading: "_Loading", _callback: object) -> Resource[Any]:
        """Load the file.

        This holds the callback, since loading goes on after Ctrl-C ends the wait.
        """
        path = self.header.files[0]
        with log.muted() if self.no_alloc else contextlib.nullcontext(), log.errors() as errors:
            model = raw.lib.llama_model_load_from_file(os.fsencode(path), struct)
        if model:
            kind = "vocabulary" if struct.vocab_only else "model"
            free = functools.partial(_free, self.mapped)
            resource = Resource(kind, model, free, survives_fork=not self.devices)
            resource.close_with(self)
        if loading.error:
            raise loading.error
        if model:
            return resource
        if any("unknown model architecture" in line for line in errors):
            raise ModelError(
                f"{path} has the architecture {self.header.architecture!r}, which this llama.cpp "
                "does not know. It may be newer than the library: upgrade llamacffi, or set "
                "LLAMACFFI_PREFIX to a newer build.",
                errors,
            )
        raise ModelError(f"cannot load {path}", errors)


def _free(mapped: file_identity.MappedFiles, model: Any) -> None:
    raw.lib.llama_model_free(model)
    mapped.close()
    system.return_freed_memory()


class _Loading:
    """The progress callback. cffi would swallow an exception, so it is kept for later."""

    def __init__(self, progress: Progress | None) -> None:
        checks.callback("progress", progress)
        self.error: BaseException | None = None
        self._progress = progress

    def __call__(self, fraction: float, _: Any) -> bool:
        try:
            if self._progress and not self.error:
                self._progress(fraction)
        except BaseException as error:
            self.error = error
        return not self.error

    def cancel(self) -> None:
        self.error = KeyboardInterrupt()


def _fields(options: Mapping[str, Any], chosen: Sequence[Any], plan: OffloadPlan) -> dict[str, Any]:
    fields = {**options, "devices": chosen, "n_gpu_layers": plan.n_gpu_layers}
    if plan.n_cpu_moe and chosen:
        place = {"pattern": plan.kept_on_cpu, "buft": raw.lib.ggml_backend_cpu_buffer_type()}
        fields["tensor_buft_overrides"] = [place]
    overrides = options.get("kv_overrides")
    if overrides is not None:
        with checks.argument("kv_overrides"):
            fields["kv_overrides"] = _overrides(overrides)
    shares = options.get("tensor_split")
    if shares is not None:
        shares = checks.items("tensor_split", shares)
        fields["tensor_split"] = [checks.real("tensor_split", share, 0) for share in shares]
    asked = [name for name in ("n_gpu_layers", "main_gpu", "tensor_split") if fields.get(name)]
    if asked and not chosen:
        faults = "; ".join(devices.idle_backends().values())
        if faults:
            raise LibraryError(f"{asked[0]} asks for a GPU: {faults}, or leave the option out.")
        raise LibraryError(
            f"{asked[0]} asks for a GPU, but the library has only "
            f"{', '.join(_loader.load().devices)}. Rebuild with, for example, "
            "CMAKE_ARGS=-DGGML_CUDA=ON, or leave the option out."
        )
    return fields


def _no_alloc_fields(header: Header) -> dict[str, Any]:
    """The options that load neither weights nor the tokenizer, which takes most of the time."""
    overrides = [
        {"tag": "str", "key": "tokenizer.ggml.model", "val_str": "no_vocab"},
        {"tag": "int", "key": f"{header.architecture}.vocab_size", "val_i64": header.n_tokens},
    ]
    return {"no_alloc": True, "kv_overrides": overrides, **compat.no_mmap()}


def _overrides(overrides: Mapping[str, bool]) -> list[dict[str, Any]]:
    if not isinstance(overrides, Mapping):
        raise TypeError(f"kv_overrides must be a dict, not {type(overrides).__name__}")
    refused = [key for key in overrides if key not in _OVERRIDABLE]
    if refused:
        raise ValueError(f"kv_overrides can set {', '.join(_OVERRIDABLE)}, but not {refused[0]}")
    return [{"tag": "bool", "key": key, "val_bool": value} for key, value in overrides.items()]
