import json
import re

import jsonschema
import pydantic
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from llamacffi import ModelError, Sampler
from tests.support import GREEDY, byte_tokens

PERSON = {
    "type": "object",
    "properties": {
        "full_legal_name": {"type": "string", "maxLength": 12},
        "age_in_whole_years": {"type": "integer", "minimum": 150, "maximum": 160},
    },
    "required": ["full_legal_name", "age_in_whole_years"],
    "additionalProperties": False,
}


def bounded(kind, low, span):
    return {"type": kind, "minimum": low, "maximum": low + span}


def record(properties):
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties)[::2],
        "additionalProperties": False,
    }


# SmolLM2 has no tokens for some control characters and unassigned planes.
LETTERS = st.characters(codec="utf-8", min_codepoint=0x20, max_codepoint=0x1FFFF) | st.just("\n")
SCHEMAS = st.recursive(
    st.sampled_from([{"type": "boolean"}, {"type": "null"}, {"$ref": "#/$defs/code"}])
    | st.builds(
        bounded, st.sampled_from(["integer", "number"]), st.integers(-999, 999), st.integers(0, 99)
    )
    | st.builds(lambda n: {"type": "string", "minLength": n, "maxLength": n + 4}, st.integers(0, 4))
    | st.builds(
        lambda values: {"enum": values},
        st.lists(st.text(LETTERS, max_size=4) | st.integers(0, 9), min_size=1, max_size=3),
    ),
    lambda inner: (
        st.builds(
            lambda item, n: {"type": "array", "items": item, "minItems": n, "maxItems": 3},
            inner,
            st.integers(0, 2),
        )
        | st.builds(record, st.dictionaries(st.text(LETTERS, max_size=5), inner, max_size=3))
        | st.builds(lambda options: {"anyOf": options}, st.lists(inner, min_size=1, max_size=2))
    ),
    max_leaves=6,
).map(
    lambda schema: schema | {"$defs": {"code": {"type": "string", "pattern": "^[A-Z]{2}-[0-9]$"}}}
)


@pytest.fixture(scope="module")
def shared(tiny):
    return tiny.context(n_threads=1)


@pytest.fixture(scope="module")
def real(smollm_q8):
    return smollm_q8.context(n_ctx=512)


@pytest.mark.everywhere
@settings(max_examples=300)
@given(SCHEMAS, st.integers(0, 2**31))
def test_a_random_model_always_gives_valid_json(shared, schema, seed):
    sampler = Sampler(temperature=2, top_k=0, top_p=1, min_p=0, seed=seed)
    result = shared.generate("a", json_schema=schema, sampler=sampler).result()
    assert result.finish_reason == "end"
    jsonschema.validate(json.loads(result.text), schema)


@settings(max_examples=20)
@given(SCHEMAS, st.integers(0, 2**31))
def test_a_real_models_finished_output_validates(real, schema, seed):
    result = real.generate(
        "JSON:", json_schema=schema, sampler=Sampler(seed=seed), max_tokens=80
    ).result()
    if result.finish_reason == "end":
        jsonschema.validate(json.loads(result.text), schema)
    else:
        assert len(result.tokens) == 80


def test_a_pydantic_class_with_references_bounds_and_patterns(real):
    class City(pydantic.BaseModel):
        code: str = pydantic.Field(pattern=r"^[A-Z]{3}$")

    class Trip(pydantic.BaseModel):
        cities: list[City] = pydantic.Field(min_length=2, max_length=2)
        days: int = pydantic.Field(ge=100, le=105)

    messages = [{"role": "user", "content": "Plan a trip."}]
    result = real.chat(messages, json_schema=Trip, sampler=GREEDY, max_tokens=200).result()
    assert result.finish_reason == "end"
    assert 100 <= Trip.model_validate_json(result.text).days <= 105


@pytest.mark.parametrize(
    ("options", "pattern"),
    [
        ({"regex": r"[0-9]{3}-(é|😀){2}"}, r"[0-9]{3}-(é|😀){2}"),
        ({"grammar": 'root ::= ("yes" | "no") " " [0-9] [0-9]'}, r"(yes|no) \d\d"),
        ({"grammar": 'start: WORD "!" WORD\nWORD: /[x-z]{2}/'}, r"[x-z]{2}![x-z]{2}"),
        ({"regex": "a\u2581b"}, "a\u2581b"),
        ({"regex": r"<\|im_end\|>x"}, r"<\|im_end\|>x"),
    ],
)
def test_regexes_and_grammars(options, pattern, real, shared):
    for context in (real, shared):
        result = context.generate("Answer:", **options).result()
        assert (bool(re.fullmatch(pattern, result.text)), result.finish_reason) == (True, "end"), (
            result.text
        )


