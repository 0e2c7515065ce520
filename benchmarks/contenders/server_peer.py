"""xllamacpp, which embeds upstream's server and its own build of llama.cpp."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import xllamacpp

from benchmarks.contenders import Request, clients, serve

_PASSED_ON = ("max_tokens", "json_schema", "ignore_eos")


def start(
    path: str,
    threads: int,
    draft: bool | str = False,
    n_max: int = 0,
    p_min: float = 0,
    http: bool = False,
    **settings: Any,
) -> Callable[[Request], int]:
    """`draft` is a draft model, or `True` for lookup."""
    params = xllamacpp.CommonParams()
    params.model.path, params.verbosity = path, 0
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    for name, value in settings.items():
        setattr(params, name, value)
    kinds, drafter = xllamacpp.common_speculative_type, params.speculative.draft
    if draft is True:
        params.speculative.types = [kinds.COMMON_SPECULATIVE_TYPE_NGRAM_SIMPLE]
    elif draft:
        params.speculative.types = [kinds.COMMON_SPECULATIVE_TYPE_DRAFT_SIMPLE]
        drafter.mparams.path, drafter.n_max, drafter.p_min = draft, n_max, p_min
        drafter.cpuparams.n_threads = drafter.cpuparams_batch.n_threads = threads
    server, pool = xllamacpp.Server(params), ThreadPoolExecutor(params.n_parallel)

    def complete(prompt: list[int], request: Request) -> int:
        body: Request = {name: request[name] for name in _PASSED_ON if name in request}
        body |= {"prompt": prompt, "seed": 1, "n_probs": request.get("logprobs", 0)}
        body["temperature"] = 0 if request["greedy"] else 0.8
        return int(server.handle_completions(body)["usage"]["completion_tokens"])

    if settings.get("embedding"):
        return lambda request: len(server.handle_embeddings({"input": request["texts"]})["data"])
    if http:
        return lambda request: clients.stream(server.listening_address, request)

    def run(request: Request) -> int:
        each = map if request.get("in_turn") else pool.map
        return sum(each(lambda prompt: complete(prompt, request), request["prompts"]))

    return run


if __name__ == "__main__":
    serve(start)
