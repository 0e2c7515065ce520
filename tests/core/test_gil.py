import sys
import time

import pytest

from llamacffi import Sampler
from llamacffi._core.gil import Hurry


def held_up():
    hurry = Hurry()
    with hurry:
        time.sleep(0.02)
    return hurry


@pytest.fixture(autouse=True)
def usual():
    before = sys.getswitchinterval()
    yield before
    sys.setswitchinterval(before)


def test_the_interval_is_short_until_the_last_worker_is_done(usual):
    first, second = held_up(), held_up()
    first.end()
    assert sys.getswitchinterval() < usual
    second.end()
    assert sys.getswitchinterval() == usual


def test_the_programs_own_setting_stands():
    hurry = held_up()
    sys.setswitchinterval(0.05)
    hurry.end()
    assert sys.getswitchinterval() == pytest.approx(0.05)


def test_a_generation_that_is_held_up_hurries_and_then_stops(context, usual):
    seen = []

    def wait(tokens, logits):
        seen.append(sys.getswitchinterval())
        time.sleep(0.02)

    context.generate("a", max_tokens=2, sampler=Sampler(processors=[wait])).result()
    context.set_loras({})  # returns once the worker has finished that step
    assert seen[1] < seen[0] == usual == sys.getswitchinterval()
