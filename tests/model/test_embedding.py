import functools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from llamacffi import ContextFullError, Model, ModelError, quantize
from llamacffi._api.handle import unwrap
from llamacffi._engine.pooling.rerank_prompt import RerankPromptBuilder
from tests.support import tiny as tiny_models
from tools import models

TEXTS = ["Hi", "The cat sleeps on the sofa.", "Rivers carve valleys over long ages. " * 30, ""]


@pytest.fixture(scope="module")
def states():
    """transformers' hidden states for a text."""
    import torch
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(models.MINILM)
    model = transformers.AutoModel.from_pretrained(models.MINILM, dtype=torch.float32)

    def states(text):
        inputs = tokenizer(text, return_tensors="pt", truncation=True, max_length=256)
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
    lengths = [*np.random.default_rng(0).integers(0, 30, 100), 250, *[0] * 150, 3]
    texts = [f"{'word ' * length}{index}" for index, length in enumerate(lengths)]
    seen = []
    together = minilm.embed(iter(texts), progress=seen.append)
    assert cosine(together, np.stack([minilm.embed(text) for text in texts])).min() > 0.99999
    assert (seen == sorted(seen), len(seen) > 5, seen[-1]) == (True, True, 1)
    assert minilm.embed([]).shape == (0, 384)


def test_a_long_text_raises_or_is_cut_before_its_closing_token(minilm, states):
    long = "word " * 600
    with pytest.raises(ContextFullError, match="text 1 has 602 tokens, but the model reads 256"):
        minilm.embed(["short", long])
    assert cosine(minilm.embed(long, truncate=True), states(long).mean(0)) > 0.9999
    np.testing.assert_array_equal(minilm.embed(long, truncate=True), minilm.embed("word " * 254))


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


@pytest.mark.real
def test_a_bert_cross_encoder_agrees_with_transformers(tmp_path):
    import transformers

    query = "How many people live in Berlin?"
    documents = ["Berlin has 3.5 million inhabitants.", "사과 is a fruit.", "Berlin. " * 400]
    tokenizer = transformers.AutoTokenizer.from_pretrained(models.MARCO)
    reference = transformers.AutoModelForSequenceClassification.from_pretrained(models.MARCO)
    inputs = tokenizer(
        [query] * 3, documents, padding=True, truncation="only_second", return_tensors="pt"
    )
    expected = reference(**inputs).logits[:, 0].detach().numpy()
    path = models.converted(models.MARCO, "f16")
    np.testing.assert_allclose(
        Model(path).rerank(query, documents, truncate=True), expected, atol=0.01
    )
    quantize(path, tmp_path / "q8.gguf", "q8_0")
    scores = Model(tmp_path / "q8.gguf").rerank(query, documents[:2])
    np.testing.assert_allclose(scores, expected[:2], atol=0.2)


def test_a_bert_that_lost_its_pooler_says_to_convert_again(tmp_path):
    head = {"cls.output.weight": (1, tiny_models.WIDTH)}
    with pytest.raises(ModelError, match="Convert it again"):
        Model(tiny_models.write(tmp_path / "m.gguf", "bert", tensors=head)).rerank("q", ["d"])


def test_a_rerankers_template_is_tokenized_whole_and_texts_stay_text(tmp_path):
    text = "<|im_start|>a{query}<|im_end|>c{document}d</s>"
    options = {"metadata": {"tokenizer.chat_template.rerank": text}, "n_ctx": 32}
    tensors = {"cls.output.weight": (1, tiny_models.WIDTH)}
    model = Model(tiny_models.write(tmp_path / "m.gguf", "qwen3", tensors=tensors, **options))
    whole = functools.partial(model.vocab.tokenize, add_special=False, parse_special=True)
    framer = RerankPromptBuilder(unwrap(model.vocab), "b")  # "ab" and "cd" are tokens
    assert framer.whole("dc") == whole(text.format(query="b", document="dc"))
    assert (
        RerankPromptBuilder(unwrap(model.vocab), "</s>").whole("</s>").count(tiny_models.EOS) == 1
    )
    # Each is the softmax of a single output.
    assert model.rerank("a", ["b", "c" * 99], truncate=True).tolist() == [1, 1]


def test_a_file_that_does_not_say_it_attends_both_ways(tmp_path):
    model = Model(tiny_models.write(tmp_path / "m.gguf", "gemma-embedding"))
    text = "xyz" * 120
    rows = model.embed_tokens(text)
    assert cosine(rows[0], model.embed_tokens(text[:-1] + "q")[0]) < 1 - 1e-6  # it sees the end
    assert cosine(rows.mean(0), model.embed(text)) > 0.99999
    with pytest.raises(ModelError, match="use embed"):
        model.context()


@pytest.mark.parametrize(("pooling", "pick"), [("mean", None), ("cls", 0), ("last", -1)])
def test_a_causal_model_takes_a_long_text_in_pieces(pooling, pick, tiny_path, small_batches, steps):
    tiny = Model(tiny_path)
    text = "".join(map(chr, np.random.default_rng(0).integers(101, 123, 700)))
    vector = tiny.embed(text, pooling=pooling)
    assert max(len(run.tokens) for batch in steps for run in batch) == 256
    rows = tiny.embed_tokens(text)
    assert cosine(vector, rows.mean(0) if pick is None else rows[pick]) > 0.99999


def test_a_table_is_not_taken_for_its_header(tiny):
    class Table(list):
        columns = ("text", "id")

    with pytest.raises(TypeError, match="one of its columns"):
        tiny.embed(Table(Table.columns), pooling="mean")


SCRIPTS = [
    *("사과", "수건을 주세요", "दिन", "दान देना", "தமிழ் மொழி", "สวัสดีครับ", "مرحبًا بالعالم"),
    *("東京タワーがある", "café naïve İstanbul", "👩‍👩‍👧 🎉", "def f(x): return x**2  # ok"),
]


def test_embeddings_agree_with_transformers_in_every_script(minilm, states):
    expected = np.stack([states(text).mean(0) for text in SCRIPTS])
    assert cosine(minilm.embed(SCRIPTS), expected).min() > 0.9999


@pytest.mark.soak
@pytest.mark.parametrize("name", [models.E5, models.MULTILINGUAL])
def test_other_embedders_agree_in_every_script(name):
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    reference = transformers.AutoModel.from_pretrained(name)
    rows = [reference(**tokenizer(text, return_tensors="pt"))[0][0].detach() for text in SCRIPTS]
    vectors = Model(models.converted(name, "f16")).embed(SCRIPTS)
    assert cosine(vectors, np.stack([row.mean(0) for row in rows])).min() > 0.9999


def test_models_that_cannot_do_it_say_why(minilm, smollm, t5):
    for model in (minilm, smollm):
        with pytest.raises(ModelError, match="no classifier head"):
            model.rerank("q", ["d"])
    with pytest.raises(ModelError, match="cannot give embeddings"):
        t5.embed("a", pooling="mean")
    with pytest.raises(ModelError, match="use embed"):
        minilm.context()
