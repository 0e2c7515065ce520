import functools
import math
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable
from typing import Any

from benchmarks.contenders import Request, clients, serve
from llamacffi import Context, Generation, Model, Sampler, load


def start(
    path: str,
    threads: int,
    beside: str | None = None,
    prefix: str | None = None,
    repack: bool = True,
    draft: str | None = None,
    http: bool = False,
    **settings: Any,
) -> Callable[[Request], int]:
    """`beside` adds a disturbance: an idle context, or a busy Python thread."""
    if http:
        return _over_http(path, threads)
    load(prefix)
    drafting = {"draft": Model(draft)} if draft else {}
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
            return _generate(contexts[0], request | drafting)
        finally:
            done.set()

    return run


def _over_http(path: str, threads: int) -> Callable[[Request], int]:
    command = [sys.executable, "-m", "llamacffi", "serve", path, "--n-threads", str(threads)]
    server = subprocess.Popen([*command, "--port", "0"], stderr=subprocess.PIPE, text=True)
    assert server.stderr
    url = server.stderr.readline().split()[-1]
    threading.Thread(target=server.stderr.read, daemon=True).start()
    return functools.partial(clients.stream, url)


def _spin(done: threading.Event) -> None:
    while not done.is_set():
        pass


def _generate(context: Context, request: Request) -> int:
    eos = context.model.vocab.eos
    banned = {eos: -math.inf} if request.get("ignore_eos") and eos is not None else None
    sampler = Sampler(temperature=0) if request["greedy"] else Sampler(seed=1, logit_bias=banned)
    names = ("max_tokens", "json_schema", "logprobs", "draft")
    options: Any = {name: request[name] for name in names if name in request}
    if "choices" in request:
        context.score_choices(request["prompts"][0], request["choices"])
        return 1
    if "messages" in request:
        tools = {name: request[name] for name in ("tools", "tool_choice")}
        return _read([context.chat(request["messages"], sampler=sampler, **tools, **options)])
    prompts = request["prompts"] * request.get("n", 1)
    jobs = (context.generate(prompt, sampler=sampler, **options) for prompt in prompts)
    return _read(jobs if request.get("in_turn") else list(jobs)) // int(request.get("n", 1))


def _read(jobs: Iterable[Generation]) -> int:
    count = 0
    for job in jobs:
        for _ in job:  # as a stream, which costs more than waiting for the result
            pass
        count += len(job.result().tokens)
    return count


if __name__ == "__main__":
    serve(start)
