"""The host's share of a step: `python -m benchmarks.host simulated` or `toy`.

Each compares the engine with a loop that only decodes, on a vocabulary of 128,000 tokens.
"""

import argparse
import functools
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

from benchmarks import loads, random_models, simulated_device
from benchmarks.loads import NEW_TOKENS, Load, Timing
from llamacffi import Model, params, raw
from llamacffi._utils import system

_SAMPLED = [Load(16, variant=variant) for variant in loads.VARIANTS if "draft" not in variant]
_SIMULATED = [Load(1), *_SAMPLED, Load(64), Load(16, 1500), Load(64, 1500)]
_BATCH = 512


def simulated(rounds: int, only: str) -> None:
    path = random_models.llama("toy")
    device = simulated_device.install(str(path))

    def step(n_tokens: int, n_rows: int) -> None:
        device.launch(n_tokens, n_rows)
        device.wait()

    rates = {}
    print(
        "| Load | Tokens/s | First token, ms | Between, ms | Limit | Share |\n" + "|---" * 6 + "|"
    )
    for load in (load for load in _SIMULATED if only in str(load)):
        with Model(path) as model:
            timing = loads.median(
                functools.partial(loads.in_process, model.context(), load), rounds
            )
        rates[load] = timing.rate
        limit = _limit(step, load)
        print(f"| {load} | {timing} | {limit:,.0f} | {timing.rate / limit:.2f} |", flush=True)

    with loads.serving([sys.executable, "-m", simulated_device.__name__, "serve", path]) as port:
        for load in (load for load in (Load(1), Load(16), Load(64)) if load in rates):
            timing = loads.median(functools.partial(loads.over_http, port, load), rounds)
            share = f"{timing.rate / rates[load]:.2f} of the library"
            print(f"| {load}, HTTP | {timing} | | {share} |", flush=True)


def _limit(step: Callable[[int, int], None], load: Load) -> float:
    began = time.perf_counter()
    n_prompt = load.n_streams * load.prompt_length
    for start in range(0, n_prompt, _BATCH):
        step(min(_BATCH, n_prompt - start), 0)
    for _ in range(NEW_TOKENS - 1):
        step(load.n_streams, load.n_streams)
    return load.n_streams * NEW_TOKENS / (time.perf_counter() - began)


def toy(rounds: int, only: str) -> None:
    model = Model(random_models.llama("toy"), n_gpu_layers=0)
    print("| Load | Tokens/s | Share of decoding alone |\n|---|---|---|")
    for load in (load for load in _SAMPLED if only in str(load)):
        timings: list[tuple[Timing, float]] = []
        with model.context() as context:
            for number in range(rounds + 1):
                timing = loads.in_process(context, load, number)
                time.sleep(0.2)  # until its worker's threads have ended
                timings.append((timing, _decoding_alone(model, load)))
        rate = statistics.median(timing.rate for timing, _ in timings[1:])
        share = statistics.median(timing.rate / limit for timing, limit in timings[1:])
        print(f"| {load} | {rate:,.0f} | {share:.2f} |", flush=True)


def _decoding_alone(model: Model, load: Load) -> float:
    lib, n_streams, threads = raw.lib, load.n_streams, system.default_threads()
    options: dict[str, Any] = {"n_threads": threads, "n_threads_batch": threads, "kv_unified": True}
    settings = params.to_c("llama_context_params", n_ctx=8192, n_seq_max=n_streams, **options)
    context = lib.llama_init_from_model(model.ptr, settings)
    batch = lib.llama_batch_init(_BATCH, 0, 1)

    def step(positions: range) -> None:
        entries = [(stream, at) for stream in range(n_streams) for at in positions]
        for index, (stream, position) in enumerate(entries):
            batch.token[index], batch.pos[index] = 1000 + position, position
            batch.n_seq_id[index], batch.seq_id[index][0] = 1, stream
            batch.logits[index] = position == positions[-1]
        batch.n_tokens = len(entries)
        assert not lib.llama_decode(context, batch)

    began = time.perf_counter()
    step(range(load.prompt_length))
    for position in range(load.prompt_length, load.prompt_length + NEW_TOKENS - 1):
        step(range(position, position + 1))
    seconds = time.perf_counter() - began
    lib.llama_batch_free(batch)
    lib.llama_free(context)
    return n_streams * NEW_TOKENS / seconds


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.host", description=__doc__)
    parser.add_argument("device", choices=("simulated", "toy"))
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", default="", metavar="TEXT", help="the loads whose names have it")
    arguments = parser.parse_args()
    run = simulated if arguments.device == "simulated" else toy
    run(arguments.rounds, arguments.only)


if __name__ == "__main__":
    main()
