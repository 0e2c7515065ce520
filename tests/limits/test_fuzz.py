"""Our parsers, on good inputs with stretches cut, repeated and replaced."""

import pytest

from tests.support import ROOT, needs_fork, output_of

PROGRAM = """
    import resource, sys
    from hypothesis import HealthCheck, given, settings, strategies as st
    from tests.limits import fuzz
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30,) * 2)
    name, count = sys.argv[1], int(sys.argv[2])
    places = st.floats(0, 1) | st.integers(0, 999).map(lambda n: n / 1000)
    edits = st.tuples(places, st.integers(0, 9), st.integers(0, 3), st.binary(max_size=4))

    @settings(
        max_examples=count, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
    )
    @given(st.sampled_from(fuzz.seeds(name)), st.lists(edits, max_size=4))
    def run(data, edits):
        for place, length, times, new in edits:
            at = int(place * len(data))
            middle = data[at : at + length] * times if times else new
            data = data[:at] + middle + data[at + (length if times else len(new)) :]
        fuzz.TARGETS[name](data)

    run()
    print("done")
"""


@needs_fork
@pytest.mark.parametrize(
    "count", [pytest.param(200, marks=pytest.mark.slow), pytest.param(3000, marks=pytest.mark.soak)]
)
@pytest.mark.parametrize("name", ["reply", "grammar", "header", "state", "lines"])
def test_a_parser_gives_a_value_or_its_own_error(name, count):
    assert output_of(PROGRAM, name, count, cwd=ROOT) == "done"
