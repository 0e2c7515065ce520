import asyncio
import collections
import dataclasses
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from llamacffi import ContextFullError, Sampler
from tests.support import GREEDY, byte_tokens, letters, paused, saying
from tests.support.greedy import assert_same_greedy
from tests.support.tiny import IM_END

ALPHABET = "ab é中🙂\n"


@pytest.fixture(scope="module")
def shared(tiny):
    with tiny.context(n_threads=1) as context:
        yield context


@given(
    text=st.text(ALPHABET, max_size=20),
    stops=st.lists(st.text(ALPHABET, min_size=1, max_size=3), max_size=3),
)
def test_pieces_are_whole_characters_up_to_the_first_stop(shared, text, stops):
    generation = shared.generate("a", sampler=saying(shared.model.vocab, text), stop=stops)
    pieces, result = list(generation), generation.result()

    expected, reason = text, "end"
    for end in range(len(text) + 1):
        if starts := [text.index(stop) for stop in stops if stop in text[:end]]:
            expected, reason = text[: min(starts)], "stop"
            break
    assert "".join(pieces) == result.text == expected
    assert result.finish_reason == reason
    assert all(pieces)


def test_a_character_cut_by_the_limit_is_left_out(context):
    sampler = saying(context.model.vocab, "a🙂")
    result = context.generate("a", sampler=sampler, max_tokens=3).result()
    assert (result.text, result.tokens) == ("a", byte_tokens("a🙂")[:3])


@pytest.mark.parametrize(
    ("token", "stop", "reason"),
    [(IM_END, None, "end"), (3, 3, "stop"), (3, "<|im_start|>", "stop")],
)
def test_tokens_that_end_a_text(token, stop, reason, context):
    sampler = saying(context.model.vocab, [*byte_tokens("hi"), token, *byte_tokens("more")])
    result = context.generate("a", sampler=sampler, stop=stop).result()
    assert (result.text, result.finish_reason) == ("hi", reason)


def test_no_tokens_are_made_when_none_are_asked_for(context):
    result = context.generate("a", max_tokens=0).result()
    assert (result.text, result.tokens, result.finish_reason) == ("", [], "max_tokens")


def test_the_result_is_frozen_and_its_seed_repeats_it(context):
    first = context.generate("a", max_tokens=30).result()
    with context.model.context(n_threads=1) as fresh:  # a cached prompt is rounded differently
        again = fresh.generate("a", max_tokens=30, sampler=Sampler(seed=first.seed)).result()
    assert again.tokens == first.tokens
    assert first.logprobs is None
    assert first.prompt_seconds > 0 < first.generate_seconds
    with pytest.raises(dataclasses.FrozenInstanceError):
        first.text = ""


def test_logprobs_are_taken_before_processors_and_samplers(context):
    sampler = saying(context.model.vocab, letters(8, 1))
    result = context.generate(letters(5), sampler=sampler, logprobs=0).result()
    scores = context.score(letters(5) + letters(8, 1))[4:]
    assert [entry.logprob for entry in result.logprobs] == pytest.approx(scores, abs=0.02)


@pytest.mark.parametrize(
    ("prompt", "options", "error", "message"),
    [
        (letters(1025), {}, ContextFullError, "1025 tokens.*1024"),
        ([], {}, ValueError, "empty"),
        ([-1], {}, ValueError, "-1"),
        ([2**32 + 5], {}, ValueError, "4294967301"),
        (["a", "b"], {}, TypeError, "token"),
        (b"bytes", {}, TypeError, "bytes"),
        ("a", {"max_token": 1}, TypeError, "did you mean 'max_tokens'"),
        ("a", {"temperature": 0}, TypeError, r"Sampler\(temperature="),
        ("a", {"max_tokens": -1}, ValueError, "max_tokens"),
        ("a", {"logprobs": True}, TypeError, "logprobs"),
        ("a", {"stop": ""}, ValueError, "empty"),
        ("a", {"stop": [10**6]}, ValueError, "stop token"),
        ("a", {"sampler": "greedy"}, TypeError, "Sampler"),
        ("a", {"draft": True}, ValueError, "lookup"),
    ],
)
def test_a_bad_request_raises_at_the_call(prompt, options, error, message, shared):
    with pytest.raises(error, match=message):
        shared.generate(prompt, **options)


