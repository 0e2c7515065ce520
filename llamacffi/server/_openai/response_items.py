"""The pages of `/v1/responses/{id}/input_items`."""

import hashlib
from collections.abc import Mapping

from llamacffi.server._errors import RequestError
from llamacffi.server._openai.response_input import Item, Message, Text, Thought
from llamacffi.server._wire import Json, dumps

_PAGE = 20
_LARGEST_PAGE = 100


def listed(item: Item, position: int) -> Json:
    """An input item as the API gives it back: with an id, and with a message's text in parts."""
    fields = item.model_dump(exclude_none=True, exclude={"images"})
    if "id" not in fields:  # the same when it is sent again, so that the store keeps it once
        fields["id"] = "item_" + hashlib.sha256(dumps([position, fields])).hexdigest()[:32]
    if isinstance(item, Message):
        is_reply = item.role == "assistant"
        parts = item.content
        if isinstance(parts, str):
            parts = [Text(type="text", text=parts)]
        content = [_part(part.model_dump(), is_reply) for part in parts]
        fields |= {"type": "message", "content": content}
    elif isinstance(fields.get("output"), list):
        fields["output"] = [_part(part, False) for part in fields["output"]]
    return fields if isinstance(item, Thought) else fields | {"status": "completed"}


def page(items: list[Json], query: Mapping[str, str]) -> Json:
    order = query.get("order", "desc")
    limit = query.get("limit", str(_PAGE))
    if order not in ("asc", "desc"):
        raise RequestError("it must be asc or desc", "order")
    if limit not in map(str, range(1, _LARGEST_PAGE + 1)):
        raise RequestError(f"it must be from 1 to {_LARGEST_PAGE}", "limit")
    rest = items if order == "asc" else items[::-1]
    after = query.get("after")
    if after:
        ids = [item["id"] for item in rest]
        if after not in ids:
            raise RequestError(f"there is no item {after!r}", "after", status=404)
        rest = rest[ids.index(after) + 1 :]
    data = rest[: int(limit)]
    return {
        "object": "list",
        "data": data,
        "first_id": data[0]["id"] if data else "",
        "last_id": data[-1]["id"] if data else "",
        "has_more": len(rest) > len(data),
    }


def _part(part: Json, is_reply: bool) -> Json:
    if "text" not in part:
        return part | {"detail": "auto"} if "image_url" in part else part
    if is_reply:
        return {"type": "output_text", "text": part["text"], "annotations": []}
    return {"type": "input_text", "text": part["text"]}
