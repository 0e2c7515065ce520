"""Real models against transformers in float32."""

import numpy as np
import pytest

from llamacffi import ModelError
from tests.support import GREEDY
from tests.support.greedy import assert_same_greedy
from tools import models

PROMPTS = ["The capital of Nepal is", "def fibonacci(n):", "Il était une fois 🙂"]
PASSAGE = (
    "A lighthouse keeper climbed the stairs every evening to light the lamp. Ships that passed in "
    "the night could see it from twenty miles away, and knew to keep clear of the rocks. When the "
    "light was made automatic, the keeper moved to the village and took up gardening. He still "
    "woke at dusk, out of habit, and looked from his window to see that the lamp was burning."
)


def reference_logits(model, tokens):
    import torch

    return model(torch.tensor([tokens])).logits[0]


@pytest.fixture(scope="module")
def real(smollm):
    with smollm.context(n_ctx=2048) as context:
        yield context


@pytest.mark.parametrize("prompt", PROMPTS)
def test_greedy_tokens_and_logprobs(prompt, real, hf_smollm, hf_tokenizer):
    result = real.generate(prompt, max_tokens=24, sampler=GREEDY, logprobs=5).result()
    assert result.prompt_tokens == hf_tokenizer.encode(prompt)
    assert result.text == hf_tokenizer.decode(result.tokens)

    rows = reference_logits(hf_smollm, result.prompt_tokens + result.tokens).log_softmax(-1)
    rows = rows[len(result.prompt_tokens) - 1 : -1]
    assert result.tokens == rows.argmax(-1).tolist()
    for entry, row in zip(result.logprobs, rows, strict=True):
        assert type(entry.logprob) is float
        assert entry.logprob == pytest.approx(row[entry.token].item(), abs=0.01)
        assert list(entry.top.values()) == pytest.approx(row.topk(5).values.tolist(), abs=0.03)


def test_logits(real, hf_smollm):
    tokens = real.model.vocab.tokenize(PASSAGE)[:20]
    expected = reference_logits(hf_smollm, tokens).numpy()
    with real.sequence() as sequence:
        np.testing.assert_allclose(sequence.append(tokens[:-1]), expected[-2], atol=0.05)
        np.testing.assert_allclose(sequence.append(tokens[-1:]), expected[-1], atol=0.05)


def test_score_and_perplexity(real, smollm_q8, hf_smollm, hf_tokenizer):
    tokens = hf_tokenizer.encode(PASSAGE)
    assert len(tokens) > 64  # more than one step's worth of logits
    rows = reference_logits(hf_smollm, tokens).log_softmax(-1).numpy()
    expected = rows[np.arange(len(tokens) - 1), tokens[1:]]
    with real.model.context(n_ctx=256, type_k="f32", type_v="f32") as exact:
        np.testing.assert_allclose(exact.score(PASSAGE), expected, atol=0.01)
    with smollm_q8.context(n_ctx=256) as quantized:
        perplexity = np.exp(-quantized.score(PASSAGE).mean())
    assert perplexity == pytest.approx(np.exp(-expected.mean()), rel=0.06)


def test_sixteen_together_say_what_they_say_alone(smollm, steps):
    prompts = [" ".join(PASSAGE.split()[3 * i : 3 * i + 4 + i % 5]) for i in range(16)]
    options = {"max_tokens": 16, "sampler": GREEDY, "logprobs": 2}
    with smollm.context(n_ctx=1024) as context:
        together = [job.result() for job in [context.generate(p, **options) for p in prompts]]
    assert max(map(len, steps)) == 16
    with smollm.context(n_ctx=256, n_seq_max=1) as context:
        for prompt, result in zip(prompts, together, strict=True):
            assert_same_greedy(smollm, result, context.generate(prompt, **options).result())


def test_drafting_copies_a_text_in_fewer_steps(real, eager, steps):
    prompt = f"{PASSAGE}\n\n{PASSAGE}\n\nA lighthouse"
    options = {"max_tokens": 48, "sampler": GREEDY, "logprobs": 2}
    drafted = real.generate(prompt, draft="lookup", **options).result()
    assert len(steps) < 24
    assert_same_greedy(real.model, drafted, real.generate(prompt, **options).result())


def test_encoder_decoder(t5):
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(models.T5)
    reference = transformers.AutoModelForSeq2SeqLM.from_pretrained(models.T5)
    prompts = ["Translate to German: The house is wonderful.", "What colour is the sky?"] * 2
    with t5.context() as context:
        jobs = [context.generate(prompt, max_tokens=20, sampler=GREEDY) for prompt in prompts]
        for prompt, job in zip(prompts, jobs, strict=True):
            ids = reference.generate(**tokenizer(prompt, return_tensors="pt"), max_new_tokens=20)
            assert job.result().text == tokenizer.decode(ids[0], skip_special_tokens=True)
            assert job.result().finish_reason == "end"
        for refused in (context.sequence, lambda: context.score("a b"), lambda: context.save("x")):
            with pytest.raises(ModelError, match="encoder-decoder"):
                refused()
