"""Stands in for an H100 with a 1B model in q8_0. All above `llama_decode` is the real thing.

The times were measured on that GPU with `llama-batched-bench`, and with timers round the calls.
`python -m benchmarks.simulated_device ARGUMENTS` runs llamacffi's command line on it.
"""

import sys
import time
from collections.abc import Iterable
from random import Random
from typing import Any

import numpy as np

from llamacffi._interop import Floats
from llamacffi._native import batch as batches
from llamacffi._native import step_costs
from llamacffi._native.context import NativeContext
from llamacffi._native.kv_cache import KVCache
from llamacffi._native.model import NativeModel

_ROWS = (1, 16, 64, 512)  # of logits in a step; the last is extrapolated
_STEP_SECONDS = (1 / 780, 16 / 8700, 64 / 13700, 31e-3)
_BLOCKING = (0.09, 0.25, 0.38, 0.38)  # the part of a step that passes before the call returns
_PROMPT_SECONDS = 1 / 40_000  # for a token with no logits
_BYTES_PER_TOKEN = 32768
_COPY_RATE = 0.6e9  # bytes a second, between the cache and new host memory
# Not measured: for each of the two steps after a change of shape, which have no CUDA graph.
_RESHAPE_SECONDS = 0.5e-3
_N_LOGITS = 1024  # rows to draw from, so that none is in the CPU's cache and no text repeats


def seconds(n_tokens: int, n_rows: int) -> float:
    step = float(np.interp(n_rows, _ROWS, _STEP_SECONDS))
    return max(step, step * bool(n_rows) + (n_tokens - n_rows) * _PROMPT_SECONDS)


class Device:
    def __init__(self, usual_logits: Floats) -> None:
        """Tokens whose `usual_logits` are 0 keep them, and the rest get random ones."""
        random = np.random.default_rng(0)
        self._logits = random.standard_normal((_N_LOGITS, len(usual_logits)), np.float32)
        self._logits *= usual_logits[usual_logits != 0].std() * (usual_logits != 0)
        self._random = Random(0)
        self._ready_at = 0.0
        self._shapes = [(0, 0), (0, 0)]  # of the last steps
        self._times: dict[tuple[int, int], tuple[float, float]] = {}

    def launch(self, n_tokens: int, n_rows: int) -> None:
        if (n_tokens, n_rows) not in self._times:
            total = seconds(n_tokens, n_rows)
            blocking = float(np.interp(n_rows, _ROWS, _BLOCKING)) * seconds(n_rows, n_rows)
            self._times[n_tokens, n_rows] = total, blocking
        total, blocking = self._times[n_tokens, n_rows]
        if self._shapes != [(n_tokens, n_rows)] * 2 and n_tokens == n_rows:
            total, blocking = total + _RESHAPE_SECONDS, blocking + _RESHAPE_SECONDS
        self._shapes = [self._shapes[1], (n_tokens, n_rows)]
        self.wait()
        self._ready_at = time.perf_counter() + total
        time.sleep(blocking)

    def wait(self) -> None:
        left = self._ready_at - time.perf_counter()
        if left > 0:
            time.sleep(left)

    def logits(self, n_rows: int) -> Floats:
        self.wait()
        start = self._random.randrange(_N_LOGITS - n_rows + 1)
        return self._logits[start : start + n_rows]

    def copy(self, n_bytes: int) -> None:
        self.wait()
        time.sleep(n_bytes / _COPY_RATE)


def install(path: str) -> Device:
    """From now on, each context of this process runs on the simulated device."""
    from llamacffi import Model

    with Model(path, n_gpu_layers=0) as model:
        device = Device(model.context(n_ctx=256).sequence().append([1]))
    initialize, attach, fill = NativeContext.__init__, KVCache.__init__, batches.Entries.fill

    def create(decoder: NativeContext, model: Any, options: dict[str, Any], **_: bool) -> None:
        initialize(decoder, model, options, is_remote=True)
        vars(vars(decoder)["_batch"]).update(n_cells=decoder.n_ctx, lengths={})

    def remember(memory: Any, decoder: Any, *others: Any) -> None:
        attach(memory, decoder, *others)
        memory.lengths = vars(decoder)["_batch"].lengths  # of the sequences

    def record(batch: Any, chunks: Iterable[Any], inputs: None = None) -> None:
        batch.chunks = list(chunks)
        fill(batch, batch.chunks)

    def decode(batch: Any) -> int:
        n_tokens = n_rows = 0
        after = batch.lengths.copy()
        for sequence, position, tokens, n_outputs in batch.chunks:
            after[sequence] = position + len(tokens)
            n_tokens += len(tokens)
            n_rows += n_outputs
        if sum(after.values()) > batch.n_cells:
            return 1
        batch.lengths.update(after)
        device.launch(n_tokens, n_rows)
        return 0

    def resize(memory: Any, sequence: int, length: int = 0) -> bool:
        memory.lengths[sequence] = length
        return True

    def size(memory: Any, sequence: int, partial: bool = False) -> int:
        return int(memory.lengths[sequence] * _BYTES_PER_TOKEN)

    def save(memory: KVCache, sequence: int, partial: bool = False) -> Any:
        device.copy(memory.size(sequence))
        return np.empty(memory.size(sequence), np.uint8)

    def load(memory: KVCache, sequence: int, data: Any, partial: bool = False) -> bool:
        device.copy(len(data))
        return resize(memory, sequence, len(data) // _BYTES_PER_TOKEN)

    replacements: dict[tuple[type, str], object] = {
        (NativeModel, "is_on_gpu"): True,
        (NativeContext, "__init__"): create,
        (NativeContext, "logits"): lambda _, n_rows, n_vocab: device.logits(n_rows),
        (batches.Entries, "fill"): record,
        (batches.Entries, "decode"): decode,
        (KVCache, "__init__"): remember,
        (KVCache, "trim"): resize,
        (KVCache, "clear"): resize,
        (KVCache, "share"): lambda memory, source, target, length: resize(memory, target, length),
        (KVCache, "size"): size,
        (KVCache, "save"): save,
        (KVCache, "load"): load,
    }
    # The model is a toy in all but its vocabulary, so the estimate has to be told the device.
    step_costs.estimate = lambda model: step_costs.GPU
    for (owner, name), replacement in replacements.items():
        setattr(owner, name, replacement)
    return device


if __name__ == "__main__":
    from llamacffi._cli import main

    install(sys.argv[2])
    sys.exit(main())
