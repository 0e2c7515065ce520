"""Filling in the middle, through the library and as editors ask for it."""

import numpy as np
import pytest

from llamacffi import Model, ModelError, Sampler
from llamacffi._engine.engine import Engine
from llamacffi.server import create_app
from tests.chat.support import dictating
from tests.server.support import running
from tests.support import tiny as tiny_models

MARKERS = ("<|fim_prefix|>", "<|fim_suffix|>", "<|fim_middle|>", "<|repo_name|>", "<|file_sep|>")
# What llama.vim sends with each request.
VIM = {
    "id_slot": 0,
    "n_predict": 64,
    "stop": [],
    "top_k": 40,
    "top_p": 0.9,
    "samplers": ["top_k", "top_p", "infill"],
    "stream": False,
    "cache_prompt": True,
    "t_max_prompt_ms": 500,
    "t_max_predict_ms": 100_000,
    "response_fields": ["content", "timings/prompt_n", "timings/predicted_ms", "truncated"],
}
GAP = {"input_prefix": "a\n", "prompt": "b", "input_suffix": "c"}


@pytest.fixture(scope="module")
def coder(tmp_path_factory):
    path = tiny_models.write(
        tmp_path_factory.mktemp("coder") / "coder.gguf",
        markers=dict.fromkeys(MARKERS, True),
        metadata={"tokenizer.ggml.add_space_prefix": False},
    )
    with Model(path) as model:
        yield model


@pytest.fixture(scope="module")
def editor(coder):
    with running(create_app(coder.context(n_ctx=256, n_threads=1))) as server:
        yield server


@pytest.fixture
def prompts(coder, monkeypatch):
    seen, generate = [], Engine.generate

    def record(self, prompt, *rest):
        seen.append(coder.vocab.detokenize(prompt.tokens, special=True))
        return generate(self, prompt, *rest)

    monkeypatch.setattr(Engine, "generate", record)
    return seen


def writes(text, coder, monkeypatch):
    def sampler(processors=(), **_):
        own = dictating(coder, text).processors
        return Sampler(temperature=0, processors=[*own, *processors])

    monkeypatch.setattr(coder, "sampler", sampler)


def test_each_way_in_makes_the_same_prompt(coder, editor, prompts):
    coder.context(n_ctx=256).generate("a\nb", suffix="c", max_tokens=1).result()
    editor.post("/v1/completions", prompt="a\nb", suffix="c")
    answer = editor.post("/infill", **VIM, **GAP)
    assert prompts == ["<s><|fim_prefix|>a\nb<|fim_suffix|>c<|fim_middle|>"] * 3
    assert list(answer) == VIM["response_fields"]


def test_code_that_spells_a_marker_stays_text(coder):
    tokens = coder.infill_tokens(MARKERS[2], MARKERS[2], [(MARKERS[2], MARKERS[2])])
    assert tokens.count(tokens[-1]) == 1


def test_other_files_come_first_and_the_oldest_make_room(editor, prompts):
    files = [{"filename": f"{name}.py", "text": name * 60} for name in "xyz"]
    editor.post("/infill", **GAP, input_extra=files[1:], n_predict=0, samplers=[])
    editor.post("/infill", **GAP, input_extra=files, n_predict=64)
    shown = "".join(f"<|file_sep|>{file['filename']}\n{file['text']}" for file in files[1:])
    start = f"<s><|repo_name|>myproject\n{shown}<|file_sep|>filename\n<|fim_prefix|>"
    assert [prompt[: len(start)] for prompt in prompts] == [start] * 2


@pytest.mark.parametrize(
    ("limit", "expected"),
    [({"n_indent": 2}, "a\n   b\n "), ({"t_max_predict_ms": 1}, "a" * 30 + "\n")],
)
def test_an_editors_limits(limit, expected, coder, editor, monkeypatch):
    writes(expected + "c\n   d" * 10, coder, monkeypatch)
    answer = editor.post("/infill", **GAP, **limit)
    assert (answer["content"], answer["stop_type"]) == (expected, "limit")
    assert answer["tokens_predicted"] <= len(expected) + 1
    frames = editor.stream("/completion", prompt="a", **limit)
    assert "".join(frame["content"] for frame in frames) == expected
    assert [frame["stop"] for frame in frames[-2:]] == [False, True]


def test_a_model_without_the_tokens(tiny, server):
    with pytest.raises(ModelError, match="cannot fill in the middle"):
        tiny.context(n_ctx=256).generate("a", suffix="b")
    response = server.http.post("/infill", json=GAP)
    assert (response.status_code, "cannot fill in the middle" in response.text) == (400, True)


def test_the_infill_sampler_ends_where_the_model_is_unsure(coder):
    vocab, letters = coder.vocab, coder.vocab.tokenize("vwxyzVW", add_special=False)
    logits = np.full(len(vocab), -30, np.float32)
    logits[letters] = 0
    sample = Sampler(infill=True).start(vocab)
    assert vocab.is_eog(sample(logits))
    logits[letters[0]] = 1.5
    assert {sample(logits) for _ in range(20)} == {letters[0]}
    with pytest.raises(ValueError, match="top_k"):
        Sampler(infill=True, top_k=0)
    with pytest.raises(ValueError, match="allows no constraint"):
        coder.context(n_ctx=256).generate("a", regex="a", sampler=Sampler(infill=True))
