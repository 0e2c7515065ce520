"""What the dialects' request bodies have in common, and how one is checked."""

import io
import itertools
from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Literal, TypeAlias, TypeVar, cast

import numpy as np
import pydantic_core
import python_multipart
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    ValidationError,
    field_validator,
    model_validator,
)

from llamacffi.server._errors import RequestError

MAX_CHOICES = 128  # of one request, over all its prompts

# Parsed and checked, a value takes tens of bytes and an object about a thousand.
_MOST_VALUES = 2_000_000
_MOST_CONTAINERS = 100_000
_MOST_FIELDS = 200  # more than any settings have, with all their other names

Choices: TypeAlias = Annotated[int, Field(ge=1, le=MAX_CHOICES)]
Count: TypeAlias = Annotated[int, Field(ge=0, le=2**62)]
Limit: TypeAlias = Annotated[Count | None, BeforeValidator(lambda n: None if n == -1 else n)]
Alternatives: TypeAlias = Annotated[int, Field(ge=0, le=20)]
Verbosity: TypeAlias = Literal["low", "medium", "high"]
Effort: TypeAlias = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]

REASONING: dict[Effort | None, bool | str | None] = {
    None: None,
    "none": False,
    "minimal": "low",
    "low": "low",
    "medium": "medium",
    "high": "high",
    "xhigh": "high",
    "max": "high",
}


def _stop_at_first_fault(schema: object) -> None:
    """Or pydantic would describe each bad item of a list, in about a kilobyte."""
    if isinstance(schema, dict):
        if schema.get("type") in ("list", "dict"):
            schema["fail_fast"] = True
        schema = list(schema.values())
    if isinstance(schema, list | tuple):
        for part in schema:
            _stop_at_first_fault(part)


class Part(BaseModel):
    """A piece of a conversation. Clients send these back with fields of their own, which pass."""

    model_config = ConfigDict(strict=True, allow_inf_nan=False, hide_input_in_errors=True)
    harmless: ClassVar[frozenset[str]] = frozenset()  # fields that cannot change an answer

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        kept = (
            item for item in data.items() if item[1] is not None and item[0] not in cls.harmless
        )
        if cls.model_config.get("extra") == "forbid":  # enough to hold an unknown one, if any is
            return dict(itertools.islice(kept, _MOST_FIELDS))
        return dict(kept)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> Any:
        schema = handler(source)
        _stop_at_first_fault(schema)
        return schema


class Turn(Part):
    """A message. Ollama's clients put images beside its content, where they would be lost."""

    image_part: ClassVar[str]  # the dialect's type for one
    images: list[Any] = Field(default_factory=list)

    @field_validator("images")
    @classmethod
    def _refuse_images(cls, images: list[Any]) -> list[Any]:
        if images:
            advice = f"put each image in the content, as a part of type {cls.image_part}"
            raise pydantic_core.PydanticCustomError("misplaced", advice)
        return images


class Settings(Part):
    """An unknown setting might change the answer, so it is refused."""

    model_config = ConfigDict(extra="forbid")


class Body(Settings):
    harmless = frozenset(
        {
            *("user", "safety_identifier", "service_tier", "metadata", "store"),
            *("prompt_cache_key", "prompt_cache_options", "prompt_cache_retention"),
            *("cache_control", "cache_prompt", "cache_salt", "id_slot", "priority"),
            *("ttl", "keep_alive", "usage", "timings_per_token", "return_progress"),
        }
    )

    is_form: ClassVar[bool] = False  # multipart, and not JSON

    model: str | None = None


B = TypeVar("B", bound=Body)


def parse(kind: type[B], text: bytes, content_type: str) -> B:
    data = _from_form(text, content_type) if kind.is_form else _from_json(text)
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        faults = error.errors(include_url=False, include_context=False, include_input=False)
    # A union gives a fault for each of its members. The one that got furthest is what was meant.
    field = faults[0]["loc"][:1]
    paths = [(_path(data, f["loc"], f["type"]), f) for f in faults[:50] if f["loc"][:1] == field]
    path, fault = max(paths, key=lambda pair: len(pair[0]))
    is_unknown = fault["type"] == "extra_forbidden"
    param = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path)[1:]
    raise RequestError("this server does not support it" if is_unknown else fault["msg"], param)


def _from_json(text: bytes) -> dict[str, Any]:
    _check_counts(text)
    try:
        data = pydantic_core.from_json(text.removeprefix(b"\xef\xbb\xbf"), allow_inf_nan=False)
    except ValueError as error:
        raise RequestError(f"the body is not JSON: {error}") from None
    if not isinstance(data, dict):
        raise RequestError("the body must be a JSON object")
    return data


def _from_form(text: bytes, content_type: str) -> dict[str, Any]:
    """A file's value is its bytes, and any other is text."""
    data: dict[str, Any] = {}

    def keep(name: bytes | None, value: str | bytes) -> None:
        data[(name or b"").decode().removesuffix("[]")] = value
        if len(data) > _MOST_FIELDS:
            raise ValueError("it has too many fields")

    if not content_type.lower().startswith("multipart/form-data"):
        raise RequestError("the body must be multipart/form-data")
    try:
        parser = python_multipart.create_form_parser(
            {"Content-Type": content_type.encode("latin-1")},
            lambda field: keep(field.field_name, (field.value or b"").decode()),
            lambda file: keep(file.field_name, cast(io.BytesIO, file.file_object).getvalue()),
            config={"MAX_MEMORY_FILE_SIZE": len(text)},  # so that nothing is written to disk
        )
        parser.write(text)
        parser.finalize()
    except ValueError as error:
        raise RequestError(f"the body is not a valid form: {error}") from None
    return data


def _check_counts(text: bytes) -> None:
    """Before it is parsed, which takes far more memory than the text."""
    if _is_too_many(text):  # counting what is in its strings too
        bare = text.replace(b"\\\\", b"").replace(b'\\"', b"")
        if _is_too_many(_without_strings(bare)):
            raise RequestError(
                f"the body has more than {_MOST_CONTAINERS:,} objects and arrays, or more than "
                f"{_MOST_VALUES:,} values",
                status=413,
            )


def _is_too_many(text: bytes) -> bool:
    n_containers = text.count(b"{") + text.count(b"[")
    return n_containers > _MOST_CONTAINERS or text.count(b",") > _MOST_VALUES


def _without_strings(text: bytes) -> bytes:
    """For JSON that has no escaped quotes."""
    codes = np.frombuffer(text, np.uint8)
    is_inside = np.logical_xor.accumulate(codes == ord('"'))
    return codes[~is_inside].tobytes()


def _path(data: Any, location: Sequence[int | str], fault: str) -> list[int | str]:
    """`location` without the labels that pydantic gives a union's members."""
    path = []
    labelled = None
    for count, key in enumerate(location, 1):
        is_last = count == len(location)
        if isinstance(data, dict) and data.get("type") == key and not (is_last or data is labelled):
            labelled = data
        elif isinstance(key, int) or (isinstance(data, dict) and key in data):
            path.append(key)
            data = data[key]
        elif is_last and fault == "missing":
            path.append(key)
    return path
