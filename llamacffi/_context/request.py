"""The options of `generate` and `chat`, checked before any work is queued."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from llamacffi._base import checks
from llamacffi._model.vocab import Vocab
from llamacffi._native.projector import Chunk
from llamacffi._sampling.constraint import compile_constraint
from llamacffi._sampling.sampler import Sampler

if TYPE_CHECKING:
    from llguidance import LLMatcher

_DEFAULT_SAMPLER = Sampler()
_HINTS = {name: f"pass sampler=Sampler({name}=...)" for name in vars(_DEFAULT_SAMPLER)}


class Options(TypedDict, total=False):
    max_tokens: int | None
    stop: str | int | Iterable[str | int] | None
    sampler: Sampler | None
    logprobs: int | None
    json_schema: Mapping[str, Any] | type | None
    regex: str | None
    grammar: str | None
    draft: Literal["lookup"] | None


@dataclass
class Prompt:
    tokens: list[int]
    images: dict[int, Chunk] = field(default_factory=dict)  # by position

    @property
    def n_cells(self) -> int:
        """The room that it takes in the cache."""
        return len(self.tokens) + sum(c.n_cells - c.n_positions for c in self.images.values())


class Request:
    def __init__(
        self, owner: str, options: Options, vocab: Vocab, also: Iterable[str] = ()
    ) -> None:
        """`also` names the caller's other keywords, to suggest for a misspelling."""
        checks.options(owner, options, [*Options.__annotations__, *also], _HINTS)
        self.max_tokens = _optional_count("max_tokens", options.get("max_tokens"), 2**63)
        self.logprobs = _optional_count("logprobs", options.get("logprobs"), len(vocab))
        self.stop_texts, self.stop_tokens = _stops(options.get("stop"), vocab)

        sampler = options.get("sampler")
        if not isinstance(sampler, Sampler | None):
            raise TypeError(f"sampler must be a Sampler, not {type(sampler).__name__}")
        self.sampler = sampler or _DEFAULT_SAMPLER
        self.sampler._check(vocab)
        self.seed = self.sampler._draw_seed()

        self.draft = options.get("draft")
        if self.draft not in (None, "lookup"):
            raise ValueError(f'draft must be "lookup" or None, not {self.draft!r}')
        if self.draft and not vocab._weights.can_roll_back:
            raise ValueError(
                "draft needs a model that can take tokens back; a recurrent one cannot"
            )

        self.matcher: LLMatcher | None = compile_constraint(
            vocab, options.get("json_schema"), options.get("regex"), options.get("grammar")
        )


def _optional_count(name: str, value: int | None, high: int) -> int | None:
    return None if value is None else checks.integer(name, value, 0, high)


def _stops(stop: Any, vocab: Vocab) -> tuple[list[str], set[int]]:
    if isinstance(stop, str) or not isinstance(stop, Iterable):
        stop = [] if stop is None else [stop]
    stops = checks.items("stop", stop)
    texts = [item for item in stops if isinstance(item, str)]
    if "" in texts:
        raise ValueError("a stop string cannot be empty")
    tokens = {vocab._id(item, "a stop token") for item in stops if not isinstance(item, str)}
    for text in texts:  # a control token adds no text, so its name has to match it by id
        match vocab.tokenize(text, add_special=False, parse_special=True):
            case [token] if not vocab.piece(token):
                tokens.add(token)
    return texts, tokens
