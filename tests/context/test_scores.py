"""`score_choices` and `prompt_logprobs`, against `score` and against transformers."""

import numpy as np
import pydantic
import pytest

from llamacffi import ContextFullError, ModelError
from tests.support import GREEDY, evaluated, letters

CHOICES = [letters(n, n) for n in (1, 2, 7, 70, 3, 1)]


@pytest.mark.parametrize("length", [2, 10, 300])
def test_choices_share_one_evaluation_of_the_prompt(each_memory, length, steps):
    prompt = letters(length)
    with each_memory.context(n_threads=1, n_seq_max=3) as context:
        scores = context.score_choices(prompt, CHOICES)
        # Each choice evaluates the prompt's last token in place of its own last.
        is_kept = length > 8 or each_memory.metadata["general.architecture"] == "llama"
        assert evaluated(steps) == length - 1 + sum(map(len, CHOICES)) or not is_kept
        expected = [context.score(prompt + choice)[length - 1 :].sum() for choice in CHOICES]
    assert (scores.dtype, scores.shape) == (np.float32, (6,))
    np.testing.assert_allclose(scores, expected, rtol=2e-3, atol=0.02)


def test_a_text_choice_continues_the_prompt_in_each_of_its_forms(context):
    vocab, messages = context.model.vocab, [{"role": "user", "content": "Hi"}]
    chat = context.chat(messages, max_tokens=0).result().prompt_tokens
    xy = vocab.tokenize("xy", add_special=False)[1:]  # without the space put before a text
    of_an_sdk = [pydantic.create_model("Message", role=(str, "user"), content=(str, "Hi"))()]
    forms = [(form, chat) for form in (chat, iter(messages), of_an_sdk)]
    for prompt, tokens in [("Hi", vocab.tokenize("Hi")), *forms]:
        expected = context.score(tokens + xy)[-2:].sum()
        assert context.score_choices(prompt, ["xy", xy]) == pytest.approx([expected] * 2, abs=0.02)
    assert context.score_choices("Hi", []).shape == (0,)


def test_a_token_that_spans_the_join_is_the_choices(context):
    assert context.score_choices("xa", ["b"]) == pytest.approx(context.score("xab")[-1:], abs=0.02)


@pytest.mark.parametrize(
    ("prompt", "choices", "error", "cause"),
    [
        ("a", "bc", TypeError, "choices must be a list"),
        ("a", ["b", ""], ValueError, "choice 1 is empty"),
        ("a", [[]], ValueError, "choice 0 is empty"),
        ("a", [[10**6]], ValueError, "token id"),
        ("a", [None], TypeError, "NoneType"),
        ([], ["b"], ValueError, "prompt is empty"),
        ({"role": "user"}, ["b"], TypeError, "must be a list"),
        (letters(1000), ["b", letters(30)], ContextFullError, "choice 1 with the prompt has 1030"),
    ],
)
def test_bad_choices_name_their_cause(prompt, choices, error, cause, context):
    with pytest.raises(error, match=cause):
        context.score_choices(prompt, choices)


@pytest.mark.parametrize("max_tokens", [0, 3])
@pytest.mark.parametrize("length", [1, 65, 200])
def test_prompt_logprobs_cover_a_prompt_that_is_cached_too(each_memory, length, max_tokens):
    prompt, options = letters(length), {"max_tokens": max_tokens, "sampler": GREEDY}
    with each_memory.context(n_threads=1) as context:
        plain = context.generate(prompt, **options).result()
        result = context.generate(prompt, prompt_logprobs=2, **options).result()
        scores = context.score(prompt)
    assert (plain.prompt_logprobs, result.logprobs) == (None, None)
    assert (result.tokens, result.finish_reason) == (plain.tokens, "max_tokens")
    assert [(e.token, len(e.top)) for e in result.prompt_logprobs] == [(t, 2) for t in prompt[1:]]
    assert [e.logprob for e in result.prompt_logprobs] == pytest.approx(scores, abs=0.05)


def test_prompt_logprobs_of_a_prompt_that_fills_the_window(context, steps):
    result = context.generate(letters(1024), prompt_logprobs=0).result()
    assert (len(result.prompt_logprobs), result.finish_reason) == (1023, "context")
    assert max(run.n_outputs for batch in steps for run in batch) == 64


def test_both_agree_with_transformers(smollm, hf_smollm, hf_tokenizer):
    import torch

    def reference(tokens):
        rows = hf_smollm(torch.tensor([tokens])).logits[0].log_softmax(-1)[:-1]
        return rows, rows[range(len(rows)), tokens[1:]]

    prompt, choices = "The capital of Nepal is", [" Kathmandu", " Paris", " not known to me."]
    messages = [{"role": "user", "content": "Is ice cold?"}]
    with smollm.context(n_ctx=256, type_k="f32", type_v="f32") as context:
        entries = context.generate(prompt, prompt_logprobs=3, max_tokens=0).result().prompt_logprobs
        scores = [
            *context.score_choices(prompt, choices),
            *context.score_choices(messages, ["Yes"]),
        ]

    rows, own = reference(tokens := hf_tokenizer.encode(prompt))
    assert [entry.logprob for entry in entries] == pytest.approx(own.tolist(), abs=0.01)
    assert [list(entry.top) for entry in entries] == rows.topk(3).indices.tolist()
    expected = [reference(hf_tokenizer.encode(prompt + c))[1][len(tokens) - 1 :] for c in choices]
    chat = hf_tokenizer.apply_chat_template(messages, add_generation_prompt=True)["input_ids"]
    expected.append(reference(chat + hf_tokenizer.encode("Yes"))[1][len(chat) - 1 :])
    assert scores == pytest.approx([each.sum().item() for each in expected], abs=0.02)


def test_an_encoder_decoder_has_neither(t5):
    with t5.context() as context:
        with pytest.raises(ModelError, match="encoder-decoder"):
            context.score_choices("a", ["b"])
        with pytest.raises(ModelError, match="encoder-decoder"):
            context.generate("a", prompt_logprobs=0)
