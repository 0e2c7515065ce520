"""OpenAI's Embeddings, and reranking in the shape that Jina and Cohere gave it."""

import base64
from typing import Annotated, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from llamacffi import ContextFullError
from llamacffi.server._bodies import Body, Part, Settings
from llamacffi.server._catalog import Served
from llamacffi.server._endpoint import Call
from llamacffi.server._errors import RequestError, blamed
from llamacffi.server._wire import Json, new_id

_MOST = 2048  # texts in a request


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


class RerankRequest(Body):
    query: str
    documents: list[str | Text] = Field(min_length=1, max_length=_MOST)
    top_n: Annotated[int, Field(ge=0)] | None = None
    return_documents: bool = False
    truncate: bool = False


def embed(call: Call, request: EmbedRequest) -> Json:
    """Make a vector of each text."""
    served = call.catalog.find(request.model, "embed")
    texts = list(map(_text, request.input if isinstance(request.input, list) else [request.input]))
    if len(texts) > _MOST:
        raise RequestError(f"it has more than {_MOST} texts", "input")
    _check_dimensions(served, request.dimensions)
    with blamed("input", {"prompt_name": "prompt_name"}):
        try:
            vectors = served.model.embed(
                texts,
                prompt_name=request.prompt_name,
                progress=call.progress,
                **served.options("n_threads"),
            )
        except ContextFullError as error:
            raise _too_large(error, f"text {error.index}", "input") from None
    if width := request.dimensions:
        norms = np.linalg.norm(vectors[:, :width], axis=1, keepdims=True)
        vectors = vectors[:, :width] / np.maximum(norms, np.finfo(np.float32).tiny)
    data = [
        {"object": "embedding", "index": index, "embedding": _encoded(row, request.encoding_format)}
        for index, row in enumerate(vectors)
    ]
    n_tokens = sum(len(served.model.vocab.tokenize(text)) for text in texts)
    return {"object": "list", "model": served.name, "data": data, "usage": _usage(n_tokens)}


def rerank(call: Call, request: RerankRequest) -> Json:
    """Order documents by their relevance to a query."""
    served = call.catalog.find(request.model, "rerank")
    texts = [text if isinstance(text, str) else text.text for text in request.documents]
    with blamed("documents", {"query": "query"}):
        try:
            scores = served.model.rerank(
                request.query,
                texts,
                truncate=request.truncate,
                progress=call.progress,
                **served.options("n_threads"),
            )
        except ContextFullError as error:
            if error.param == "query":
                raise _too_large(error, "the query", "query") from None
            raise _too_large(error, f"document {error.index} with the query", "documents") from None
    results = [
        {"index": index, "relevance_score": float(scores[index])}
        | ({"document": {"text": texts[index]}} if request.return_documents else {})
        for index in np.argsort(-scores, kind="stable")[: request.top_n].tolist()
    ]
    n_query = _count(served, request.query)
    n_tokens = sum(min(n_query + _count(served, text), served.window) for text in texts)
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


def _count(served: Served, text: str) -> int:
    return len(served.model.vocab.tokenize(text[: 32 * served.window]))


def _check_dimensions(served: Served, width: int | None) -> None:
    whole = served.model.n_embd
    if width and width > whole:
        raise RequestError(f"the model's vectors have {whole}", "dimensions")
    if width and width < whole and not served.options("matryoshka").get("matryoshka"):
        raise RequestError(
            f"the model's vectors have {whole}, and cutting them spoils them unless it was trained "
            "for that. If it was, start the server with --matryoshka",
            "dimensions",
        )


def _too_large(error: ContextFullError, what: str, param: str) -> RequestError:
    reason = f"{what} has at least {error.needed} tokens, but the model reads {error.available}"
    return RequestError(f"it is too large: {reason}", param, code="context_length_exceeded")


def _encoded(vector: NDArray[np.float32], form: str) -> object:
    if form == "float":
        return vector.tolist()
    return base64.b64encode(vector.astype("<f4").tobytes()).decode()


def _usage(n_tokens: int) -> Json:
    return {"prompt_tokens": n_tokens, "total_tokens": n_tokens}
