import functools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from llamacffi import Vocab
from llamacffi._native.tokenizer.tokenizer import Tokenizer
from tests.support import SOURCE

PARTS = ["word", " ", " ", ". ", "\n", "\n\n", "\r\n", "中文", "。", "🙂", "é", "ที่", "<s>", "1234"]


@functools.cache
def vocab_of(name):
    return Vocab(SOURCE / "models" / f"ggml-vocab-{name}.gguf")


@pytest.mark.parametrize("name", ["llama-spm", "gpt-2", "bert-bge"])
@settings(max_examples=50)
@given(st.lists(st.sampled_from(PARTS), max_size=120).map("".join), st.integers(12, 40))
def test_passages_fit_and_leave_out_only_space(name, text, max_tokens):
    rest = text
    for passage in vocab_of(name).split(text, max_tokens):
        assert len(vocab_of(name).tokenize(passage)) <= max_tokens
        assert rest.lstrip().startswith(passage)
        rest = rest.lstrip().removeprefix(passage)
    assert not rest.strip()


def test_the_largest_natural_break_is_taken():
    split, one, two = (
        vocab_of("gpt-2").split,
        "The cat sat. It was tired.",
        "Rates rose. Few cared.",
    )
    assert split(f"{one}\n\n{two}", 100) == [f"{one}\n\n{two}"]
    assert split(f"{one}\n\n{two}", 14) == [one, two]
    assert split(one, 6) == ["The cat sat.", "It was tired."]
    assert split("今天下雨。明天天晴。", 14) == ["今天下雨。", "明天天晴。"]
    assert split(" \n", 5) == []


def test_overlap_repeats_the_end_of_the_passage_before():
    assert vocab_of("gpt-2").split("a b c d e f g h", 4, overlap=2) == [
        "a b c d",
        "c d e f",
        "e f g h",
    ]


@pytest.mark.parametrize(
    ("text", "max_tokens", "overlap", "error", "cause"),
    [
        ("a", 1, 0, ValueError, "max_tokens must be from 2"),
        ("a", 8, 7, ValueError, "overlap must be from 0 to 6"),
        ("🙂", 3, 0, ValueError, "too few for '🙂'"),
        (b"a", 8, 0, TypeError, "must be a str"),
        ("\ud800", 8, 0, UnicodeEncodeError, "surrogates"),
    ],
)
def test_what_cannot_be_done_raises(text, max_tokens, overlap, error, cause):
    with pytest.raises(error, match=cause):
        vocab_of("llama-spm").split(text, max_tokens, overlap=overlap)


@pytest.mark.parametrize("unit", ["a", "中文"])
@pytest.mark.parametrize("overlap", [0, 20])
def test_the_work_on_a_text_with_no_break_is_linear(unit, overlap, monkeypatch):
    def work(length):
        lengths.clear()
        passages = vocab_of("gpt-2").split(unit * length, 64, overlap=overlap)
        assert overlap or "".join(passages) == unit * length
        return sum(lengths)

    lengths, tokenize = [], Tokenizer.tokenize
    monkeypatch.setattr(
        Tokenizer,
        "tokenize",
        lambda self, text, **options: lengths.append(len(text)) or tokenize(self, text, **options),
    )
    assert work(20_000) < 2.5 * work(10_000)
