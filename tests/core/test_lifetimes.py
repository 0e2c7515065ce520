"""Each case kills or hangs the interpreter in a naive binding, so each runs in a process."""

import textwrap

import pytest

from tests.support import needs_fork, python
from tools import models

PRELUDE = """
import gc, os, signal, sys, threading, time, weakref
import pytest
from llamacffi import *
model = Model(sys.argv[1])
context = model.context(n_threads=2)
lora_path = sys.argv[2]
say = lambda context: context.generate("a", max_tokens=9, sampler=Sampler(temperature=0)).result()
text = say(context).text
slowly = Sampler(processors=[lambda *_: time.sleep(0.05)])
"""
CASES = {
    "use after closing the model": """
        sequence, lora, vocab = context.sequence(), model.lora(lora_path), model.vocab
        model.close(); model.close(); context.close(); lora.close(); sequence.close()
        for use in (
            lambda: say(context), lambda: context.score([1, 2]), lambda: sequence.append([1]),
            lambda: context.set_loras({lora: 1}), lambda: vocab.tokenize("a"), model.context,
            lambda: vocab.detokenize([1]), lambda: model.embed("a", pooling="mean"),
            lambda: model.ptr, lambda: context.ptr, lambda: lora.ptr, context.sequence,
            lambda: Sampler().start(vocab), lambda: context.save("unwritten"),
        ):
            with pytest.raises(ValueError, match="closed"):
                use()
    """,
    "children keep parents alive": """
        job = model.context().generate("a", max_tokens=9, sampler=Sampler(temperature=0))
        del model, context
        gc.collect()
        assert job.result().text == text
    """,
    "a context is collected without the cycle collector": """
        gc.disable()
        resource, alive = context._inner.resource, weakref.ref(context)
        job = context.generate("a", sampler=slowly)
        next(job)
        del job, context
        assert alive() is None and resource.closed
    """,
    "a cycle is collected in any order": """
        cycle = [model, context, context.sequence(), model.lora(lora_path), context.generate("a")]
        context.generate("a", regex="a+", max_tokens=3).result()
        cycle.append(cycle)
        resource = model._inner.resource
        del model, context, cycle
        while not resource.closed:
            gc.collect()
    """,
    "closing under running generations": """
        jobs = [context.generate("a", sampler=slowly) for _ in range(20)]
        next(jobs[0])
        model.close()
        assert {job.result().finish_reason for job in jobs} == {"cancelled"}
    """,
    "closing from a processor": """
        job = context.generate("a", sampler=Sampler(processors=[lambda *_: model.close()]))
        assert job.result().finish_reason == "cancelled"
    """,
    "closing an adapter that is attached": """
        lora = model.lora(lora_path)
        context.set_loras({lora: 1})
        adapted = say(context).text
        lora.close()
        assert say(context).text == adapted != text
    """,
    "exit with a daemon thread generating and embedding": """
        def forever(work):
            try:
                while True:
                    work()
            except ValueError:
                pass
        for work in (lambda: say(context), lambda: model.embed(["a"] * 99, pooling="mean")):
            threading.Thread(target=forever, args=[work], daemon=True).start()
        time.sleep(0.2)
    """,
    "exit with everything open": """
        sys.kept = [context.sequence(), model.lora(lora_path), context.generate("a")]
        sys.kept.append(Sampler().start(model.vocab))
    """,
    "fork": """
        import warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        vector = model.embed("a", pooling="mean")
        job = context.generate("a", sampler=slowly)
        if (child := os.fork()) == 0:
            for use in (lambda: say(context), job.result):
                with pytest.raises(ValueError, match="before fork"):
                    use()
            if model._inner.devices:
                with pytest.raises(ValueError, match="before fork"):
                    model.context()
                os._exit(0)  # the driver is the parent's, so its exit handlers must not run
            assert say(model.context(n_threads=2)).text == text
            assert model.embed("a", pooling="mean") @ vector > 0.9999
            sys.exit()
        assert os.waitpid(child, 0)[1] == 0
        job.cancel()
        assert say(context).text == text
    """,
    "ctrl-c": """
        job = context.generate("a", sampler=slowly)
        threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            job.result()
        assert job.result().finish_reason == "cancelled"
        assert say(context).text == text
    """,
}


@pytest.mark.everywhere
@pytest.mark.parametrize(
    "case",
    [pytest.param(name, marks=[needs_fork] * (name in ("fork", "ctrl-c"))) for name in CASES],
)
def test_survives_in_silence(case, tiny_path, lora_path):
    code = PRELUDE + textwrap.dedent(CASES[case])
    # glibc fills freed memory, so that a use after free does not pass by luck.
    result = python(code, tiny_path, lora_path, timeout=120, env={"MALLOC_PERTURB_": "165"})
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


GROWTH = """
    import os, sys
    from llamacffi import Model

    def resident():
        return int(os.popen(f"ps -o rss= -p {os.getpid()}").read()) / 1024

    def cycle():
        with Model(sys.argv[1]) as model:
            model.embed(["a", "b"])
        with Model(sys.argv[2]) as model:
            model.context().generate("a", max_tokens=2).result()

    context = Model(sys.argv[2]).context(n_threads=1, cache_bytes=1 << 20)
    def thousand_tokens():
        assert len(context.generate("a", max_tokens=1000, logprobs=2).result().tokens) == 1000

    for work, warm_up, count in ((cycle, 20, 200), (thousand_tokens, 3, 20)):
        for _ in range(warm_up):
            work()
        before = resident()
        for _ in range(count):
            work()
        print(resident() - before)
"""


@pytest.mark.soak
def test_memory_is_flat_over_200_loads_and_20000_tokens(tiny_path):
    env = {"MALLOC_ARENA_MAX": "1"}  # or glibc's arenas would each keep some freed memory
    result = python(GROWTH, models.converted(models.MINILM, "f16"), tiny_path, timeout=800, env=env)
    assert result.returncode == 0, result.stderr
    loads, tokens = map(float, result.stdout.split())
    assert loads < 10  # MiB; one leaked model is 45
    assert tokens < 3
