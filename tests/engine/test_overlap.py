"""The order of work on a GPU, where the last step is published while this one runs.

Here the CPU takes that order. `test_rpc.py` and the tests on Vulkan have a real device.
"""

import asyncio

import numpy as np
import pytest

from llamacffi import ContextFullError, Model, Sampler
from llamacffi._native.model import NativeModel
from tests.support import letters
from tests.support import tiny as tiny_models


@pytest.fixture
def as_on_a_gpu(monkeypatch):
    return lambda: monkeypatch.setattr(NativeModel, "is_on_gpu", True)


def test_results_are_those_of_the_plain_order(tiny, as_on_a_gpu):
    def results():
        with tiny.context(n_threads=1, n_seq_max=1, cache_bytes=0) as context:
            options = {"max_tokens": 40, "sampler": Sampler(seed=1), "draft": None}
            text = context.generate("a", **options).result().text
            variants = [{"stop": text[9:11]}, {"regex": "[a-f]{9}xyz[0-9]"}, {"logprobs": 2}]
            ends = [context.generate("a", **options, **own).result() for own in variants]
        assert ends[0].finish_reason == "stop"
        return [(end.text, end.tokens, end.finish_reason, end.logprobs) for end in ends]

    expected = results()
    as_on_a_gpu()
    assert results() == expected


def test_every_reader_gets_every_token(tiny, as_on_a_gpu):
    as_on_a_gpu()

    async def read(generation):
        return "".join([piece async for piece in generation]), generation.result().text

    async def main(context):
        jobs = [context.generate(letters(5, n), max_tokens=20 + n) for n in range(40)]
        return await asyncio.gather(*map(read, jobs))

    with tiny.context(n_ctx=4096, n_threads=1) as context:
        assert context.n_seq_max == 64
        for streamed, whole in asyncio.run(main(context)):
            assert streamed == whole


def test_embedding_in_parts_gives_the_same_and_names_a_bad_text(tmp_path, as_on_a_gpu):
    path, texts = tiny_models.write(tmp_path / "m.gguf"), [f"text {n}" for n in range(200)]
    expected = Model(path).embed(texts, pooling="mean")
    as_on_a_gpu()
    model, fractions = Model(path), []
    vectors = model.embed(texts, pooling="mean", progress=fractions.append)
    np.testing.assert_allclose(vectors, expected, atol=5e-3)
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1
    with pytest.raises(ContextFullError, match="text 200 "):
        model.embed([*texts, "é" * 9000], pooling="mean")
