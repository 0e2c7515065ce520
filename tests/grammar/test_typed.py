"""Output for a Python type validates as that type. pydantic is the judge."""

import dataclasses
import datetime
import enum
import pickle
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Literal
from uuid import UUID

import pydantic
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import Field
from typing_extensions import TypedDict

from llamacffi import Sampler
from tests.support import byte_tokens, saying


class Colour(enum.Enum):
    RED = "red"
    BLUE = "blue"


class Level(enum.IntEnum):
    LOW = 1
    HIGH = 2


class Cat(pydantic.BaseModel):
    kind: Literal["cat"] = "cat"
    lives: int = 9


class Dog(pydantic.BaseModel):
    kind: Literal["dog"] = "dog"


KEYS = [str, int, float, bool, Colour, Level, UUID, datetime.date, Literal["a", "b"]]
LEAVES = [
    *KEYS,
    *(Decimal, Path, bytes, complex, pydantic.UUID4, pydantic.SecretStr, type(None)),
    *(datetime.datetime, datetime.time, datetime.timedelta),
    *(pydantic.AwareDatetime, pydantic.NaiveDatetime),
    Annotated[Decimal, Field(ge=0, max_digits=5, decimal_places=2)],
    Annotated[Cat | Dog, Field(discriminator="kind")],
    *(set[key] for key in KEYS),
]
TYPES = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: st.one_of(
        st.builds(lambda item: list[item], inner),
        st.builds(lambda a, b: tuple[a, b], inner, inner),
        st.builds(lambda a, b: a | b | None if a is not type(None) else b, inner, inner),
        st.builds(lambda key, value: dict[key, value], st.sampled_from(KEYS), inner),
        st.builds(lambda a: dataclasses.make_dataclass("Data", [("a", a)]), inner),
        st.builds(lambda a, b: TypedDict("Typed", {"a": a, "b": b}), inner, inner),
        st.builds(lambda a: pydantic.create_model("Record", a=(a, ...)), inner),
    ),
    max_leaves=4,
)


@pytest.fixture(scope="module")
def shared(tiny):
    return tiny.context(n_threads=1)


def generated(context, type_, seed):
    closers = dict.fromkeys([*byte_tokens('",]}'), context.model.vocab.eos], 5)
    sampler = Sampler(temperature=2, top_k=0, top_p=1, min_p=0, seed=seed, logit_bias=closers)
    return context.generate("a", json_schema=type_, sampler=sampler, max_tokens=600).result()


@pytest.mark.parametrize(
    "count", [pytest.param(100, marks=pytest.mark.slow), pytest.param(2000, marks=pytest.mark.soak)]
)
def test_finished_output_validates(count, shared):
    endings = []

    @settings(max_examples=count)
    @given(TYPES, st.integers(0, 2**31))
    def check(type_, seed):
        result = generated(shared, type_, seed)
        endings.append(result.finish_reason)
        if result.finish_reason == "end":
            expected = pydantic.TypeAdapter(type_).validate_json(result.text)
            assert repr(result.parsed) == repr(expected)

    check()
    assert endings.count("end") > 0.8 * len(endings)


def test_parsed_is_data_for_a_dict_and_none_without_finished_json(context):
    schema = {"properties": {"a": {"const": 1}}, "required": ["a"], "type": "object"}
    wrapper = {"name": "p", "strict": True, "schema": schema}
    for given_schema in (schema, wrapper, {"type": "json_schema", "json_schema": wrapper}):
        assert context.generate("a", json_schema=given_schema).result().parsed == {"a": 1}
    assert context.generate("a", json_schema=schema, max_tokens=2).result().parsed is None
    assert context.generate("a", regex="1").result().parsed is None
    chat = context.chat([{"role": "user", "content": "a"}], json_schema=schema, prefill="It is ")
    assert chat.result().parsed == {"a": 1}


def test_a_validator_raises_at_parsed_and_results_still_pickle(context):
    class Even(pydantic.RootModel[Annotated[int, Field(ge=1, le=1)]]):
        @pydantic.model_validator(mode="after")
        def check(self):
            raise ValueError("odd")

    result = context.generate("a", json_schema=Even).result()
    with pytest.raises(pydantic.ValidationError, match="odd"):
        _ = result.parsed
    assert pickle.loads(pickle.dumps(result)) == result
    sampler = saying(context.model.vocab, '{"lives": 3}')
    result = context.generate("a", json_schema=Cat, sampler=sampler).result()
    assert pickle.loads(pickle.dumps(result)).parsed == result.parsed
    assert isinstance(result.parsed, Cat)


@pytest.mark.parametrize(
    ("schema", "error", "cause"),
    [
        ({"properties": {"tags": {"uniqueItems": True}}}, ValueError, "at #/properties/tags"),
        ({"items": {"type": "string", "format": "odd"}}, ValueError, "at #/items"),
        ('{"type": "object"}', TypeError, "not str"),
        (type("Opaque", (), {}), TypeError, "Opaque"),
    ],
)
def test_what_cannot_work_says_where(schema, error, cause, context):
    with pytest.raises(error, match=cause):
        context.generate("a", json_schema=schema)
