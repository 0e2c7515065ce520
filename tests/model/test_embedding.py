from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from llamacffi import ContextFullError, Model, ModelError
from tests.support import tiny as tiny_models
from tools import models

TEXTS = ["Hi", "The cat sleeps on the sofa.", "Rivers carve valleys over long ages. " * 40, ""]


@pytest.fixture(scope="module")
def states():
    """transformers' hidden states for a text."""
    import torch
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(models.MINILM)
    model = transformers.AutoModel.from_pretrained(models.MINILM, dtype=torch.float32)

    def states(text):
        inputs = tokenizer(text, return_tensors="pt", truncation=True, max_length=512)
        return model(**inputs).last_hidden_state[0].detach().numpy()

    return states


def cosine(a, b):
    return np.sum(a * b, axis=-1) / np.linalg.norm(a, axis=-1) / np.linalg.norm(b, axis=-1)


def test_embeddings_agree_with_transformers(minilm, states):
    vectors = minilm.embed(TEXTS)
    assert (vectors.shape, vectors.dtype, vectors.flags.owndata) == ((4, 384), np.float32, True)
    assert cosine(vectors, np.stack([states(text).mean(0) for text in TEXTS])).min() > 0.9999
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)


@pytest.mark.parametrize(
    ("pooling", "pick"),
    [("mean", lambda s: s.mean(0)), ("cls", lambda s: s[0]), ("last", lambda s: s[-1])],
)
def test_each_pooling_without_normalising(pooling, pick, minilm, states):
    vector = minilm.embed(TEXTS[1], pooling=pooling, normalize=False)
    np.testing.assert_allclose(vector, pick(states(TEXTS[1])), atol=0.02)


def test_per_token_embeddings(minilm, states):
    assert cosine(minilm.embed_tokens(TEXTS[2]), states(TEXTS[2])).min() > 0.9999


def test_batches_equal_one_by_one_in_input_order(minilm):
    lengths = [*np.random.default_rng(0).integers(0, 30, 100), 400, *[0] * 150, 3]
    texts = [f"{'word ' * length}{index}" for index, length in enumerate(lengths)]
    seen = []
    together = minilm.embed(iter(texts), progress=seen.append)
    assert cosine(together, np.stack([minilm.embed(text) for text in texts])).min() > 0.99999
    assert (seen == sorted(seen), len(seen) > 5, seen[-1]) == (True, True, 1)
    assert minilm.embed([]).shape == (0, 384)


def test_a_long_text_raises_or_is_cut_before_its_closing_token(minilm, states):
    long = "word " * 600
    with pytest.raises(ContextFullError, match="text 1 has 602 tokens, but the model reads 512"):
        minilm.embed(["short", long])
    assert cosine(minilm.embed(long, truncate=True), states(long).mean(0)) > 0.9999
    np.testing.assert_array_equal(minilm.embed(long, truncate=True), minilm.embed("word " * 510))


def test_progress_cancels_by_raising_and_the_model_goes_on(minilm):
    with pytest.raises(ZeroDivisionError):
        minilm.embed(["word " * 200] * 9, progress=lambda _: 1 / 0)
    assert minilm.embed("again").shape == (384,)


def test_threads_with_different_settings_do_not_cross(minilm):
    jobs = [(text, pooling) for text in TEXTS[:3] for pooling in ("mean", "cls")] * 4

    def embed(job):
        return minilm.embed(job[0], pooling=job[1], n_threads=1)

    with ThreadPoolExecutor(6) as pool:
        np.testing.assert_allclose(list(pool.map(embed, jobs)), list(map(embed, jobs)), atol=1e-4)


def test_a_causal_model_needs_a_pooling_and_pools_a_long_text_whole(smollm, hf_smollm):
    import torch

    text = "Rivers carve valleys over long ages, and 12 more. " * 50
    with pytest.raises(ModelError, match='pooling="mean"'):
        smollm.embed(text)
    tokens = smollm.vocab.tokenize(text)
    assert len(tokens) > 512
    expected = hf_smollm.model(torch.tensor([tokens])).last_hidden_state[0].detach().numpy()
    assert cosine(smollm.embed(["a", text], pooling="mean")[1], expected.mean(0)) > 0.9999
    assert cosine(smollm.embed_tokens(text), expected).min() > 0.999


@pytest.mark.parametrize("architecture", ["mamba", "lfm2", "gemma2"])
def test_other_memories_embed_in_batches_too(architecture, tmp_path):
    model = Model(tiny_models.write(tmp_path / "m.gguf", architecture))
    texts = ["a", "bcd" * 20, "ef"]
    expected = [model.embed_tokens(text).mean(0) for text in texts]
    assert cosine(model.embed(texts, pooling="mean"), np.stack(expected)).min() > 0.9999


def test_reranking_agrees_with_transformers(roberta):
    import transformers

    query = "A man is eating food."
    documents = ["A man eats a meal.", "The girl plays a violin.", "Food. " * 400, ""]
    tokenizer = transformers.AutoTokenizer.from_pretrained(models.ROBERTA)
    reference = transformers.AutoModelForSequenceClassification.from_pretrained(models.ROBERTA)
    inputs = tokenizer(
        [query] * 4, documents, padding=True, truncation="only_second", return_tensors="pt"
    )
    with pytest.raises(ContextFullError, match="document 2 with the query"):
        roberta.rerank(query, documents)
    scores = roberta.rerank(query, documents, truncate=True)
    assert (scores.shape, scores.dtype) == ((4,), np.float32)
    np.testing.assert_allclose(scores, reference(**inputs).logits[:, 0].detach().numpy(), atol=0.01)


def test_a_reranker_with_a_template_reads_the_pair_through_it(tmp_path):
    template = {"tokenizer.chat_template.rerank": "<|im_start|>{query}<|im_end|>{document}</s>"}
    tensors = {"cls.output.weight": (1, tiny_models.WIDTH)}
    norms = {f"blk.{n}.attn_{x}_norm.weight": (32,) for n in range(2) for x in "qk"}
    model = Model(
        tiny_models.write(tmp_path / "m.gguf", "qwen3", metadata=template, tensors=tensors | norms)
    )
    head, tail = model._embedder._frame("a<s>")
    query = model.vocab.tokenize("a<s>", add_special=False)
    assert (head, tail) == ([tiny_models.IM_START, *query, tiny_models.IM_END], [tiny_models.EOS])
    assert model.rerank("a", ["b", "c"]).tolist() == [1, 1]  # the softmax of a single output


def test_models_that_cannot_do_it_say_why(minilm, smollm, t5):
    for model in (minilm, smollm):
        with pytest.raises(ModelError, match="no classifier head"):
            model.rerank("q", ["d"])
    with pytest.raises(ModelError, match="would score this reranker wrongly"):
        Model(models.converted(models.MARCO, "f32")).rerank("q", ["d"])
    with pytest.raises(ModelError, match="cannot give embeddings"):
        t5.embed("a", pooling="mean")
    with pytest.raises(ModelError, match="use embed"):
        minilm.context()
