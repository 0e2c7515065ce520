"""No lock stays held after Ctrl-C, or in the child of a fork."""

import pytest

from tests.support import needs_fork, output_of

pytestmark = needs_fork

INTERRUPTED = """
    import faulthandler, random, signal, sys, llamacffi
    context = llamacffi.Model(sys.argv[1]).context(n_threads=1)
    sequence, sample = context.sequence(), llamacffi.Sampler().start(context.model.vocab)

    def work():
        job = context.generate([1], max_tokens=2)
        list(job.events())
        list(job)
        sample(sequence.append([1]))
        sequence.truncate(0)
        context.generate([1]).cancel()

    work()
    sys.unraisablehook = lambda _: None  # where Ctrl-C lands in a finalizer
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    for _ in range(int(sys.argv[2])):
        faulthandler.dump_traceback_later(30, exit=True)
        try:
            signal.setitimer(signal.ITIMER_REAL, random.uniform(1e-5, 2e-3))
            work()
            signal.setitimer(signal.ITIMER_REAL, 0)
        except KeyboardInterrupt:
            sequence.truncate(0)
            context.generate([1], max_tokens=1).result()
    work()
    print("done")
"""


@pytest.mark.slow
@pytest.mark.parametrize("count", [1500, pytest.param(30_000, marks=pytest.mark.soak)])
def test_ctrl_c_at_any_moment(count, tiny_path):
    assert output_of(INTERRUPTED, tiny_path, count) == "done"


FORKED = """
    import os, signal, sys, threading, llamacffi
    from llamacffi._sampling import chain
    model, parent = llamacffi.Model(sys.argv[1]), os.getpid()
    entered, initialize = threading.Event(), chain.Chain.__init__

    def stuck(*arguments):
        if os.getpid() == parent:
            entered.set()
            threading.Event().wait(1)
        initialize(*arguments)

    chain.Chain.__init__ = stuck
    job = model.context(n_threads=1).generate("a", max_tokens=1)
    entered.wait()
    if not (child := os.fork()):
        signal.alarm(30)
        model.context(n_threads=1).generate("a", max_tokens=1).result()
        os._exit(0)
    print(os.waitpid(child, 0)[1])
"""


@pytest.mark.slow
def test_a_fork_while_a_worker_makes_a_cached_value(tiny_path):
    assert output_of(FORKED, tiny_path, env={"PYTHONWARNINGS": "ignore"}) == "0"
