"""Structured output: JSON schemas, regular expressions and grammars, through llguidance."""

import weakref
from typing import TYPE_CHECKING, Any

import numpy as np

from llamacffi import raw
from llamacffi._base import checks
from llamacffi._base.errors import ModelError
from llamacffi._native import interop
from llamacffi._native.interop import Floats
from llamacffi._native.tokenizer import Tokenizer
from llamacffi._sampling import schema

if TYPE_CHECKING:
    from llguidance import LLMatcher, LLTokenizer

_KEPT = 16  # compiled grammars for each vocabulary
_SPECIAL = b"\xff"  # llguidance's prefix for a token that is not text


def compile_constraint(
    vocab: Tokenizer, json_schema: object, regex: str | None, grammar: str | None
) -> "LLMatcher | None":
    """A matcher in its first state, shared between calls. A bad constraint raises here."""
    given = {"json_schema": json_schema, "regex": regex, "grammar": grammar}
    given = {name: value for name, value in given.items() if value is not None}
    if not given:
        return None
    if len(given) > 1:
        raise ValueError(f"{' and '.join(given)} cannot be combined")
    ((name, value),) = given.items()
    with vocab.resource:  # llguidance calls llama_tokenize
        if (compiler := _compilers.get(vocab)) is None:
            compiler = _compilers[vocab] = _Compiler(vocab)
        return compiler.matcher(name, _grammar(name, value))


class Constraint:
    """One generation's progress through a grammar."""

    def __init__(self, matcher: "LLMatcher", n_vocab: int) -> None:
        self._matcher = matcher.deep_copy()
        self._n_vocab = n_vocab
        self._bits = np.zeros(-(-n_vocab // 32) * 4, np.uint8)
        self._bytes = np.zeros(len(self._bits), np.intp)
        self._mask = np.zeros((len(self._bits), 8), np.float32)
        every_byte = np.arange(256, dtype=np.uint8)[:, None]
        allowed = np.unpackbits(every_byte, axis=1, bitorder="little")
        self._masks = np.where(allowed, np.float32(0), np.float32(-np.inf))

    @property
    def is_complete(self) -> bool:
        """Nothing but the end can follow."""
        return self._matcher.is_stopped()

    def mask(self) -> Floats:
        """0 for each token that may come next, and -inf for the rest."""
        self._matcher.unsafe_compute_mask_ptr(self._bits.ctypes.data, self._bits.nbytes)
        self._check()
        self._bytes[:] = self._bits
        self._masks.take(self._bytes, axis=0, out=self._mask, mode="clip")
        return self._mask.reshape(-1)[: self._n_vocab]

    def forced(self) -> list[int]:
        """The tokens that must come next."""
        tokens = self._matcher.compute_ff_tokens()
        self._check()
        # They come from the tokenizer, which can drop or change bytes.
        return tokens and tokens[: self._matcher.validate_tokens(tokens)]

    def accept(self, token: int) -> None:
        self._matcher.consume_token(token)
        self._check()

    def _check(self) -> None:
        if self._matcher.is_error():
            reason = self._matcher.get_error().strip().partition("\n")[0]
            raise ModelError(f"the constraint cannot be continued: {reason}")


class _Compiler:
    def __init__(self, vocab: Tokenizer) -> None:
        self._tokenizer = _tokenizer(vocab)
        self._matchers: dict[str, LLMatcher] = {}

    def matcher(self, name: str, grammar: str) -> "LLMatcher":
        from llguidance import LLMatcher

        if matcher := self._matchers.get(grammar):
            return matcher
        matcher = LLMatcher(self._tokenizer, grammar, log_level=0)
        # A warning means that some part of the constraint would be ignored.
        faults = [matcher.get_error()] if matcher.is_error() else matcher.get_grammar_warnings()
        if not faults:
            trial = matcher.deep_copy()
            trial.compute_bitmask()  # fails if nothing can match
            faults = [trial.get_error()] if trial.is_error() else []
        if faults:
            raise ValueError(f"{name} is invalid or unsupported: {'; '.join(faults).strip()}")
        self._matchers = dict([*self._matchers.items(), (grammar, matcher)][-_KEPT:])
        return matcher


_compilers: weakref.WeakKeyDictionary[Tokenizer, _Compiler] = weakref.WeakKeyDictionary()


def _tokenizer(vocab: Tokenizer) -> "LLTokenizer":
    from llguidance import LLTokenizer

    if not vocab.spells_any_text:
        raise ModelError("structured output needs a vocabulary that can spell any text")
    ends = [token for token in range(vocab.size) if vocab.is_eog(token)]
    if not ends:
        raise ModelError("structured output needs a vocabulary with an end-of-text token")
    pieces = [vocab.piece(token, special=True) for token in range(vocab.size)]
    for token in {*ends, *vocab.control_tokens}:
        pieces[token] = _SPECIAL + pieces[token]
    tokenizer: LLTokenizer = LLTokenizer.from_llamacpp(  # type: ignore[attr-defined]
        tokens=pieces,
        vocab_ptr=vocab.address,
        tokenize_fptr=interop.address(raw.lib.llama_tokenize),
        eos_token=ends,
        slices=None,
    )
    return tokenizer


def _grammar(name: str, value: Any) -> str:
    from llguidance import LLMatcher, grammar_from

    if name == "regex":
        return grammar_from("regex", checks.text(name, value))
    if name == "grammar":
        if not checks.text(name, value).strip():
            raise ValueError("grammar is empty")
        return grammar_from("grammar", value)
    # Fixed spacing cannot run on for ever, and lets more tokens be forced.
    return LLMatcher.grammar_from_json_schema(
        schema.as_json(value),
        defaults={"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "},
    )
