"""GBNF accepts the texts that llama.cpp's own grammar sampler does."""

import json
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from llamacffi._api.handle import unwrap
from llamacffi._grammar.gbnf.to_lark import from_gbnf
from llamacffi._grammar.matcher import Constraint, compile_constraint
from tests.support import SOURCE, byte_tokens
from tests.support.tiny import EOS, IM_START

ASCII = set(byte_tokens("".join(map(chr, range(1, 128)))))


@pytest.fixture(scope="module")
def oracle(tiny_path):
    command = [sys.executable, Path(__file__).with_name("gbnf_oracle.py"), tiny_path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, **pipes) as process:

        def ask(grammar, tokens=()):
            print(json.dumps([grammar, tokens]), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield ask


def started(model, grammar):
    return Constraint(compile_constraint(unwrap(model.vocab), None, None, grammar))


def walks_alike(model, oracle, grammar, seed, length):
    """Take random characters, and before each compare which may come, and whether the end may.

    It is false if llama.cpp gives no answer.
    """
    constraint, tokens, ours, choices = started(model, grammar), [], [], random.Random(seed)
    while True:
        may_come = {token for token in ASCII if constraint._matcher.validate_tokens([token])}
        ours.append((may_come, constraint.may_end))
        if not may_come or len(tokens) == length:
            break
        rare = [token for token in sorted(may_come) if not chr(token - 5).isalnum()]
        tokens.append(choices.choice(choices.choice([rare, []]) or sorted(may_come)))
        assert constraint.takes(tokens[-1])
    if (steps := oracle(grammar, tokens)) is None:
        return False
    theirs = [(ASCII.intersection(step), EOS in step) for step in steps]
    assert ours == theirs, bytes(token - 5 for token in tokens)
    return True


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(SOURCE.glob("grammars/*.gbnf")), ids=lambda path: path.stem)
def test_upstreams_grammars(path, tiny, oracle):
    for seed in range(8):
        assert walks_alike(tiny, oracle, path.read_text("utf-8"), seed, 60)


ATOMS = ['"a"', '"b"', '"ab"', '"ba "', '""', '" "', "[ab]", "[a-c ]", "[^a]", r"[\x61\-]", "."]
BODIES = st.recursive(
    st.sampled_from([*ATOMS, '"(" root ")"', '"a" one', '"b" two', "one", "two"]),
    lambda inner: (
        st.lists(inner, min_size=2, max_size=4).map(" ".join)
        | st.lists(inner, min_size=2, max_size=3).map(lambda options: f"({' | '.join(options)})")
        | st.builds(
            "({}){}".format, inner, st.sampled_from(["*", "+", "?", "{2}", "{1,3}", "{2,}"])
        )
    ),
    max_leaves=7,
)
# Each rule has a way out, since llama.cpp enters a rule that can never end and llguidance does not.
GRAMMARS = st.builds('root ::= {} | "c"\none ::= {} | "a"\ntwo ::= {} | " "'.format, *[BODIES] * 3)


@pytest.mark.parametrize(
    "count", [pytest.param(100, marks=pytest.mark.slow), pytest.param(1000, marks=pytest.mark.soak)]
)
def test_invented_grammars(count, tiny, oracle):
    @settings(max_examples=count, suppress_health_check=list(HealthCheck))
    @given(GRAMMARS, st.integers(0, 2**31))
    def compare(grammar, seed):
        assume(oracle(grammar))  # it refuses left recursion
        assume(walks_alike(tiny, oracle, grammar, seed, 8))

    compare()


SQL = 'root ::= "SELECT " [a-zA-Z ]+ " FROM " ("t" | "(" root ")")'


@pytest.mark.parametrize(
    ("grammar", "text"),
    [
        (r'root ::= "d\u00e9ca" "\xe9\U0001F600"', "décaé😀"),
        (r"root ::= [\u0400-\u04FF]+ [a-z\-]+", "даa-b"),
        (SQL, "SELECT a b FROM (SELECT c FROM t)"),
        ('root ::= start\nstart ::= "a" # Lark begins so', "a"),
        ('root ::= a_b\r\na_b ::= "x"\r\na_b ::= "y"', "y"),
        ('root ::= root "a" | "b"', "baa"),
        ('root ::= "[" ws root? "]"\nws ::= ([ ] ws)?', "[  []]"),
        ((SOURCE / "grammars" / "arithmetic.gbnf").read_text("utf-8"), "1+2=3\n"),
    ],
    ids=lambda value: value[:20],
)
def test_a_text_can_be_written_and_ended(grammar, text, tiny):
    constraint = started(tiny, grammar)
    assert all(map(constraint.takes, byte_tokens(text)))
    assert constraint.may_end


def test_tokens_by_id_and_by_name(tiny, context):
    result = context.generate(
        "a", grammar="root ::= <[270]> <|im_start|> !<[0-299,301-326]>"
    ).result()
    assert (result.tokens[:2], result.finish_reason) == ([270, IM_START], "end")
    assert np.isin(result.tokens[2:], [300, 327]).all()


@pytest.mark.parametrize(
    ("grammar", "cause"),
    [
        ('root ::= "a\\q"', "line 1: expected a character"),
        ('\nroot ::= "a"{3,2}', "line 2: expected a repetition"),
        ("root ::= <nothing>", "<nothing> is not"),
        ('root ::= ("a"', r"expected \)"),
        ("root ::= a", "rule a is not defined"),
        (
            "".join(f"r{n} ::= r{n + 1}\n" for n in range(20_000)) + 'r20000 ::= "a"\nroot ::= r0',
            "deep",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_grammar_names_its_fault(grammar, cause, context):
    with pytest.raises(ValueError, match=cause):
        context.generate("a", grammar=grammar)


@pytest.mark.parametrize(
    "grammar", [SQL, 'root ::= "SELECT " [a-z ]+ " FROM " table\ntable ::= "t" | "(" root ")"']
)
def test_a_run_stays_one_lexeme_where_what_follows_ends_it(grammar, tiny, oracle):
    start = next(line for line in from_gbnf(grammar, None).splitlines() if line.startswith("r0:"))
    assert "{1,}" not in start  # or else each letter is a step of the parser
    assert all(walks_alike(tiny, oracle, grammar.replace("a-z", ""), s, 40) for s in range(2))
