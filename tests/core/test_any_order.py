"""The public API on a tiny model, in any order of calls, closes and collections."""

import contextlib
import gc

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    Bundle,
    RuleBasedStateMachine,
    consumes,
    initialize,
    multiple,
    rule,
    run_state_machine_as_test,
)

from llamacffi import ContextFullError, Model, Sampler, StateError
from tests.support import GREEDY, letters
from tests.support.greedy import assert_same_greedy

PROMPTS = [letters(1), letters(30), letters(30) + letters(30, 1), letters(180, 2)]
OPTIONS = {"max_tokens": 20, "sampler": GREEDY, "logprobs": 2}
TOKENS = st.lists(st.integers(-1, 330), max_size=40) | st.sampled_from(PROMPTS)


def attempt(action, *causes):
    """What `action` gives, or nothing if it is refused for a reason that the API documents."""
    try:
        return multiple(action())
    except (ContextFullError, StateError):
        return multiple()
    except ValueError as error:
        if not any(cause in str(error) for cause in ("is closed", *causes)):
            raise
        return multiple()


class Box:
    """Hypothesis keeps what it has drawn, so handles sit in a box that can be emptied."""

    def __init__(self, handle):
        self.handle = handle


def boxed(box, make, *causes):
    return attempt(lambda: Box(make(box.handle)), *causes) if box.handle is not None else multiple()


@pytest.mark.slow
def test_any_order(tiny_path, lora_path, tiny, tmp_path):
    expected = [tiny.context().generate(prompt, **OPTIONS).result() for prompt in PROMPTS]
    state = tmp_path / "state"
    tiny.context().save(state)

    class Machine(RuleBasedStateMachine):
        models, contexts, sequences = Bundle("models"), Bundle("contexts"), Bundle("sequences")
        loras, generations = Bundle("loras"), Bundle("generations")
        handles = models | contexts | sequences | loras

        @initialize(target=models)
        def first_model(self):
            return Box(Model(tiny_path))

        @rule(target=models)
        def load(self):
            return Box(Model(tiny_path))

        @rule(target=contexts, box=models, slots=st.integers(1, 3), unified=st.booleans())
        def context(self, box, slots, unified):
            options = {"n_ctx": 256, "n_seq_max": slots, "kv_unified": unified, "n_threads": 1}
            return boxed(box, lambda model: model.context(**options))

        @rule(target=loras, box=models)
        def lora(self, box):
            return boxed(box, lambda model: model.lora(lora_path))

        @rule(box=contexts, lora=loras)
        def adapt(self, box, lora):
            adapters = {lora.handle: 0} if lora.handle else {}  # scale 0 keeps the text known
            boxed(box, lambda context: context.set_loras(adapters), "own model")

        @rule(target=generations, box=contexts, index=st.integers(0, len(PROMPTS) - 1))
        def generate(self, box, index):
            return boxed(box, lambda context: context.generate(PROMPTS[index], **OPTIONS))

        @rule(box=contexts, tokens=TOKENS)
        def start_and_drop(self, box, tokens):
            options = {"regex": "[a-f]+", "draft": "lookup", "sampler": Sampler(dry_multiplier=1)}
            boxed(box, lambda context: context.generate(tokens, **options), "token")

        @rule(box=consumes(generations), cancel=st.booleans())
        def finish(self, box, cancel):
            if cancel:
                box.handle.cancel()
            with contextlib.suppress(ContextFullError):
                if (result := box.handle.result()).finish_reason != "cancelled":
                    assert_same_greedy(tiny, result, expected[PROMPTS.index(result.prompt_tokens)])
            box.handle = None

        @rule(target=sequences, box=contexts)
        def sequence(self, box):
            return boxed(box, lambda context: context.sequence())

        @rule(target=sequences, box=sequences)
        def fork(self, box):
            return boxed(box, lambda sequence: sequence.fork())

        @rule(box=sequences, tokens=TOKENS)
        def append(self, box, tokens):
            boxed(box, lambda sequence: sequence.append(tokens), "token")

        @rule(box=sequences, index=st.integers(0, len(PROMPTS) - 1))
        def start_over(self, box, index):
            def check(sequence):
                sequence.truncate(0)
                logits = sequence.append(PROMPTS[index])
                assert logits[expected[index].tokens[0]] == pytest.approx(logits.max(), abs=0.05)

            boxed(box, check)

        @rule(box=contexts, tokens=TOKENS)
        def score(self, box, tokens):
            boxed(box, lambda context: context.score(tokens), "token")

        @rule(box=contexts, action=st.sampled_from(["save", "restore"]))
        def persist(self, box, action):
            boxed(box, lambda context: getattr(context, action)(state))

        @rule(box=models, texts=st.lists(st.text(max_size=9), max_size=3))
        def embed(self, box, texts):
            boxed(box, lambda model: model.embed(texts, pooling="mean", n_threads=1))

        @rule(box=handles)
        def close(self, box):
            boxed(box, lambda handle: handle.close())

        @rule(box=handles, collect=st.booleans())
        def drop(self, box, collect):
            box.handle = None
            if collect:
                gc.collect(1)

    run_state_machine_as_test(Machine, settings=settings(max_examples=150, stateful_step_count=60))
