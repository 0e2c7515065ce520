"""Structured output: JSON schemas, regular expressions and grammars, through llguidance."""

import json
import re
import weakref
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

import numpy as np

from llamacffi import _interop as interop
from llamacffi import raw
from llamacffi._grammar import bounds
from llamacffi._grammar.json_schema import prepare, rules
from llamacffi._interop import Floats
from llamacffi._native.tokenizer.tokenizer import Tokenizer
from llamacffi._utils import checks, limits
from llamacffi._utils.errors import ModelError

if TYPE_CHECKING:
    from llguidance import LLMatcher, LLTokenizer

_KEPT = 16  # compiled grammars for each vocabulary
_EFFORT = {  # that llguidance may spend on one mask
    "step_max_items": 20_000_000,  # GBNF that must be read letter by letter needs many
    "max_items_in_row": 10 * limits.PROPERTIES,  # any of an object's properties may come next
    "step_lexer_fuel": 10_000_000,  # a string may have both a pattern and a length
}
_LONGEST_ERROR = 2000  # characters; llguidance quotes the grammar
# llguidance allows the tokens that match such a "slice" at one stroke inside a JSON string. Its
# four default slices take twice as long to build as this one.
_STRING_TOKENS = r'[^"\\\x00-\x1F\x7F]{1,30}'
_SPECIAL = b"\xff"  # llguidance's prefix for a token that is not text
# The mask of eight tokens, for each byte of llguidance's bits.
_MASKS = np.where(np.arange(256)[:, None] >> np.arange(8) & 1, np.float32(0), np.float32(-np.inf))


class Grammar(NamedTuple):
    """A compiled grammar, which generations share."""

    matcher: "LLMatcher"  # in its first state
    tokenizer: "LLTokenizer"
    empty_tokens: frozenset[int]  # which add no text, so that no mask allows them


class Constraints(TypedDict, total=False):
    json_schema: Any  # a dict, or any type that pydantic can describe
    regex: str | None
    grammar: str | None


CONSTRAINT_NAMES = tuple(Constraints.__annotations__)


def compile_constraint(
    vocab: Tokenizer, json_schema: object, regex: str | None, grammar: str | None
) -> Grammar | None:
    """A bad constraint raises here."""
    given = {"json_schema": json_schema, "regex": regex, "grammar": grammar}
    given = {name: value for name, value in given.items() if value is not None}
    if not given:
        return None
    if len(given) > 1:
        raise checks.at(next(iter(given)), ValueError(f"{' and '.join(given)} cannot be combined"))
    ((name, value),) = given.items()
    vocab.resource.check()
    with checks.argument(name):
        return _constraint(name, value, vocab)


def _constraint(name: str, value: object, vocab: Tokenizer) -> Grammar:
    text = _grammar(name, value, vocab)
    try:
        return _compiled(vocab, text)
    except ValueError as error:
        place = prepare.culprit(value, str(error)) if name == "json_schema" else None
        where = f" at {place}" if place else ""
        raise ValueError(f"{name} is invalid or unsupported{where}: {error}") from None


def compile_lark(vocab: Tokenizer, source: str) -> Grammar:
    """For a grammar of our own."""
    from llguidance import grammar_from

    return _compiled(vocab, grammar_from("lark", source))


def _compiled(vocab: Tokenizer, grammar: str) -> Grammar:
    compiler = _compilers.get(vocab)
    if compiler is None:
        compiler = _compilers[vocab] = bounds.on_large_stack(lambda: _Compiler(vocab))
    return Grammar(compiler.matcher(grammar), compiler.tokenizer, compiler.empty_tokens)