def test_interleaved_streams_do_not_mix_and_break_does_not_cancel(context):
    prompts = [letters(5, 1), letters(5, 2)]
    expected = [context.generate(p, max_tokens=20, sampler=GREEDY).result().text for p in prompts]
    one, two = (context.generate(p, max_tokens=20, sampler=GREEDY) for p in prompts)
    pairs = [(next(one), next(two)) for _ in range(5)]
    assert "".join([*(a for a, _ in pairs), *one]) == expected[0]
    assert "".join([*(b for _, b in pairs), *two]) == expected[1]


def test_cancelling_keeps_the_text_so_far(context):
    generations = []

    def cancel_after_three(tokens, logits):
        if len(tokens) == 4:
            generations[0].cancel()

    with paused(context):
        sampler = Sampler(processors=[cancel_after_three])
        generations.append(context.generate(letters(1), sampler=sampler))
    result = generations[0].result()
    assert (result.finish_reason, len(result.tokens)) == ("cancelled", 3)
    assert "".join(generations[0]) == result.text


def test_cancelling_aborts_the_native_call_inside_a_long_prompt(smollm_q8, monkeypatch):
    from llamacffi._native.context import NativeContext, Status

    decode, statuses = NativeContext.decode, []

    def cancel_soon(self, runs):
        if not statuses:
            threading.Timer(0.02, lambda: generation.cancel()).start()
        statuses.append(decode(self, runs))
        return statuses[-1]

    options = {"max_tokens": 4, "sampler": GREEDY, "logprobs": 2}
    with smollm_q8.context(n_ctx=1024) as context:
        before = context.generate("Once upon a", **options).result()
        monkeypatch.setattr(NativeContext, "decode", cancel_soon)
        generation = context.generate("word " * 900)
        assert generation.result().finish_reason == "cancelled"
        assert_same_greedy(smollm_q8, context.generate("Once upon a", **options).result(), before)
    assert statuses[0] is Status.ABORTED


def test_asyncio_tasks_share_a_context_without_taking_threads(context):
    async def stream(prompt):
        async with context.generate(prompt, max_tokens=10, sampler=GREEDY) as generation:
            return "".join([piece async for piece in generation]), (await generation).text

    async def main():
        with paused(context):
            before = threading.active_count()
            tasks = [asyncio.create_task(stream(letters(4, seed))) for seed in range(100)]
            await asyncio.sleep(0)
            assert threading.active_count() <= before
        return await asyncio.gather(*tasks)

    texts = asyncio.run(main())
    assert all(joined == whole != "" for joined, whole in texts)
    assert (
        texts[7][0] == context.generate(letters(4, 7), max_tokens=10, sampler=GREEDY).result().text
    )


def test_an_asyncio_timeout_cancels_the_generation(context):
    with paused(context):
        generation = context.generate("a")
        with pytest.raises(TimeoutError):
            asyncio.run(asyncio.wait_for(generation, 0.01))
    assert generation.result().finish_reason == "cancelled"


def test_drafting_changes_no_sampled_token(context, steps):
    """Each token is sampled as without a draft, so the distribution is the same."""
    cycle = letters(7)

    def mostly_repeat(tokens, logits):
        logits[:] = 0
        logits[cycle[len(tokens) % 7]] = 6

    def run(seed, draft):
        sampler = Sampler(temperature=1, top_p=1, min_p=0, seed=seed, processors=[mostly_repeat])
        options = {"max_tokens": 100, "sampler": sampler, "logprobs": 0, "draft": draft}
        return context.generate(cycle * 3, **options).result()

    for seed in range(10):
        drafted, plain = run(seed, "lookup"), run(seed, None)
        assert drafted.tokens == plain.tokens
        # A rejected draft left in the KV cache would change these.
        assert [entry.logprob for entry in drafted.logprobs] == pytest.approx(
            [entry.logprob for entry in plain.logprobs], abs=0.05
        )
    sizes = collections.Counter(batch[0].n_outputs > 1 for batch in steps)
    assert sizes[True] > 10


def test_nothing_is_drafted_in_text_that_does_not_repeat(context, steps):
    sampler = saying(context.model.vocab, letters(300, 1))
    context.generate(letters(300), sampler=sampler, draft="lookup").result()
    assert {len(batch[0].tokens) for batch in steps[1:]} == {1}
