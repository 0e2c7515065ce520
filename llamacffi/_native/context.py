"""One native context: its batch, its outputs and its abort switch."""

import functools
from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import Any, cast

from llamacffi import _interop as interop
from llamacffi import params, raw
from llamacffi._loader import compat, log
from llamacffi._native import batch as batches
from llamacffi._native import devices
from llamacffi._native.batch import SequenceChunk
from llamacffi._native.lora import AdapterKey, AdapterSet, let_go
from llamacffi._native.resource import Resource, Use
from llamacffi._native.worker import in_thread
from llamacffi._utils import checks, cores, system
from llamacffi._utils.errors import ModelError


class Status(Enum):
    OK = auto()
    FULL = auto()
    ABORTED = auto()


_BY_CODE = tuple(Status)


class NativeContext:
    """A `llama_context`. Apart from `abort`, use it only on the worker, with `resource` in use."""

    def __init__(
        self,
        model: Resource[Any],
        options: dict[str, Any],
        *,
        is_remote: bool = False,
        is_on_gpu: bool = False,
    ) -> None:
        ffi = raw.ffi
        lib = raw.lib
        # ggml polls the abort callback for each graph node, which is far too often for Python.
        # `ggml_is_empty` on a tensor that we own is a C callback that reads a flag.
        self._switch = ffi.new("struct ggml_tensor *")
        self._switch.ne = [1] * len(self._switch.ne)
        self._adapters: list[Use] = []  # held for as long as C points to them
        self._adapter_key: AdapterKey | None = ()

        def create() -> Resource[Any]:
            with model as native_model, log.errors() as errors:
                context = lib.llama_init_from_model(native_model, struct)
                if not context:
                    raise ModelError("cannot create the context", errors)
                resource = Resource("context", context, free, model, survives_fork=False)
                resource.close_with(self)
                return resource

        def free(context: Any, adapters: list[Use] = self._adapters) -> None:
            lib.llama_free(context)
            let_go(adapters)

        struct = params.to_c("llama_context_params", **options)
        self.resource = in_thread(create)
        self.abort = self.resource.on_close = _Abort(self._switch)
        with self.resource as context:
            callback = ffi.cast("ggml_abort_callback", lib.ggml_is_empty)
            lib.llama_set_abort_callback(context, callback, self._switch)
            self.ptr = context
            self.kv_cache = lib.llama_get_memory(context)
            self.is_causal = compat.is_causal(context)  # which not every file says
            self.n_ctx = lib.llama_n_ctx_seq(context)
            self._n_threads = lib.llama_n_threads(context), lib.llama_n_threads_batch(context)
            self.n_seq_max = lib.llama_n_seq_max(context)
            # One micro-batch for each call, so that a failed call leaves nothing half done.
            self.capacity = min(lib.llama_n_batch(context), lib.llama_n_ubatch(context))
            self._batch = batches.for_context(context, self.capacity)
            n_states = compat.n_rollback_states(context)
            n_ubatch = lib.llama_n_ubatch(context)
        self.n_rollback_states = n_states
        if n_states and n_ubatch <= n_states + 1:  # the first decode would abort
            self.resource.close()
            needs = f"n_ctx, n_batch and n_ubatch of at least {n_states + 2}"
            raise checks.at("n_rs_seq", ValueError(f"n_rs_seq={n_states} needs {needs}"))
        self._is_asynchronous = is_remote or bool(devices.accelerators())
        self._get_logits = functools.partial(
            interop.keeping_gil("llama_get_logits"), interop.address(context)
        )
        self._view: tuple[object, Any] = (None, None)
        self._hidden_width = 0
        self._wanted_threads = self._current_threads = self._n_threads  # for one token, for more
        self._n_cores = system.default_threads()
        self._is_on_gpu = is_on_gpu

    def arm(self) -> None:
        """Forget an earlier `abort`, unless it came from closing."""
        self._switch.ne[0] = 1
        if self.resource.closed:
            self.abort()

    def set_adapters(self, adapters: AdapterSet) -> None:
        """Apply LoRA adapters.

        A change makes llama.cpp plan its graphs again, which costs a few steps.
        """
        if adapters.key == self._adapter_key:
            return
        self._adapter_key = None
        with adapters.resource as held, log.errors() as errors:
            self._adapters += [adapter.hold(must_be_open=False) for adapter in held]
            scales = list(adapters.scales.values())
            if not compat.set_adapters(self.ptr, adapters.pointers, scales):
                raise ModelError("cannot apply the adapters", errors)
        self._adapter_key = adapters.key
        while len(self._adapters) > len(held):
            self._adapters.pop(0)()

    def leave_a_core(self, leave: bool) -> None:
        """Step with fewer threads than CPUs, or as before.

        ggml's threads spin at each barrier, so one that shares its core holds up all the others.
        """
        single, batch = self._n_threads
        if leave:
            single = min(single, max(system.usable_cpus() - 1, 1))
        self._wanted_threads = single, batch

    def use_threads(self, count: int) -> None:
        self._n_threads = self._wanted_threads = count, count

    def clear(self) -> None:
        """Empty every sequence."""
        raw.lib.llama_memory_clear(self.kv_cache, False)

    def decode(self, chunks: Iterable[SequenceChunk]) -> Status:
        self._batch.fill(chunks)
        return self._process(self._batch.decode)

    def decode_with_states(self, chunks: Iterable[SequenceChunk], states: interop.Floats) -> Status:
        """For draft heads, which read a hidden row with each token."""
        batch = cast(batches.Entries, self._batch)  # as in every build that has heads
        batch.fill(chunks)
        batch.set_states(states)
        return self._process(batch.decode)

    def encode(
        self, chunks: Iterable[SequenceChunk], inputs: interop.Floats | None = None
    ) -> Status:
        """`inputs` replaces the tokens' embeddings."""
        self._batch.fill(chunks, inputs)
        return self._process(self._batch.encode)

    def logits(self, rows: int, n_vocab: int) -> interop.Floats:
        """A view that is valid until the next call. It seldom moves, so it is seldom made anew."""
        if self._is_asynchronous:  # wait for the device without the GIL
            raw.lib.llama_synchronize(self.ptr)
        place = (self._get_logits(), rows, n_vocab)
        if place != self._view[0]:
            self._view = place, interop.floats(raw.ffi.cast("float *", place[0]), rows, n_vocab)
        view: interop.Floats = self._view[1]
        return view

    def output_hidden(self, width: int, *, of_every_token: bool) -> None:
        """From now on keep the last hidden state of each output, or token, for draft heads."""
        if not self._hidden_width:
            raw.lib.llama_set_embeddings_nextn(self.ptr, True, not of_every_token)
            self._hidden_width = width

    def hidden_rows(self, count: int) -> interop.Floats:
        """A view that is valid until the next call."""
        pointer = raw.lib.llama_get_embeddings_nextn(self.ptr)
        return interop.floats(pointer, count, self._hidden_width)

    def _process(self, evaluate: Callable[[], int]) -> Status:
        wanted = 1 if self._is_on_gpu else max(self._wanted_threads)
        granted = cores.claim(wanted, self._n_cores)
        try:
            self._limit_threads(granted if granted < wanted else None)
            with log.errors() as errors:
                code = evaluate()
        finally:
            cores.release(wanted)
        return status(code, errors)

    def _limit_threads(self, limit: int | None) -> None:
        counts = self._wanted_threads
        if limit:
            counts = min(counts[0], limit), min(counts[1], limit)
        if counts != self._current_threads:
            raw.lib.llama_set_n_threads(self.ptr, *counts)
            self._current_threads = counts


def status(code: int, log: list[str]) -> Status:
    """Interpret what `llama_decode` returns. llama.h gives the codes in prose only."""
    if code == -2:
        raise MemoryError("\n  ".join(["llama.cpp cannot allocate memory for the batch", *log]))
    if code < 0:
        raise ModelError(f"llama.cpp failed to evaluate the batch (code {code})", log)
    return _BY_CODE[code]


class _Abort:
    """Stops the running call. It owns the switch, which must outlive the native context."""

    def __init__(self, switch: Any) -> None:
        self._switch = switch

    def __call__(self) -> None:
        self._switch.ne[0] = 0
