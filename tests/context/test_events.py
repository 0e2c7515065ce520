import asyncio
import dataclasses
import gc
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from llamacffi import Sampler
from tests.support import GREEDY, byte_tokens, letters, paused, saying
from tests.support.tiny import IM_START

ALPHABET = "ab é中🙂\n"
STRAYS = st.sampled_from([[IM_START], [5 + 0xE4], [5 + 0xFF]])  # no text, and broken UTF-8


@pytest.fixture(scope="module")
def shared(tiny):
    with tiny.context(n_threads=1) as context:
        yield context


@given(
    parts=st.lists(st.text(ALPHABET, max_size=4).map(byte_tokens) | STRAYS, max_size=8),
    stops=st.lists(st.text(ALPHABET, min_size=1, max_size=3), max_size=2),
    max_tokens=st.integers(0, 40),
)
@example(parts=[byte_tokens("aaaaab")], stops=["aab"], max_tokens=9)
def test_events_align_text_tokens_and_logprobs(shared, parts, stops, max_tokens):
    vocab = shared.model.vocab
    sampler = saying(vocab, [token for part in parts for token in part])
    generation = shared.generate(
        "a", sampler=sampler, stop=stops, logprobs=1, max_tokens=max_tokens
    )
    events, result = list(generation.events()), generation.result()

    assert "".join(event.text for event in events) == result.text == "".join(generation)
    assert [token for event in events for token in event.tokens] == result.tokens
    assert [entry for event in events for entry in event.logprobs] == result.logprobs
    assert list(generation.events()) == events
    for event in events:
        assert (event.kind, event.tool_call) == ("content", None)
        assert [entry.token for entry in event.logprobs] == event.tokens != []
        own = b"".join(map(vocab.piece, event.tokens)).decode(errors="replace")
        assert own == event.text or (event is events[-1] and own.startswith(event.text))


def test_an_event_is_one_token_unless_a_character_spans_more(context):
    events = list(context.generate("a", sampler=saying(context.model.vocab, "aé")).events())
    assert [(e.text, e.tokens, e.logprobs) for e in events] == [
        ("a", byte_tokens("a"), None),
        ("é", byte_tokens("é"), None),
    ]
    with pytest.raises(dataclasses.FrozenInstanceError):
        events[0].text = ""


def test_a_reader_keeps_its_generation_alive(context):
    with paused(context):
        events = context.generate("a", max_tokens=5).events()
        gc.collect()
    assert len(list(events)) == 5


def test_a_failure_comes_after_the_events_before_it(context):
    sampler = Sampler(processors=[lambda tokens, _: None if len(tokens) < 3 else 1 / 0])
    events = context.generate([9], sampler=sampler).events()
    assert [len(next(events).tokens), len(next(events).tokens)] == [1, 1]
    with pytest.raises(ZeroDivisionError):
        next(events)


def test_a_cancelled_wait_on_events_cancels_and_loses_nothing(context):
    async def main():
        with paused(context):
            generation = context.generate("a", max_tokens=5)
            events = generation.events()
            for _ in range(3):
                with pytest.raises(TimeoutError):
                    await asyncio.wait_for(anext(events), 0.001)
        return [event async for event in events], await generation

    events, result = asyncio.run(main())
    assert (len(events), result.finish_reason) == (5, "max_tokens")


def test_two_async_readers_of_one_generation_leave_the_loop_free(context):
    """Each token waits for the loop, so a reader that blocked it would time the gate out."""
    gate = threading.Semaphore(0)

    def gated(tokens, logits):
        assert gate.acquire(timeout=10)

    async def read(generation):
        return [piece async for piece in generation]

    async def main():
        generation = context.generate("a", max_tokens=8, sampler=Sampler(processors=[gated]))
        readers = asyncio.gather(read(generation), read(generation))
        while not readers.done():
            await asyncio.sleep(0.005)
            gate.release()
        return await readers, await generation

    (one, two), result = asyncio.run(main())
    assert sorted("".join(one + two)) == sorted(result.text)
    assert len(one + two) == 8


def test_threads_each_get_all_the_events(context):
    generation = context.generate(letters(5), max_tokens=300, sampler=GREEDY)
    with ThreadPoolExecutor(4) as pool:
        texts = pool.map(lambda _: "".join(e.text for e in generation.events()), range(4))
    assert set(texts) == {generation.result().text}
    assert generation.result() is generation.result()


@pytest.mark.parametrize("how", ["cancel", "close"])
def test_text_that_was_held_for_a_stop_string_survives_a_cancellation(how, context):
    script = saying(context.model.vocab, "hi END?").processors[0]

    def interrupt(tokens, logits):
        if len(tokens) == 1 + len("hi END"):
            generation.cancel() if how == "cancel" else context.close()

    with paused(context):
        sampler = Sampler(temperature=0, processors=[script, interrupt])
        generation = context.generate([9], stop="END?!", sampler=sampler)
    result = generation.result()
    assert result.finish_reason == "cancelled"
    assert result.text == {"cancel": "hi END", "close": "hi END?"}[how]
    assert "".join(generation) == "".join(e.text for e in generation.events()) == result.text
