import math
import threading
from collections.abc import Callable
from typing import Any

from benchmarks.contenders import Request, serve
from llamacffi import Context, Model, Sampler, load


def start(
    path: str,
    threads: int,
    beside: str | None = None,
    prefix: str | None = None,
    repack: bool = True,
    **settings: Any,
) -> Callable[[Request], int]:
    """`beside` adds a disturbance: an idle context, or a busy Python thread."""
    load(prefix)
    model = Model(path, use_extra_bufts=repack)
    if settings.get("embedding"):
        return lambda request: len(model.embed(request["texts"], n_threads=threads))
    contexts = [model.context(n_threads=threads, **settings)]
    if beside == "idle context":
        contexts.append(model.context(n_threads=threads))
        contexts[1].generate("Hello", max_tokens=4).result()

    def run(request: Request) -> int:
        done = threading.Event()
        if beside == "busy thread":
            threading.Thread(target=_spin, args=[done]).start()
        try:
            return _generate(contexts[0], request)
        finally:
            done.set()

    return run


def _spin(done: threading.Event) -> None:
    while not done.is_set():
        pass


def _generate(context: Context, request: Request) -> int:
    eos = context.model.vocab.eos
    banned = {eos: -math.inf} if request.get("ignore_eos") and eos is not None else None
    sampler = Sampler(temperature=0) if request["greedy"] else Sampler(seed=1, logit_bias=banned)
    names = ("max_tokens", "json_schema", "logprobs", "draft")
    options: Any = {name: request[name] for name in names if name in request}
    jobs = [context.generate(prompt, sampler=sampler, **options) for prompt in request["prompts"]]
    for job in jobs:
        for _ in job:  # read as a stream, which costs more than waiting for the result
            pass
    return sum(len(job.result().tokens) for job in jobs)


if __name__ == "__main__":
    serve(start)
