"""The options of `generate` and `chat`, checked before any work is queued."""

import dataclasses
import functools
import hashlib
import itertools
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypedDict

from llamacffi._api import lora
from llamacffi._api.drafts import DraftModel, Drafts
from llamacffi._api.lora import Lora
from llamacffi._api.sampler import Sampler
from llamacffi._chat.prompt_options import PromptOptions
from llamacffi._engine.engine import Engine
from llamacffi._engine.request import Request
from llamacffi._grammar.matcher import Constraint, Constraints, compile_constraint
from llamacffi._native.lora import AdapterSet
from llamacffi._native.passthrough import misplaced_hints
from llamacffi._native.tokenizer.tokenizer import Tokenizer
from llamacffi._sampling import parameters
from llamacffi._utils import checks, limits
from llamacffi._utils.files import StrPath

_private_numbers = itertools.count(1)


class _Sampling(TypedDict, total=False):
    max_tokens: int | None
    stop: str | int | Iterable[str | int] | None
    sampler: Sampler | None
    logprobs: int | None


class Options(_Sampling, Constraints, total=False):
    draft: Literal["auto", "lookup"] | DraftModel | StrPath | None
    prediction: str | Iterable[int] | None
    prompt_logprobs: int | None
    loras: Mapping[Lora, float] | None
    cache_salt: str | None
    cache_prompt: bool | Literal["blocks"] | None


class ChatOptions(Options, PromptOptions, total=False):
    trim: bool


def request(
    owner: str,
    options: Options,
    vocab: Tokenizer,
    engine: Engine,
    usual: Sampler,
    drafts: Drafts,
    also: Iterable[str] = (),
) -> Request:
    """`usual` is the default sampler. `also` names the caller's other keywords."""
    checks.options(owner, options, [*Options.__annotations__, *also], _hints())
    with checks.argument("stop"):
        stop_texts, stop_tokens = _stops(options.get("stop"), vocab)

    sampler = _sampler(options.get("sampler"), usual, vocab)
    adapters = None
    loras = options.get("loras")
    if loras is not None:
        with checks.argument("loras"):
            adapters = AdapterSet(engine.resource, lora.scales("loras=", loras, vocab.model))

    caching = options.get("cache_prompt")
    if not (isinstance(caching, bool | None) or caching == "blocks"):
        message = f'cache_prompt must be True, False or "blocks", not {caching!r}'
        raise checks.at("cache_prompt", ValueError(message))

    with checks.argument("draft"):
        draft = drafts.resolve(options.get("draft", "auto"))
    with checks.argument("prediction"):
        prediction = _prediction(options.get("prediction"), vocab, engine.n_ctx)
        if prediction and draft is None:
            raise ValueError("a prediction is used for drafts, which draft=None turns off")

    schema = options.get("json_schema")
    grammar = compile_constraint(vocab, schema, options.get("regex"), options.get("grammar"))
    if grammar and sampler.infill:
        message = "the infill sampler can end the text anywhere, so it allows no constraint"
        raise checks.at("sampler", ValueError(message))
    return Request(
        max_tokens=_count("max_tokens", options, 2**63),
        logprobs=_count("logprobs", options, vocab.size),
        prompt_logprobs=_count("prompt_logprobs", options, vocab.size),
        stop_texts=stop_texts,
        stop_tokens=stop_tokens,
        sampler=sampler,
        seed=parameters.draw_seed(sampler),
        grammar=grammar,
        output_type=Any if isinstance(schema, Mapping) else schema,
        lazy_grammar=(lambda _: Constraint(grammar)) if grammar else None,
        draft=draft,
        prediction=prediction,
        adapters=adapters,
        salt=_salt(options.get("cache_salt")),
        private=next(_private_numbers) if caching is False else 0,
        in_blocks=caching == "blocks",
    )


def with_sampler(request: Request, given: object, vocab: Tokenizer) -> Request:
    sampler = _sampler(given, request.sampler, vocab)
    return dataclasses.replace(request, sampler=sampler, seed=parameters.draw_seed(sampler))


def _sampler(given: object, usual: parameters.Settings, vocab: Tokenizer) -> parameters.Settings:
    if not isinstance(given, Sampler | None):
        message = f"sampler must be a Sampler, not {type(given).__name__}"
        raise checks.at("sampler", TypeError(message))
    sampler = given or usual
    parameters.check_tokens(sampler, vocab)
    return sampler


@functools.cache
def _hints() -> dict[str, str]:
    return {
        **misplaced_hints(),
        **{name: f"pass sampler=Sampler({name}=...)" for name in vars(Sampler())},
        **dict.fromkeys(ChatOptions.__annotations__, "only chat() takes it"),
        **dict.fromkeys(("reasoning_effort", "enable_thinking"), "use chat(reasoning=...)"),
        **dict.fromkeys(("max_new_tokens", "n_predict"), "use max_tokens"),
        "stream": "iterate over what it returns",
        "response_format": "use json_schema",
    }


def _prediction(given: Any, vocab: Tokenizer, n_ctx: int) -> list[int]:
    """No reply is longer than the context length, so neither is the part of this that can match."""
    if given is None:
        return []
    if not isinstance(given, str):
        return vocab.ids(given)[:n_ctx]
    text = vocab.head(checks.text("prediction", given), n_ctx)
    with vocab.resource:
        return vocab.continuation(text)[:n_ctx]


def _salt(given: object) -> str:
    """A digest, since a saved state holds it."""
    if given is None:
        return ""
    data = checks.text("cache_salt", given).encode(errors="surrogatepass")
    if not data:
        raise checks.at("cache_salt", ValueError("cache_salt is empty"))
    return hashlib.sha256(data).hexdigest()


def _count(name: str, options: Mapping[str, object], high: int) -> int | None:
    value = options.get(name)
    return None if value is None else checks.integer(name, value, 0, high)


def _stops(stop: Any, vocab: Tokenizer) -> tuple[list[str], dict[int, str | int]]:
    if isinstance(stop, str) or not isinstance(stop, Iterable):
        stop = [] if stop is None else [stop]
    stops = checks.items("stop", stop)
    limits.check("stop", len(stops), limits.STOPS, "items")
    texts = [item for item in stops if isinstance(item, str)]
    limits.check("a stop string", max(map(len, texts), default=0), limits.STOP, "characters")
    if "" in texts:
        raise ValueError("a stop string cannot be empty")
    ids = [vocab.id(item, "a stop token") for item in stops if not isinstance(item, str)]
    tokens: dict[int, str | int] = {token: token for token in ids}
    with vocab.resource:
        for text in texts:  # a control token adds no text, so its name has to match it by id
            match vocab.tokenize(text, add_special=False, parse_special=True):
                case [token] if not vocab.piece(token):
                    tokens[token] = text
    return texts, tokens