def test_output_cut_short_is_never_reported_as_finished(real):
    whole = real.generate("JSON:", json_schema=PERSON, sampler=GREEDY).result()
    for limit in (1, 3, len(whole.tokens) - 1, len(whole.tokens)):
        cut = real.generate("JSON:", json_schema=PERSON, sampler=GREEDY, max_tokens=limit).result()
        assert len(cut.tokens) == limit
        try:
            json.loads(cut.text)
        except ValueError:
            assert cut.finish_reason == "max_tokens"
        else:
            assert cut.finish_reason == "end"


def test_whitespace_cannot_run_on_and_nothing_lifts_the_constraint(shared, tiny):
    def favour_spaces_and_the_end(_, logits):
        logits[[*tiny.vocab.tokenize(" \n\t"), tiny.vocab.eos]] = 1e6

    sampler = Sampler(processors=[favour_spaces_and_the_end])
    result = shared.generate("a", json_schema=PERSON, sampler=sampler).result()
    jsonschema.validate(json.loads(result.text), PERSON)


def test_forced_tokens_share_steps_and_keep_their_logprobs(tiny, steps):
    context, sampler = tiny.context(n_threads=1), Sampler(seed=1)
    plain = context.generate("a", json_schema=PERSON, sampler=sampler).result()
    assert len(steps) < len(plain.tokens) / 2
    steps.clear()
    scored = context.generate("a", json_schema=PERSON, sampler=sampler, logprobs=0).result()
    assert len(steps) < len(plain.tokens) / 2
    assert scored.tokens == plain.tokens
    expected = context.score(scored.prompt_tokens + scored.tokens)[-len(scored.tokens) :]
    assert [entry.logprob for entry in scored.logprobs] == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize(
    "options",
    [
        {"json_schema": {"type": "nonsense"}},
        {"json_schema": {"$ref": "#/absent"}},
        {"json_schema": {"type": "array", "uniqueItems": True}},
        {"json_schema": {"type": "string", "format": "unheard-of"}},
        {"json_schema": {"type": "integer", "minimum": 5, "maximum": 1}},
        {"json_schema": {"oneOf": [{"type": "integer"}, {"type": "number"}]}},
        {"regex": "("},
        {"regex": "(?=a)b"},
        {"grammar": ""},
        {"grammar": "root ::= undefined"},
        {"grammar": 'other ::= "a"'},
        {"grammar": "root ::= [z-a]"},
        {"grammar": "root ::= " + "(" * 20_000 + '"a"' + ")" * 20_000},
        {"regex": "a", "grammar": 'root ::= "a"'},
    ],
    ids=lambda options: str(options)[:50],
)
def test_a_bad_or_unsupported_constraint_raises_at_the_call(options, shared):
    with pytest.raises(ValueError, match=r"json_schema|regex|grammar"):
        shared.generate("a", **options)


def test_a_vocabulary_that_cannot_spell_everything_refuses(t5):
    with pytest.raises(ModelError, match="can spell any text"):
        t5.context().generate("a", regex="a")


LISTS_A = {"type": "object", "properties": {"a": {"const": 1}}, "required": ["a"]}
LISTS_B = {"properties": {"b": {"const": 2}}, "required": ["b"]}


@pytest.mark.parametrize(
    ("schema", "allowed"),
    [
        (LISTS_A, False),
        ({"$defs": {"a": LISTS_A}, "anyOf": [{"$ref": "#/$defs/a"}]}, False),
        (LISTS_A | {"additionalProperties": True}, True),
        (LISTS_A | {"required": ["a", "b"]}, True),
        ({"allOf": [LISTS_A, LISTS_B]}, True),
        (LISTS_A | {"anyOf": [LISTS_B]}, True),
        ({"type": "object"}, True),
    ],
)
def test_unlisted_properties_appear_only_where_a_schema_asks_for_them(schema, allowed, context):
    wanted = byte_tokens('{"a": 1, "b": 2}')

    def prefer(tokens, logits):
        logits[[*wanted, context.model.vocab.eos][len(tokens) - 1]] += 1000

    sampler = Sampler(temperature=0, processors=[prefer])
    value = json.loads(context.generate([1], json_schema=schema, sampler=sampler).result().text)
    assert value == ({"a": 1, "b": 2} if allowed else {"a": 1})


def test_a_text_that_the_vocabulary_cannot_spell_raises(real):
    with pytest.raises(ModelError, match="cannot be continued"):
        real.generate("JSON:", json_schema={"const": "a \U00040000 b"}).result()


def test_a_pattern_that_matches_only_listed_properties(context):
    schema = {
        "type": "object",
        "properties": {"ab": {"enum": [1, "x"]}, "ac": {"enum": [2, "y"]}, "z": {"const": "z"}},
        "patternProperties": {"^a[bc]$": {"type": "integer"}},
        "additionalProperties": False,
    }
    samplers = (Sampler(seed=seed, temperature=50, top_k=0, min_p=0, top_p=1) for seed in range(30))
    outputs = [context.generate("a", json_schema=schema, sampler=s).result() for s in samplers]
    for output in outputs:
        jsonschema.validate(output.parsed, schema)
    assert {key for output in outputs for key in output.parsed} == {"ab", "ac", "z"}
