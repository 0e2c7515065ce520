"""hypothesis writes headers, and the generator has to agree with the compiler on each."""

import itertools
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from llamacffi_gen.parse import parse
from tests.gen.support import disagreements, headers_of

SCALARS = ["bool", "char", "short", "int", "unsigned long", "float", "double", "int8_t", "uint64_t"]
SCALARS += ["wchar_t", "long double", "int_fast16_t"]
PROLOGUE = """
#include <assert.h>
#include <stdarg.h>
#include <stddef.h>
#ifdef __GNUC__
#define DEPRECATED(what, hint) what __attribute__((deprecated(hint)))
#else
#define DEPRECATED(what, hint) what
#endif
"""
# Members that no struct can be bound with. A conditional one is there in C and not in C++.
SPOILERS = [
    "unsigned {} : 3;",
    "va_list {};",
    "int {} __attribute__((aligned(32)));",
    "\n#ifndef __cplusplus\nint {};\n#endif\n",
    "\n#ifdef __GNUC__\nchar {};\n#endif\n",
]
RARE = ["flexible", "spoilt"]
OPERATORS = ["+", "-", "&", "|", "^", "<", ">=", "==", "&&", "||"]


def expressions(names):
    """Small enough that signed arithmetic cannot overflow, which C leaves undefined."""
    literals = st.builds(
        str.format, st.sampled_from(["{}", "{}u", "0x{:x}", "0{:o}", "{}L"]), st.integers(0, 99)
    )
    return st.recursive(
        literals | st.sampled_from([*names, "sizeof(short)", "'A'", "(1 << 9)"]),
        lambda inner: (
            st.builds("({} {} {})".format, inner, st.sampled_from(OPERATORS), inner)
            | st.builds(
                "({} {} {})".format, inner, st.sampled_from(["/", "%", ">>"]), st.integers(1, 7)
            )
            | st.builds(
                "({}{})".format, st.sampled_from(["-", "~", "!", "(uint8_t)", "(long)"]), inner
            )
            | st.builds("({} ? {} : {})".format, inner, inner, inner)
        ),
        max_leaves=6,
    )


@st.composite
def members(draw, types, fresh, depth=0):
    lines = []
    for _ in range(draw(st.integers(1, 5))):
        name, base = next(fresh), draw(st.sampled_from(types))
        shapes = ["plain", "pointer", "array", "callback", "bools", "deprecated", "assertion"]
        shapes += ["nested"] * (depth < 2)
        match draw(st.sampled_from(shapes)):
            case "plain":
                lines.append(f"{base} {name};")
            case "pointer":
                lines.append(f"const {base} * {draw(st.sampled_from(['', '*', 'const ']))}{name};")
            case "array":
                bounds = st.sampled_from(["[1]", "[3]", "[2][5]", "[16 / sizeof(int32_t)]"])
                lines.append(f"{base} {name}{draw(bounds)};")
            case "callback":
                lines.append(f"{draw(st.sampled_from(SCALARS))} (*{name})({base} *, int);")
            case "deprecated":
                lines.append(f'DEPRECATED({base} {name}, "hint");')
            case "assertion":
                lines.append(f'{base} {name}; static_assert(1, "");')
            case "bools":
                lines += [f"bool {next(fresh)};" for _ in range(draw(st.integers(1, 9)))]
            case "nested":
                keyword = draw(st.sampled_from(["struct", "union"]))
                body = draw(members(types, fresh, depth + 1))
                lines.append(f"{keyword} {{ {body} }} {draw(st.sampled_from([name, '']))};")
    return "\n".join(lines)


@st.composite
def headers(draw):
    fresh = (f"n{number}" for number in itertools.count())
    types, constants, lines, spoilt = list(SCALARS), [], [], set()
    for _ in range(draw(st.integers(1, 6))):
        name = next(fresh)
        match draw(
            st.sampled_from(["struct", "union", "typedef", "enum", "macro", "function", *RARE])
        ):
            case "flexible":  # in no other struct, which C forbids
                rest = f"{draw(st.sampled_from(types))} {next(fresh)}[];"
                lines.append(f"struct {name} {{ {draw(members(types, fresh))} {rest} }};")
            case "spoilt":
                spoiler = draw(st.sampled_from(SPOILERS)).format(next(fresh))
                lines.append(f"struct {name} {{ {draw(members(types, fresh))} {spoiler} }};")
                lines.append(f"struct {name} make_{name}(void);")
                lines.append(f"struct in_{name} {{ struct {name} inner[2]; }};")
                lines.append(f"typedef struct {name} * to_{name};")
                spoilt |= {name, f"make_{name}", f"in_{name}"}
                types.append(f"to_{name}")
            case "struct" | "union" as keyword:
                lines.append(f"{keyword} {name} {{ {draw(members(types, fresh))} }};")
                types.append(f"{keyword} {name}")
            case "typedef":
                lines.append(f"typedef struct {{ {draw(members(types, fresh))} }} {name};")
                types.append(name)
            case "enum":
                values = []
                for member in itertools.islice(fresh, draw(st.integers(1, 4))):
                    value = draw(st.none() | expressions(constants))
                    head = draw(st.sampled_from([member, f'DEPRECATED({member}, "hint")']))
                    values.append(head if value is None else f"{head} = (short) {value}")
                    constants.append(member)
                values += draw(st.sampled_from([[], [f"{next(fresh)} = INT32_MAX"]]))
                lines.append(f"enum {name} {{ {', '.join(values)} }};")
                types.append(f"enum {name}")
            case "macro":
                lines.append(f"#define M_{name} {draw(expressions(constants))}")
            case "function":
                result, *parameters = draw(st.lists(st.sampled_from(types), min_size=2, max_size=4))
                prefix = draw(st.sampled_from(["", "__attribute__((cold))", "extern"]))
                lines.append(f"{prefix} {result} {name}({', '.join(parameters)});")
    return "\n".join(lines), spoilt


@pytest.mark.parametrize(
    "examples",
    [pytest.param(25, marks=pytest.mark.slow), pytest.param(200, marks=pytest.mark.soak)],
)
def test_the_generator_agrees_with_the_compiler(examples):
    settings(max_examples=examples)(given(headers())(assert_agree))()


def assert_agree(header):
    text, spoilt = header
    with tempfile.TemporaryDirectory() as folder:
        found = headers_of(PROLOGUE + text, Path(folder))
        api = parse(found)
        assert api.skipped.keys() == spoilt | {"DEPRECATED"}
        assert api.refused.keys() == spoilt
        assert len(api.constants) == text.count("#define")
        assert disagreements(api, found) == []