class Constraint:
    """One generation's progress through a grammar, and the simplest `LazyGrammar`."""

    def __init__(self, grammar: Grammar) -> None:
        self._matcher = grammar.matcher.deep_copy()
        self._tokenizer = grammar.tokenizer
        self._empty_tokens = grammar.empty_tokens

    @property
    def is_complete(self) -> bool:
        return self._matcher.is_stopped()

    @property
    def may_end(self) -> bool:
        return self._matcher.is_accepting()

    def mask(self) -> Floats:
        bits = np.frombuffer(self._matcher.compute_bitmask(), np.uint8)
        self._check()
        mask: Floats = _MASKS.take(bits, axis=0, mode="clip").reshape(-1)
        return mask[: self._tokenizer.vocab_size]

    def filter(self) -> Callable[[list[int]], Iterable[object]]:
        return self._allows

    def _allows(self, tokens: list[int]) -> Iterable[object]:
        verdicts = map(self._matcher.validate_tokens, zip(tokens))  # type: ignore[arg-type]
        if self._empty_tokens.isdisjoint(tokens):
            return verdicts
        pairs = zip(tokens, verdicts, strict=True)
        return (is_valid and token not in self._empty_tokens for token, is_valid in pairs)

    def forced(self) -> list[int]:
        tokens = self._matcher.compute_ff_tokens()
        self._check()
        return tokens and (tokens[: self._matcher.validate_tokens(tokens)] or self.detour())

    def detour(self) -> list[int]:
        """The tokens of a forced character that the tokenizer would change, if one is next.

        SentencePiece reads U+2581 as a space, and llguidance would allow nothing but that.
        """
        matcher = self._matcher
        first = matcher.compute_ff_tokens()[:1]
        if first and not matcher.validate_tokens(first):
            forced = matcher.compute_ff_bytes()
            end_token = re.match(_SPECIAL + rb"\[(\d+)]", forced)
            if end_token:  # which it would spell out
                return [int(end_token[1])]
            character = forced.decode(errors="ignore")[:1]
            return self._tokenizer.greedy_tokenize(character)
        return []

    def accept(self, token: int) -> bool:
        self._matcher.consume_token(token)
        self._check()
        return True

    def takes(self, token: int) -> bool:
        """Accept `token` if it can come next."""
        return not self.is_complete and self._matcher.try_consume_tokens([token]) == 1

    def skip(self, pieces: Iterable[str | int]) -> bool:
        """Accept tokens and texts that are written already, if they can come next."""
        spell = self._tokenizer.greedy_tokenize
        return all(self.takes(t) for p in pieces for t in ([p] if isinstance(p, int) else spell(p)))

    def _check(self) -> None:
        if self._matcher.is_error():
            reason = self._matcher.get_error().strip().partition("\n")[0]
            raise ModelError(f"the constraint cannot be continued: {reason}")


class _Compiler:
    def __init__(self, vocab: Tokenizer) -> None:
        self._resource = vocab.resource  # in use while llguidance may call llama_tokenize
        with vocab.resource:
            pieces = vocab.pieces()
            self.tokenizer = _tokenizer(vocab, pieces)
        self.empty_tokens = frozenset(token for token, piece in enumerate(pieces) if not piece)
        self._matchers: dict[str, LLMatcher] = {}

    def matcher(self, grammar: str) -> "LLMatcher":
        matcher = self._matchers.get(grammar)
        if not matcher:
            matcher = bounds.on_large_stack(lambda: self._compile(grammar))
            self._matchers = dict([*self._matchers.items(), (grammar, matcher)][-_KEPT:])
        return matcher

    def _compile(self, grammar: str) -> "LLMatcher":
        from llguidance import LLMatcher, LLParserLimits

        with self._resource:
            effort = LLParserLimits(**_EFFORT)  # type: ignore[arg-type]
            matcher = LLMatcher(self.tokenizer, grammar, log_level=0, limits=effort)
            # A warning means that some part of the constraint would be ignored.
            faults = [matcher.get_error()] if matcher.is_error() else matcher.get_grammar_warnings()
            if not faults:
                trial = matcher.deep_copy()
                trial.compute_bitmask()  # fails if nothing can match
                faults = [trial.get_error()] if trial.is_error() else []
        if faults:
            raise ValueError("; ".join(faults).strip()[:_LONGEST_ERROR])
        return matcher


_compilers: weakref.WeakKeyDictionary[Tokenizer, _Compiler] = weakref.WeakKeyDictionary()


def _tokenizer(vocab: Tokenizer, pieces: list[bytes]) -> "LLTokenizer":
    from llguidance import LLTokenizer

    if not vocab.spells_any_text:
        raise ModelError("structured output needs a vocabulary that can spell any text")
    ends = vocab.end_tokens()
    if not ends:
        raise ModelError("structured output needs a vocabulary with an end-of-text token")
    for token in {*ends, *vocab.control_tokens}:
        pieces[token] = _SPECIAL + pieces[token]
    tokenizer: LLTokenizer = LLTokenizer.from_llamacpp(  # type: ignore[attr-defined]
        tokens=pieces,
        vocab_ptr=vocab.address,
        tokenize_fptr=interop.address(raw.lib.llama_tokenize),
        eos_token=ends,
        slices=[_STRING_TOKENS],
    )
    return tokenizer


def _as_lark(text: str, vocab: Tokenizer) -> str:
    from llamacffi._grammar.gbnf import to_lark

    def token_named(name: str) -> int | None:
        tokens = vocab.tokenize(name, add_special=False, parse_special=True)
        return tokens[0] if len(tokens) == 1 else None

    try:
        limits.check("it", len(text), limits.CONSTRAINT, "characters")
        text = text if to_lark.is_lark(text) else to_lark.from_gbnf(text, token_named)
        bounds.check_lark(text)
        return text
    except ValueError as error:
        raise ValueError(f"grammar is invalid: {error}") from None


def _grammar(name: str, value: Any, vocab: Tokenizer) -> str:
    from llguidance import grammar_from

    if name == "regex":
        bounds.check_regex(name, checks.text(name, value))
        return grammar_from("regex", value)
    if name == "grammar":
        if not checks.text(name, value).strip():
            raise ValueError("grammar is empty")
        return grammar_from("lark", _as_lark(value, vocab))
    return rules.grammar_of(json.dumps(prepare.prepared(value)))
