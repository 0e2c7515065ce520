"""Vectors for each token of many texts, token ids as input, and room for a prompt."""

import numpy as np
import pytest

from llamacffi import ContextFullError, Model
from tests.support import tiny as tiny_models
from tools import models

TEXTS = ["Berlin is a city. It is the capital of Germany.", "Short.", "Él 中文 too"]


@pytest.fixture(scope="module")
def embedder(tmp_path_factory):
    path = tmp_path_factory.mktemp("late") / "embedder.gguf"
    with Model(tiny_models.write(path, pooling="MEAN", n_ctx=128)) as model:
        yield model


def test_many_texts_and_ids_give_what_one_text_does(embedder):
    ids = list(map(embedder.vocab.tokenize, TEXTS))
    alone = [embedder.embed_tokens(text) for text in TEXTS]
    for together in (embedder.embed_tokens(TEXTS), embedder.embed_tokens(ids)):
        assert all(np.allclose(*pair, atol=2e-3) for pair in zip(alone, together, strict=True))
    assert np.array_equal(embedder.embed_tokens(np.array(ids[0])), alone[0])
    assert np.array_equal(embedder.embed(ids), embedder.embed(TEXTS))
    assert np.array_equal(embedder.embed(ids[0]), embedder.embed(TEXTS[0]))
    assert embedder.embed_tokens([]) == []


def test_bad_ids(embedder):
    with pytest.raises(ValueError, match="a token id") as caught:
        embedder.embed([[1], [10**6]])
    assert caught.value.index == 1
    with pytest.raises(ContextFullError):
        embedder.embed_tokens([1] * 129)
    with pytest.raises(ValueError, match="cannot be put before token ids"):
        embedder.embed([[1]], prompt="passage: ")


def test_offsets_of_bytes(embedder):
    assert embedder.vocab.offsets("aü b") == [
        (0, 0),
        (0, 0),
        (0, 1),
        (1, 2),
        (1, 2),
        (2, 3),
        (3, 4),
    ]
    assert embedder.vocab.offsets("", add_special=False) == []


def test_passages_leave_room_for_a_prompt(embedder):
    text = "ab " * 300
    with pytest.raises(ContextFullError):
        embedder.embed(embedder.vocab.split(text, 128), prompt="passage: ")
    passages = embedder.vocab.split(text, 128, prompt="passage: ")
    expected = embedder.embed([f"passage: {passage}" for passage in passages])
    assert np.array_equal(embedder.embed(passages, prompt="passage: "), expected)


def test_late_chunking_agrees_with_transformers(minilm):
    import torch
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(models.MINILM)
    encoded = tokenizer(TEXTS[0], return_tensors="pt")
    with torch.no_grad():
        states = transformers.AutoModel.from_pretrained(models.MINILM)(**encoded)[0][0].numpy()
    start = TEXTS[0].index("It")
    expected = states[encoded.char_to_token(start) : -1].mean(0)
    chosen = [begin >= start for begin, _ in minilm.vocab.offsets(TEXTS[0])]
    found = minilm.embed_tokens(TEXTS)[0][chosen].mean(0)
    assert found @ expected / np.linalg.norm(found) / np.linalg.norm(expected) > 0.9999
