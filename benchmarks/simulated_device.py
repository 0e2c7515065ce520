"""Stands in for an H100 with a 1B model in q8_0. All above `llama_decode` is the real thing.

The times were measured on that GPU with `llama-batched-bench`, and with timers round the calls.
`python -m benchmarks.simulated_device ARGUMENTS` runs llamacffi's command line on it.
"""

import sys
import time
from collections.abc import Iterable
from typing import Any

import numpy as np

from llamacffi._native import batches
from llamacffi._native.decoder import Decoder
from llamacffi._native.interop import Floats
from llamacffi._native.memory import Memory
from llamacffi._native.weights import Weights

_ROWS = (1, 16, 64, 512)  # of logits in a step; the last is extrapolated
_STEP_SECONDS = (1 / 780, 16 / 8700, 64 / 13700, 31e-3)
_BLOCKING = (0.09, 0.25, 0.38, 0.38)  # the part of a step that passes before the call returns
_PROMPT_SECONDS = 1 / 40_000  # for a token with no logits
_BYTES_PER_TOKEN = 32768
_COPY_RATE = 0.6e9  # bytes a second, between the cache and new host memory
_N_LOGITS = 512  # rows that are used in turn, so that none is in the CPU's cache


def seconds(n_tokens: int, n_rows: int) -> float:
    step = float(np.interp(n_rows, _ROWS, _STEP_SECONDS))
    return max(step, step * bool(n_rows) + (n_tokens - n_rows) * _PROMPT_SECONDS)


class Device:
    def __init__(self, usual_logits: Floats) -> None:
        """Tokens whose `usual_logits` are 0 keep them, and the rest get random ones."""
        random = np.random.default_rng(0)
        self._logits = random.standard_normal((_N_LOGITS, len(usual_logits)), np.float32)
        self._logits *= usual_logits[usual_logits != 0].std() * (usual_logits != 0)
        self._n_used = 0
        self._ready_at = 0.0
        self._times: dict[tuple[int, int], tuple[float, float]] = {}

    def launch(self, n_tokens: int, n_rows: int) -> None:
        if (n_tokens, n_rows) not in self._times:
            total = seconds(n_tokens, n_rows)
            blocking = float(np.interp(n_rows, _ROWS, _BLOCKING)) * seconds(n_rows, n_rows)
            self._times[n_tokens, n_rows] = total, blocking
        total, blocking = self._times[n_tokens, n_rows]
        self.wait()
        self._ready_at = time.perf_counter() + total
        time.sleep(blocking)

    def wait(self) -> None:
        left = self._ready_at - time.perf_counter()
        if left > 0:
            time.sleep(left)

    def logits(self, n_rows: int) -> Floats:
        self.wait()
        start = self._n_used if self._n_used + n_rows <= _N_LOGITS else 0
        self._n_used = start + n_rows
        return self._logits[start : self._n_used]

    def copy(self, n_bytes: int) -> None:
        self.wait()
        time.sleep(n_bytes / _COPY_RATE)


def install(path: str) -> Device:
    """From now on, each context of this process runs on the simulated device."""
    from llamacffi import Model

    with Model(path, n_gpu_layers=0) as model:
        device = Device(model.context(n_ctx=256).sequence().append([1]))
    lengths: dict[int, int] = {}  # of the sequences, in the one context that is used at a time
    initialize, fill = Decoder.__init__, batches.Arrays.fill

    def create(decoder: Decoder, model: Any, options: dict[str, Any], **_: bool) -> None:
        initialize(decoder, model, options, is_remote=True)
        lengths.clear()
        vars(decoder)["_batch"].n_cells = decoder.n_ctx

    def record(batch: Any, chunks: Iterable[Any], inputs: None = None) -> None:
        batch.chunks = list(chunks)
        fill(batch, batch.chunks)

    def decode(batch: Any) -> int:
        n_tokens = n_rows = 0
        after = lengths.copy()
        for sequence, position, tokens, n_outputs in batch.chunks:
            after[sequence] = position + len(tokens)
            n_tokens += len(tokens)
            n_rows += n_outputs
        if sum(after.values()) > batch.n_cells:
            return 1
        lengths.update(after)
        device.launch(n_tokens, n_rows)
        return 0

    def resize(sequence: int, length: int) -> bool:
        lengths[sequence] = length
        return True

    def save(memory: Memory, sequence: int) -> Any:
        device.copy(memory.size(sequence))
        return np.empty(memory.size(sequence), np.uint8)

    def load(sequence: int, data: Any) -> bool:
        device.copy(len(data))
        return resize(sequence, len(data) // _BYTES_PER_TOKEN)

    replacements: dict[tuple[type, str], object] = {
        (Weights, "is_on_gpu"): True,
        (Decoder, "__init__"): create,
        (Decoder, "logits"): lambda _, n_rows, n_vocab: device.logits(n_rows),
        (batches.Arrays, "fill"): record,
        (batches.Arrays, "decode"): decode,
        (Memory, "trim"): lambda _, sequence, length: resize(sequence, length),
        (Memory, "clear"): lambda _, sequence: resize(sequence, 0),
        (Memory, "share"): lambda _, source, target, length: resize(target, length),
        (Memory, "size"): lambda _, sequence, partial=False: lengths[sequence] * _BYTES_PER_TOKEN,
        (Memory, "save"): lambda memory, sequence, partial=False: save(memory, sequence),
        (Memory, "load"): lambda _, sequence, data, partial=False: load(sequence, data),
    }
    for (owner, name), replacement in replacements.items():
        setattr(owner, name, replacement)
    return device


if __name__ == "__main__":
    from llamacffi._cli import main

    install(sys.argv[2])
    sys.exit(main())
