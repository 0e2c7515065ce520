"""On each kind of memory, under any load, a job's logits are those of a fresh context."""

import contextlib
import functools

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from llamacffi import ContextFullError, Sampler, raw
from tests.support import GPU_ROUNDING, has_gpu, letters
from tests.support import tiny as tiny_models

# Exact arithmetic, so that a state that is only slightly wrong shows.
EXACT = {"type_k": "f32", "type_v": "f32", "flash_attn_type": "disabled", "n_threads": 1}
# ggml rounds GELU's input to f16, so Gemma's logits move with the cells that its tokens lie in.
# One wrong token in its window moves them by 0.5 or more.
TOLERANCES = {"gemma3": 2e-2}
LONGEST = 180
LAYOUTS = [{}, {"kv_unified": False}, {"swa_full": False}]
LAYOUTS += [{"n_rs_seq": 4}] * hasattr(raw.lib, "llama_n_rs_seq")
PIECES = st.sampled_from([letters(n, n) for n in (1, 3, 20, 70)] + [[tiny_models.IM_END, 300]])
NUMBERS = st.integers(0, 1000)


@pytest.mark.timeout(7200)
@pytest.mark.parametrize("examples", [5, pytest.param(1000, marks=pytest.mark.soak)])
def test_any_load(each_memory, examples, tmp_path):
    model, architecture = each_memory, each_memory.metadata["general.architecture"]
    tolerance = GPU_ROUNDING if has_gpu() else TOLERANCES.get(architecture, 2e-3)
    lora = model.lora(tiny_models.write_lora(tmp_path / "lora.gguf", architecture=architecture))

    @functools.cache
    def reference(scale):
        context = model.context(n_ctx=256, n_seq_max=1, cache_bytes=0, **EXACT)
        context.set_loras({lora: scale})
        return context

    def assert_fresh(tokens, logits, scale=0):
        reference(scale).set_loras({lora: scale})  # which empties its cache
        with reference(scale).sequence() as sequence:
            np.testing.assert_allclose(logits, sequence.append(tokens), atol=tolerance)

    class Machine(RuleBasedStateMachine):
        @initialize(
            slots=st.integers(1, 4),
            budget=st.sampled_from([0, 60_000, 200_000, 600_000]),
            n_ubatch=st.sampled_from([16, 256]),
            layout=st.sampled_from(LAYOUTS),
        )
        def open(self, slots, budget, n_ubatch, layout):
            options = {"n_seq_max": slots, "cache_bytes": budget, "n_ubatch": n_ubatch}
            self.context = model.context(n_ctx=256, **options, **layout, **EXACT)
            self.texts, self.jobs, self.sequences = [[]], [], []

        def text(self, which, back, piece):
            """An earlier text, less some of its end, and a new piece."""
            earlier = self.texts[-1 - which % len(self.texts)]
            return (earlier[: len(earlier) - min(back, len(earlier))] + piece)[:LONGEST]

        @rule(
            which=NUMBERS,
            back=st.sampled_from([0, 0, 1, 4, 30]),
            piece=PIECES,
            length=st.sampled_from([1, 4, 60]),
            scale=st.sampled_from([0, 0, 0, 1]),
            copies=st.sampled_from([1, 1, 3]),
        )
        def generate(self, which, back, piece, length, scale, copies):
            self.texts.append(prompt := self.text(which, back, piece))
            options = {"max_tokens": length, "loras": {lora: scale}, "draft": "lookup"}
            for _ in range(copies):
                seen = []

                def record_and_repeat(tokens, logits, seen=seen):
                    seen.append((tokens, logits.copy()))
                    logits[tokens[-7 if len(tokens) % 19 and len(tokens) > 7 else 0]] = 99
                    logits[[tiny_models.EOS, tiny_models.IM_END]] = -99

                sampler = Sampler(temperature=0, processors=[record_and_repeat])
                with contextlib.suppress(ContextFullError):
                    job = self.context.generate(prompt, sampler=sampler, **options)
                    self.jobs.append((job, seen, scale))

        @precondition(lambda self: self.jobs)
        @rule(which=NUMBERS, cancel=st.sampled_from([False, False, True]))
        def finish(self, which, cancel):
            job, seen, scale = self.jobs.pop(which % len(self.jobs))
            if cancel:
                job.cancel()
            try:
                result = job.result()
            except ContextFullError:
                assert self.has_had_sequences
                return
            self.texts.append(result.prompt_tokens + result.tokens)
            assert cancel or len(seen) == len(result.tokens) > 0
            for tokens, logits in seen[:1] + seen[7::16] + seen[-1:]:
                assert_fresh(tokens, logits, scale)

        has_had_sequences = False

        @precondition(lambda self: len(self.sequences) < min(2, self.context.n_seq_max - 1))
        @rule()
        def open_or_fork_a_sequence(self):
            self.has_had_sequences = True
            make = self.sequences[0].fork if self.sequences else self.context.sequence
            self.sequences.append(make())

        @precondition(lambda self: self.sequences)
        @rule(which=NUMBERS, back=st.sampled_from([0, 1, 3, 30]), piece=PIECES)
        def truncate_and_append(self, which, back, piece):
            sequence = self.sequences[which % len(self.sequences)]
            sequence.truncate(min(max(0, len(sequence) - back), LONGEST - len(piece)))
            with contextlib.suppress(ContextFullError):
                logits = sequence.append(piece)
                assert_fresh(sequence.tokens, logits)
                self.texts.append(sequence.tokens)

        @precondition(lambda self: self.sequences)
        @rule()
        def close_a_sequence(self):
            self.sequences.pop(0).close()

        @rule(which=NUMBERS, piece=PIECES, choices=st.lists(PIECES, min_size=1, max_size=3))
        def score_choices(self, which, piece, choices):
            prompt = self.text(which, 0, piece)
            with contextlib.suppress(ContextFullError):
                scores = self.context.score_choices(prompt, choices)
                expected = [reference(0).score(prompt + c)[-len(c) :].sum() for c in choices]
                np.testing.assert_allclose(scores, expected, atol=10 * tolerance)

        @precondition(lambda self: not self.jobs and not self.sequences)
        @rule()
        def save_and_restore(self):
            self.context.save(tmp_path / "state")
            self.context.restore(tmp_path / "state")

        @invariant()
        def the_budget_holds(self):
            stats = self.context.stats()
            assert 0 <= stats.cache_bytes <= stats.cache_bytes_limit

        def teardown(self):
            if hasattr(self, "context"):
                with self.context:
                    while self.jobs:
                        self.finish(0, cancel=False)

    options = settings(max_examples=examples, stateful_step_count=40)
    run_state_machine_as_test(Machine, settings=options)
