"""OpenAI's Embeddings, and reranking in the shape that Jina and Cohere gave it."""

import base64
from typing import Annotated, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from llamacffi import ContextFullError
from llamacffi.server._bodies import Body, Part, Settings
from llamacffi.server._endpoint import Call
from llamacffi.server._errors import RequestError, attributed_to
from llamacffi.server._served import ServedModel
from llamacffi.server._wire import Json, new_id

_MOST = 2048  # texts in a request
_LONGEST_TOKEN = 32  # characters; few texts have longer ones on average
_GIVE_PROBABILITIES = ("qwen3", "qwen3vl")  # llama.cpp applies a softmax to these rerankers' scores


class Text(Part):
    text: str


class Wrapped(Part):
    """This and `Prompt` are how llama.cpp's server also takes a text."""

    content: list[Text]


class Prompt(Settings):
    prompt_string: str


Input: TypeAlias = str | Wrapped | Prompt


class EmbedRequest(Body):
    input: Input | Annotated[list[Input | int | list[int]], Field(min_length=1)]
    encoding_format: Literal["float", "base64"] = "float"
    dimensions: Annotated[int, Field(ge=1)] | None = None
    prompt_name: str | None = None
    truncate: bool | Literal["END", "NONE"] | None = None  # the words are Cohere's
    truncate_prompt_tokens: Annotated[int, Field(ge=1)] | Literal[-1] | None = None


class RerankRequest(Body):
    query: str
    documents: list[str | Text] = Field(min_length=1, max_length=_MOST)
    top_n: Annotated[int, Field(ge=0)] | None = None
    return_documents: bool = False
    truncate: bool | None = None
    max_tokens_per_doc: Annotated[int, Field(ge=1)] | None = None
    raw_scores: bool = False


def embed(call: Call, request: EmbedRequest) -> Json:
    """Make a vector of each text."""
    served = call.served
    texts = list(map(_text, request.input if isinstance(request.input, list) else [request.input]))
    if len(texts) > _MOST:
        raise RequestError(f"it has more than {_MOST} texts", "input")
    _check_dimensions(served, request.dimensions)
    options = dict(served.defaults)
    if request.prompt_name is not None:
        options |= {"prompt_name": request.prompt_name, "prompt": None}
    if request.truncate is not None:
        options["truncate"] = request.truncate in (True, "END")
    with attributed_to("input", {"prompt_name": "prompt_name"}):
        limit = request.truncate_prompt_tokens
        if limit:
            options["truncate"] = True
            if limit > 0:
                n_boundaries = len(served.model.vocab.tokenize(""))
                texts = [_head(served, text, limit - n_boundaries) for text in texts]
        try:
            vectors = served.model.embed(texts, progress=call.progress, **options)
        except ContextFullError as error:
            advice = "Send truncate: true, or start the server with -o truncate=true"
            raise _too_large(error, f"text {error.index}", "input", advice) from None
    width = request.dimensions
    if width:
        norms = np.linalg.norm(vectors[:, :width], axis=1, keepdims=True)
        vectors = vectors[:, :width] / np.maximum(norms, np.finfo(np.float32).tiny)
    data = [
        {"object": "embedding", "index": index, "embedding": _encoded(row, request.encoding_format)}
        for index, row in enumerate(vectors)
    ]
    n_tokens = sum(min(_count(served, text), served.n_ctx) for text in texts)
    return {"object": "list", "model": served.name, "data": data, "usage": _usage(n_tokens)}


def rerank(call: Call, request: RerankRequest) -> Json:
    """Order documents by their relevance to a query."""
    served = call.served
    texts = [text if isinstance(text, str) else text.text for text in request.documents]
    options = {"truncate": True} | served.defaults
    if request.truncate is not None:
        options["truncate"] = request.truncate
    with attributed_to("documents", {"query": "query"}):
        read = texts
        if request.max_tokens_per_doc:
            read = [_head(served, text, request.max_tokens_per_doc) for text in texts]
        try:
            scores = served.model.rerank(request.query, read, progress=call.progress, **options)
        except ContextFullError as error:
            if error.param == "query":
                raise _too_large(error, "the query", "query") from None
            raise _too_large(error, f"document {error.index} with the query", "documents") from None
    relevance = scores if request.raw_scores else _probabilities(served, scores)
    results = [
        {"index": index, "relevance_score": float(relevance[index])}
        | ({"document": {"text": texts[index]}} if request.return_documents else {})
        for index in np.argsort(-scores, kind="stable")[: request.top_n].tolist()
    ]
    n_query = _count(served, request.query)
    n_tokens = sum(min(n_query + _count(served, text), served.n_ctx) for text in read)
    head = {"id": new_id("rerank-"), "object": "list", "model": served.name}
    return head | {"results": results, "usage": _usage(n_tokens)}


def _text(item: Input | int | list[int]) -> str:
    if isinstance(item, Wrapped):
        return "".join(part.text for part in item.content)
    if isinstance(item, Prompt):
        return item.prompt_string
    if not isinstance(item, str):
        raise RequestError(
            "it must be text, since token ids are usually another tokenizer's and would embed as "
            "nonsense. In LangChain, pass check_embedding_ctx_length=False",
            "input",
        )
    return item


def _probabilities(served: ServedModel, scores: NDArray[np.float32]) -> NDArray[np.floating]:
    if served.model.metadata["general.architecture"] in _GIVE_PROBABILITIES:
        return scores
    return np.exp(-np.logaddexp(0, -scores.astype(np.float64)))  # a sigmoid that cannot overflow


def _head(served: ServedModel, text: str, n_tokens: int) -> str:
    """As much of `text` as makes `n_tokens`."""
    spans = served.model.vocab.offsets(_start(served, text), add_special=False)
    if len(spans) <= n_tokens:
        return text
    return text[: min(spans[n_tokens - 1][1], spans[n_tokens][0])] if n_tokens > 0 else ""


def _start(served: ServedModel, text: str) -> str:
    """No model reads more of it, so that counting a long text takes bounded time."""
    return text[: _LONGEST_TOKEN * served.n_ctx]


def _count(served: ServedModel, text: str) -> int:
    return len(served.model.vocab.tokenize(_start(served, text)))


def _check_dimensions(served: ServedModel, width: int | None) -> None:
    whole = served.model.n_embd
    if width and width > whole:
        raise RequestError(f"the model's vectors have {whole}", "dimensions")
    if width and width < whole and not served.is_matryoshka:
        raise RequestError(
            f"the model's vectors have {whole}, and cutting them spoils them unless it was trained "
            "for that. If it was, start the server with --matryoshka",
            "dimensions",
        )


def _too_large(error: ContextFullError, what: str, param: str, advice: str = "") -> RequestError:
    reason = f"{what} has at least {error.needed} tokens, but the model reads {error.available}"
    message = f"it is too large: {reason}. {advice}".strip()
    return RequestError(message, param, code="context_length_exceeded")


def _encoded(vector: NDArray[np.float32], form: str) -> object:
    if form == "float":
        return vector.tolist()
    return base64.b64encode(vector.astype("<f4").tobytes()).decode()


def _usage(n_tokens: int) -> Json:
    return {"prompt_tokens": n_tokens, "total_tokens": n_tokens}
