"""What a generation is asked to do, once it has been checked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from llamacffi._grammar.matcher import Grammar
from llamacffi._native.lora import AdapterSet
from llamacffi._native.mtmd import Chunk
from llamacffi._native.tokenizer.tokenizer import Tokenizer
from llamacffi._sampling.batch_sampler import LazyGrammar
from llamacffi._sampling.parameters import Settings


@dataclass
class Prompt:
    tokens: list[int]
    images: dict[int, Chunk] = field(default_factory=dict)  # by position
    # Works out how many of the tokens a chat's next turn will start with.
    n_lasting: Callable[[], int | None] = lambda: None
    n_trimmed: int = 0  # messages that a chat has dropped

    @property
    def n_cells(self) -> int:
        """The KV cache cells that it takes."""
        return len(self.tokens) + sum(c.n_cells - c.n_positions for c in self.images.values())


class OutputParser(Protocol):
    """Reads one generation on the worker, for all its readers, and finds its stop strings."""

    @property
    def stop(self) -> str | None:
        """The stop string that has matched."""

    def feed(self, token: int, data: bytes) -> object:
        """Parse a token, and give what is then certain."""

    def finish(self, *, is_cut: bool) -> object:
        """What was held back. `is_cut` says that a limit ended the text, and not the model."""


@dataclass(frozen=True, kw_only=True)
class Request:
    max_tokens: int | None
    stop_texts: list[str]
    stop_tokens: dict[int, str | int]  # each with the way that it was given
    sampler: Settings
    seed: int
    logprobs: int | None
    prompt_logprobs: int | None
    grammar: Grammar | None  # the user's constraint
    output_type: Any = None  # of the JSON that it makes, if it makes JSON
    parser: Callable[[], OutputParser] | None = None  # makes one, for a chat
    lazy_grammar: Callable[[Any], LazyGrammar] | None  # makes one, and is given the parser
    draft: Literal["auto", "lookup"] | Tokenizer | None  # or that of a draft model or of heads
    prediction: Sequence[int] = ()
    adapters: AdapterSet | None  # in place of the context's own
    salt: str = ""  # with `private`, it decides who shares its prefixes: see `Scope`
    private: int = 0
    in_blocks: bool = False  # it reuses only whole blocks and turns
