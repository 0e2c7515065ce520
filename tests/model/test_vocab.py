import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from llamacffi import Vocab
from tests.support import SOURCE, output_of

FOLDER = SOURCE / "models"
NAMES = sorted(file.name[len("ggml-vocab-") : -len(".gguf.inp")] for file in FOLDER.glob("*.inp"))


def path_of(name):
    return FOLDER / f"ggml-vocab-{name}.gguf"


def test_upstream_ships_its_vocabularies():
    assert len(NAMES) >= 15


@pytest.mark.everywhere
@pytest.mark.parametrize("name", NAMES)
def test_ids_equal_upstreams_and_text_comes_back(name):
    separator, cases = (
        "\n__ggml_vocab_test__\n",
        path_of(name).with_suffix(".gguf.inp").read_bytes(),
    )
    texts = cases.decode().removesuffix(separator).split(separator)
    lines = path_of(name).with_suffix(".gguf.out").read_text("utf-8").splitlines()
    with Vocab(path_of(name)) as vocab:
        for text, line in zip(texts, lines, strict=True):
            assert vocab.tokenize(text, add_special=False) == list(map(int, line.split()))
            if name != "bert-bge":  # which drops case and spacing
                assert vocab.detokenize(vocab.tokenize(text)) == text


@pytest.mark.everywhere
@pytest.mark.parametrize("name", ["deepseek-llm", "deepseek-coder", "falcon", "llama-spm"])
def test_long_runs_are_neither_fatal_nor_lost(name):
    code = """
        import sys, threading, llamacffi
        vocab = llamacffi.Vocab(sys.argv[1])
        def check():
            for text in [character * n for character in "a 7=中" for n in (990, 60_000)]:
                print(vocab.detokenize(vocab.tokenize(text)) == text)
        threading.stack_size(512 * 1024)
        threading.Thread(target=check).start()
    """
    assert output_of(code, path_of(name)).split() == ["True"] * 10


@pytest.mark.everywhere
def test_a_large_text_tokenizes_but_a_run_beyond_the_limit_raises():
    vocab = Vocab(path_of("gpt-2"))
    assert len(vocab.tokenize(" word" * 250_000)) == 250_000
    limit = 250_000 if sys.platform == "win32" else 1_000_000
    text = "a" * limit
    assert vocab.detokenize(vocab.tokenize(text)) == text
    with pytest.raises(ValueError, match=f"unbroken run in the text has {limit + 1:,} bytes"):
        vocab.tokenize(text + "a")


def test_the_longest_token_is_whole(smollm, hf_tokenizer):
    longest = max(range(len(smollm.vocab)), key=lambda token: len(smollm.vocab.piece(token)))
    assert len(smollm.vocab.piece(longest)) > 64
    assert smollm.vocab.detokenize([longest]) == hf_tokenizer.decode([longest])


@given(st.text(st.characters(codec="utf-8", exclude_characters="▁")))
def test_any_text_round_trips(tiny, text):
    assert tiny.vocab.detokenize(tiny.vocab.tokenize(text)) == text


def test_special_tokens(smollm, tiny, minilm):
    vocab = smollm.vocab
    assert vocab.tokenize("<|im_end|>", parse_special=True) == [vocab.eos]
    assert vocab.eos not in vocab.tokenize("<|im_end|>")
    assert (vocab.detokenize([vocab.eos]), vocab.detokenize([vocab.eos], special=True)) == (
        "",
        "<|im_end|>",
    )
    assert (vocab.is_eog(vocab.eos), vocab.is_eog(100), vocab.sep) == (True, False, None)
    assert tiny.vocab.tokenize("") == [tiny.vocab.bos]
    assert minilm.vocab.detokenize(minilm.vocab.tokenize("Hello world")) == "hello world"


def test_a_piece_keeps_the_space_that_a_whole_text_drops(tiny):
    tokens = tiny.vocab.tokenize("a", add_special=False)
    assert b"".join(map(tiny.vocab.piece, tokens)) == b" a"
    assert tiny.vocab.detokenize(np.array(tokens)) == "a"


def test_threads_share_a_vocabulary(smollm):
    texts = [f"text number {n} " * n for n in range(200)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(smollm.vocab.tokenize, texts)) == list(
            map(smollm.vocab.tokenize, texts)
        )
