"""What `convert` keeps beyond upstream's converter, against the libraries that define it."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from llamacffi import ContextFullError, Model, ModelError, convert, quantize
from llamacffi._convert import extras
from llamacffi.server import create_app
from tests.support import SOURCE, saying
from tests.support import tiny as tiny_models
from tools import models

PROMPTS = {"query": "Find passages that answer this: ", "document": "passage: "}


def long_text():
    return (SOURCE / "CONTRIBUTING.md").read_text(encoding="utf-8")[:2600]


def copy_of(repository, folder):
    import huggingface_hub

    patterns = ["*.json", "*.txt", "model.safetensors"]
    snapshot = huggingface_hub.snapshot_download(repository, allow_patterns=patterns)
    return Path(shutil.copytree(snapshot, folder))


def edit(file, **changes):
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


@pytest.fixture(scope="module")
def prompted(tmp_path_factory):
    from sentence_transformers import SentenceTransformer

    folder = copy_of(models.MINILM, tmp_path_factory.mktemp("prompted") / "model")
    settings = folder / "config_sentence_transformers.json"
    edit(settings, prompts=PROMPTS, default_prompt_name="document")
    convert(folder, path := folder.with_suffix(".gguf"), type="f32")
    return Model(path), SentenceTransformer(str(folder), device="cpu")


@pytest.mark.real
@pytest.mark.parametrize("name", [None, "query"])
def test_prompts_and_the_length_are_sentence_transformers(name, prompted):
    model, reference = prompted
    texts = ["A cat.", "", long_text()]
    assert (model.n_ctx_train, len(model.vocab.tokenize(texts[-1])) > 512) == (256, True)
    expected = reference.encode(texts, prompt_name=name)
    found = model.embed(texts, prompt_name=name, truncate=True)
    assert (found * expected).sum(axis=1).min() > 0.9999


@pytest.mark.real
def test_passages_leave_room_for_the_prompt_within_the_length(prompted):
    model, _ = prompted
    with pytest.raises(ContextFullError, match="reads 256"):
        model.embed("word " * 254)
    passages = model.vocab.split("word " * 999, 512, prompt_name="query")
    assert len(model.vocab.tokenize(PROMPTS["query"] + passages[0])) == 256
    assert len(model.embed(passages, prompt_name="query")) == len(passages)
    with pytest.raises(ValueError, match="did you mean 'query'"):
        model.embed("a", prompt_name="queri")


def test_a_prompt_that_the_pooling_leaves_out_is_refused(tmp_path):
    (tmp_path / "1_Pooling").mkdir()
    for name, content in {
        "modules.json": [],
        "1_Pooling/config.json": {"include_prompt": False},
        "config_sentence_transformers.json": {"prompts": PROMPTS},
    }.items():
        (tmp_path / name).write_text(json.dumps(content))
    with pytest.raises(ModelError, match="include_prompt"):
        extras.metadata(tmp_path)


def test_a_model_can_ask_for_lower_case(tmp_path):
    metadata = {"llamacffi.do_lower_case": True}
    model = Model(tiny_models.write(tmp_path / "m", pooling="MEAN", metadata=metadata))
    np.testing.assert_array_equal(model.embed("ABC"), model.embed("abc"))


@pytest.mark.real
def test_each_listed_end_token_ends_a_generation(tmp_path):
    folder = copy_of(models.SMOLLM, tmp_path / "model")
    edit(folder / "generation_config.json", eos_token_id=[2, 8, 9, 500])
    convert(folder, tmp_path / "whole.gguf", type="f16")
    quantize(tmp_path / "whole.gguf", tmp_path / "small.gguf", "q8_0")
    with Model(tmp_path / "small.gguf") as model:
        context = model.context(n_ctx=256)
        for token in (2, 8, 9, 500):
            sampler = saying(model.vocab, [1000, token, 1001], end=False)
            result = context.generate("a", max_tokens=3, sampler=sampler).result()
            assert (result.tokens, result.finish_reason) == ([1000], "end")
        assert context.generate("a", regex="(a|b) c").result().finish_reason == "end"


def classifier(path, labels):
    metadata = {"qwen3.classifier.output_labels": labels}
    head = {"cls.output.weight": (len(labels), tiny_models.WIDTH)}
    return Model(tiny_models.write(path, "qwen3", pooling="RANK", metadata=metadata, tensors=head))


def test_a_yes_or_no_reranker_gives_the_chance_of_yes(tmp_path):
    first = classifier(tmp_path / "a", ["yes", "no"]).rerank("a", ["b", "cd"])
    second = classifier(tmp_path / "b", ["no", "yes"]).rerank("a", ["b", "cd"])
    np.testing.assert_allclose(first + second, 1, atol=1e-5)


def test_another_classifier_neither_reranks_nor_is_served(tmp_path):
    model = classifier(tmp_path / "m", ["negative", "positive"])
    for use in (lambda: model.rerank("a", ["b"]), lambda: create_app(model)):
        with pytest.raises(ModelError, match=r"2 labels \(negative, positive\)"):
            use()


@pytest.mark.real
@pytest.mark.soak
def test_a_real_classifier_does_not_rerank():
    with pytest.raises(ModelError, match="contradiction, entailment, neutral"):
        Model(models.converted(models.NLI, "f16")).rerank("a", ["b"])
