"""llama-cpp-python, which `LLAMA_CPP_LIB_PATH` points at our library."""

import itertools
import json
from collections.abc import Callable
from typing import Any

from llama_cpp import Llama, LlamaGrammar
from llama_cpp.llama_speculative import LlamaPromptLookupDecoding

from benchmarks.contenders import Request, serve


def start(
    path: str, threads: int, bare: bool = False, draft: int = 0, **settings: Any
) -> Callable[[Request], int]:
    """`bare` uses its token generator, which skips the work of its completion API."""
    if draft:
        settings["draft_model"] = LlamaPromptLookupDecoding(num_pred_tokens=draft)
    llama = Llama(path, n_threads=threads, n_threads_batch=threads, verbose=False, **settings)

    def complete(prompt: list[int], request: Request) -> int:
        temperature, limit = 0 if request["greedy"] else 0.8, request["max_tokens"]
        if bare:
            tokens = list(itertools.islice(llama.generate(prompt, temp=temperature), limit))
            llama.detokenize(tokens)
            return len(tokens)
        schema = request.get("json_schema")
        reply = llama.create_completion(
            prompt,
            max_tokens=limit,
            temperature=temperature,
            seed=1,
            logprobs=request.get("logprobs"),
            grammar=schema and LlamaGrammar.from_json_schema(json.dumps(schema), verbose=False),
        )
        return int(reply["usage"]["completion_tokens"])

    if settings.get("embedding"):
        return lambda request: len(llama.embed(request["texts"], normalize=True))
    return lambda request: sum(complete(prompt, request) for prompt in request["prompts"])


if __name__ == "__main__":
    serve(start)
