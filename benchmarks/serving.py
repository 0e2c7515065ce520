"""The in-process client, loading on demand, and two models at work together."""

import statistics
import time
from collections.abc import Callable, Iterator

import openai

from benchmarks import races, texts
from llamacffi import Context, Model, Sampler
from llamacffi.server import http_client
from tools import models

_GREEDY = Sampler(temperature=0)


def in_process() -> Iterator[tuple[str, str]]:
    with Model(races.smollm()) as model:
        context = model.context(n_ctx=4096)
        for n_prompt, n_tokens in ((8, 1), (8, 128), (2000, 16)):
            direct, through = _both_ways(context, n_prompt, n_tokens)
            title = f"OpenAI's SDK in process, a prompt of {n_prompt:,} and {n_tokens} new tokens"
            yield title, f"{direct / through:.2f} of the library's {direct * 1000:,.0f} ms"


def _both_ways(context: Context, n_prompt: int, n_tokens: int) -> tuple[float, float]:
    prompt = texts.long(0, n_prompt)
    options = {"*": {"cache_prompt": False, "temperature": 0, "max_tokens": n_tokens}}
    with openai.OpenAI(api_key="none", http_client=http_client(context, options=options)) as client:
        return _in_turn(
            lambda: list(
                context.generate(prompt, max_tokens=n_tokens, sampler=_GREEDY, cache_prompt=False)
            ),
            lambda: list(client.completions.create(model="any", prompt=prompt, stream=True)),
            3 if n_prompt > 1000 else 15,
        )


def cold_load() -> Iterator[tuple[str, str]]:
    for name, kind in ((models.SMOLLM, "q8_0"), (models.SMOLLM_1700M, "q8_0")):
        yield _cold_load(name, kind)


def _cold_load(name: str, kind: str) -> tuple[str, str]:
    """The file is in the page cache, and each request makes the other copy unload."""
    path = models.converted(name, kind)
    began = time.perf_counter()
    with http_client({"a": path, "b": path}, max_memory_bytes=1) as http:
        start_up = (time.perf_counter() - began) / 2
        names = iter("ab" * 5)

        def direct() -> None:
            with Model(path) as model:
                model.context().generate("Hi", max_tokens=1).result()

        def on_demand() -> None:
            body = {"model": next(names), "prompt": "Hi", "max_tokens": 1}
            http.post("/v1/completions", json=body).raise_for_status()

        plain, served = _in_turn(direct, on_demand, 5)
    figure = f"{served:.2f} s, the library {plain:.2f} s; {start_up:.2f} s to list it at the start"
    return f"A swap of models and a first token, {name.rpartition('/')[2]}", figure


def two_models() -> Iterator[tuple[str, str]]:
    with Model(races.smollm()) as one, Model(models.converted(models.SMOLLM, "q8_0")) as two:
        contexts = [model.context(n_ctx=512) for model in (one, two)]

        def run(chosen: list[Context]) -> None:
            prompt = texts.long(0, 8)
            jobs = [c.generate(prompt, max_tokens=128, sampler=_GREEDY, draft=None) for c in chosen]
            for job in jobs:
                job.result()

        apart, together = _in_turn(lambda: [run([c]) for c in contexts], lambda: run(contexts), 5)  # type: ignore[func-returns-value]
    yield "Two models at once", f"{apart / together:.2f} of the rate of one after the other"


def _in_turn(
    first: Callable[[], object], second: Callable[[], object], rounds: int
) -> tuple[float, float]:
    """The median seconds of each."""
    seconds: tuple[list[float], list[float]] = ([], [])
    for _ in range(rounds):
        for work, own in zip((first, second), seconds, strict=True):
            began = time.perf_counter()
            work()
            own.append(time.perf_counter() - began)
    return statistics.median(seconds[0]), statistics.median(seconds[1])
