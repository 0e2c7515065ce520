"""How values are written for clients."""

import secrets
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import pydantic_core
from starlette.responses import Response

Json: TypeAlias = dict[str, Any]
Frame: TypeAlias = Json | bytes  # one event of a stream; bytes are its data as they stand


def dumps(value: object) -> bytes:
    return pydantic_core.to_json(value, inf_nan_mode="null")


def json_response(
    value: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    return Response(dumps(value), status, headers, "application/json")


def server_sent(frames: Iterable[Frame]) -> bytes:
    """Server-sent events. A frame's `type`, if it has one, names its event."""
    parts = []
    for frame in frames:
        if isinstance(frame, dict) and "type" in frame:
            parts.append(b"event: %s\n" % frame["type"].encode())
        parts.append(b"data: %s\n\n" % (frame if isinstance(frame, bytes) else dumps(frame)))
    return b"".join(parts)


def new_id(prefix: str) -> str:
    """It cannot be guessed, since knowing a response's id is enough to read it."""
    return prefix + secrets.token_hex(16)
