"""The tokenizer, under the field names of both vLLM's server and llama.cpp's."""

from typing import Annotated, TypeAlias

from pydantic import AliasChoices, Field

from llamacffi import Vocab
from llamacffi.server._bodies import Body
from llamacffi.server._endpoint import Call
from llamacffi.server._errors import RequestError, attributed_to
from llamacffi.server._wire import Json

Text: TypeAlias = Annotated[str, Field(max_length=4_000_000)]


class TokenizeRequest(Body):
    prompt: Text | None = None
    content: Text | None = None
    add_special: bool | None = Field(
        None, validation_alias=AliasChoices("add_special", "add_special_tokens")
    )
    parse_special: bool = True
    with_pieces: bool = False


class DetokenizeRequest(Body):
    tokens: list[int]


def tokenize(call: Call, request: TokenizeRequest) -> Json:
    """Give a text's token ids."""
    served = call.served
    if (request.prompt is None) == (request.content is None):
        raise RequestError("give the text as either prompt or content", "prompt")
    is_vllm = request.content is None  # vLLM adds the boundary tokens by default
    vocab = served.model.vocab
    with attributed_to("prompt" if is_vllm else "content"):
        ids = vocab.tokenize(
            request.prompt or request.content or "",
            add_special=is_vllm if request.add_special is None else request.add_special,
            parse_special=request.parse_special,
        )
    tokens = [{"id": t, "piece": _piece(vocab, t)} for t in ids] if request.with_pieces else ids
    return {"tokens": tokens, "count": len(ids), "max_model_len": served.n_ctx}


def detokenize(call: Call, request: DetokenizeRequest) -> Json:
    """Give the text of token ids."""
    vocab = call.served.model.vocab
    with attributed_to("tokens"):
        text = vocab.detokenize(request.tokens, special=True)
    return {"prompt": text, "content": text}


def _piece(vocab: Vocab, token: int) -> str | list[int]:
    piece = vocab.piece(token, special=True)
    try:
        return piece.decode()
    except UnicodeDecodeError:
        return list(piece)
