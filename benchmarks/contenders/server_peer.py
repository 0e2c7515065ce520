"""xllamacpp, which embeds upstream's server and its own build of llama.cpp."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import xllamacpp

from benchmarks.contenders import Request, serve

_PASSED_ON = ("max_tokens", "json_schema", "ignore_eos")


def start(
    path: str, threads: int, draft: bool = False, **settings: Any
) -> Callable[[Request], int]:
    params = xllamacpp.CommonParams()
    params.model.path, params.verbosity = path, 0
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    for name, value in settings.items():
        setattr(params, name, value)
    if draft:
        kinds = xllamacpp.common_speculative_type
        params.speculative.types = [kinds.COMMON_SPECULATIVE_TYPE_NGRAM_SIMPLE]
    server, pool = xllamacpp.Server(params), ThreadPoolExecutor(params.n_parallel)

    def complete(prompt: list[int], request: Request) -> int:
        body: Request = {name: request[name] for name in _PASSED_ON if name in request}
        body |= {"prompt": prompt, "seed": 1, "n_probs": request.get("logprobs", 0)}
        body["temperature"] = 0 if request["greedy"] else 0.8
        return int(server.handle_completions(body)["usage"]["completion_tokens"])

    if settings.get("embedding"):
        return lambda request: len(server.handle_embeddings({"input": request["texts"]})["data"])
    return lambda request: sum(pool.map(lambda p: complete(p, request), request["prompts"]))


if __name__ == "__main__":
    serve(start)
