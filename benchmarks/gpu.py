"""`make race`: llamacffi against llama.cpp's own programs, on this machine's GPU.

All are built from the pin, and run on random weights of real shapes that this writes itself.
"""

import argparse
import functools
import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks import loads, random_models, upstream
from benchmarks.loads import NEW_TOKENS, Load
from llamacffi import Model, load, params, raw
from llamacffi._utils import system

_STREAMS = [Load(1), Load(16), Load(64), Load(16, 1500), Load(64, 1500)]
_SAMPLED = [Load(16, variant=variant) for variant in loads.VARIANTS if variant]
_BATCH_SIZES = (512, 1024, 2048, 4096)  # that the bare embedding loop tries


def generating(path: Path, chosen: list[Load], rounds: int) -> None:
    print("| Load | Contender | Tokens/s | First token, ms | Between, ms | Of the limit |")
    print("|---" * 6 + "|")
    limit = functools.cache(functools.partial(_limit, path))
    for work in chosen:
        most = limit(work.n_streams, work.prompt_length)
        print(f"| {work} | llama-batched-bench | {most:,.0f} | | | |", flush=True)
        with Model(path) as model:
            run = functools.partial(loads.in_process, model.context(), work)
            timing = loads.median(run, rounds)
        print(f"| | llamacffi | {timing} | {timing.rate / most:.2f} |", flush=True)
        for name, command in {} if work.variant else _servers(path, work).items():
            with loads.serving(command) as port:
                timing = loads.median(functools.partial(loads.over_http, port, work), rounds)
            print(f"| | {name} | {timing} | {timing.rate / most:.2f} |", flush=True)


def _servers(path: Path, work: Load) -> dict[str, list[object]]:
    size = _n_cells(work.n_streams, work.prompt_length)
    theirs: list[object] = [upstream.program("llama-server"), "--model", path, "--ctx-size", size]
    theirs += ["--parallel", work.n_streams, "--threads", system.default_threads()]
    return {
        "`llamacffi serve`": [sys.executable, "-m", "llamacffi", "serve", path],
        "llama-server": theirs,
        "llama-server `--backend-sampling`": [*theirs, "--backend-sampling"],
    }


def _n_cells(n_streams: int, prompt_length: int) -> int:
    return n_streams * (prompt_length + NEW_TOKENS + 256)


def _limit(path: Path, n_streams: int, prompt_length: int) -> float:
    """Tokens a second with no sampling, and with the prompts' time. The first run is a warm-up."""
    flags = {
        "--model": path,
        "--ctx-size": _n_cells(n_streams, prompt_length),
        "--threads": system.default_threads(),
        "-npp": prompt_length,
        "-ntg": NEW_TOKENS,
        "-npl": f"{n_streams},{n_streams}",
        "--output-format": "jsonl",
    }
    words = [str(word) for pair in flags.items() for word in pair]
    command = [str(upstream.program("llama-batched-bench")), *words]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    last = [line for line in output.splitlines() if line.startswith("{")][-1]
    return n_streams * NEW_TOKENS / float(json.loads(last)["t"])


def embedding(n_tokens: int) -> None:
    print("\n| Tokens in a text | llamacffi, texts/s | A bare loop | Its best batch | Ratio |")
    print("|---" * 5 + "|")
    with Model(random_models.bert()) as model:
        for length in (16, 256):
            texts = random_models.prompts(n_tokens // length, length - 1, 0)
            ours = len(texts) / _seconds(functools.partial(model.embed, texts))
            bare, size = max(
                (_bare_rate(model, length, size, n_tokens), size) for size in _BATCH_SIZES
            )
            print(f"| {length} | {ours:,.0f} | {bare:,.0f} | {size} | {ours / bare:.2f} |")


def _bare_rate(model: Model, length: int, size: int, n_tokens: int) -> float:
    """One batch that is filled once and encoded again and again, so that Python takes no part."""
    lib, n_texts, threads = raw.lib, size // length, system.default_threads()
    sizes = dict.fromkeys(("n_ctx", "n_batch", "n_ubatch"), size)
    options: dict[str, Any] = {
        "embeddings": True,
        "kv_unified": True,
        "n_threads_batch": threads,
        **sizes,
    }
    settings = params.to_c("llama_context_params", n_seq_max=n_texts, **options)
    context = lib.llama_init_from_model(model.ptr, settings)
    batch = lib.llama_batch_init(size, 0, 1)
    batch.n_tokens = size
    for index in range(size):
        batch.token[index], batch.pos[index], batch.logits[index] = 2000, index % length, True
        batch.n_seq_id[index], batch.seq_id[index][0] = 1, index // length
    n_batches = max(n_tokens // size, 1)

    def run() -> None:
        for _ in range(n_batches):
            assert not lib.llama_encode(context, batch)
            lib.llama_synchronize(context)

    seconds = _seconds(run)
    lib.llama_batch_free(batch)
    lib.llama_free(context)
    return n_batches * n_texts / seconds


def _seconds(run: Callable[[], object]) -> float:
    run()  # a warm-up
    began = time.perf_counter()
    run()
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gpu", description=__doc__)
    parser.add_argument("--shape", choices=random_models.SHAPES, default="1b")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", default="", metavar="TEXT", help="the loads whose names have it")
    parser.add_argument("--embed", type=int, default=2**18, metavar="TOKENS", help="0 for none")
    arguments = parser.parse_args()
    print(f"Devices: {', '.join(map(str, load().devices))}\n")
    chosen = [work for work in _STREAMS + _SAMPLED if arguments.only in str(work)]
    generating(random_models.llama(arguments.shape), chosen, arguments.rounds)
    if arguments.embed:
        embedding(arguments.embed)


if __name__ == "__main__":
    main()
