"""A long text is tokenized in segments, and gives llama.cpp's tokens for the whole."""

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from llamacffi import Vocab
from llamacffi._api.handle import unwrap
from llamacffi._native.tokenizer import segments
from tests.support import SOURCE

BITS = ["the", " cat", " ", "  ", "\n", "\r\n", "12", "'s", ".", "=", "a", "é", "中文", "😀", "\t"]
BITS += ["<s>", "</s>", "<|end|>", "<|endoftext|>", "<bos>", "\u0301", "\u2581", " x" * 9]
TEXTS = st.lists(
    st.builds(str.__mul__, st.sampled_from(BITS), st.sampled_from([1, 1, 1, 1, 2, 3, 40, 301])),
    min_size=40,
    max_size=150,
).map("".join)


def compare(vocab, count):
    @settings(max_examples=count, phases=[Phase.generate])
    @given(TEXTS, st.booleans(), st.booleans())
    def check(text, add_special, parse_special):
        whole = unwrap(vocab)._tokenize(text.encode(), add_special, parse_special)
        assert vocab.tokenize(text, add_special=add_special, parse_special=parse_special) == whole

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(segments, "LENGTH", 200)
        check()


@pytest.mark.parametrize(
    "name",
    [
        *(pytest.param(name, marks=pytest.mark.slow) for name in ("phi-3", "gpt-2")),
        *(
            pytest.param(name, marks=pytest.mark.soak)
            for name in ("llama-spm", "llama-bpe", "qwen35", "gemma-4", "deepseek-llm", "falcon")
        ),
    ],
)
def test_real_vocabularies(name):
    with Vocab(SOURCE / "models" / f"ggml-vocab-{name}.gguf") as vocab:
        compare(vocab, 60)


def test_a_unigram_vocabulary(t5):
    compare(t5.vocab, 60)


def test_no_call_gets_much_of_a_run_of_emoji_or_markers(tiny, monkeypatch):
    tokenizer, sizes = unwrap(tiny.vocab), []
    native = tokenizer._tokenize
    monkeypatch.setattr(
        tokenizer, "_tokenize", lambda data, *rest: sizes.append(len(data)) or native(data, *rest)
    )
    assert len(tiny.vocab.tokenize("😀" * 30_000, add_special=False)) == 120_001
    assert len(tiny.vocab.tokenize("</s>" * 20_000, parse_special=True)) == 20_001
    assert max(sizes) < 8 * segments.LENGTH
