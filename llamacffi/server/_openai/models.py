"""The pages that describe the served models."""

import asyncio
import contextlib
import datetime

from starlette.requests import Request
from starlette.responses import Response

from llamacffi.server._common import token_text
from llamacffi.server._errors import RequestError, is_from_anthropic
from llamacffi.server._loading import Entry
from llamacffi.server._registry import ModelRegistry
from llamacffi.server._scope import CancelScope
from llamacffi.server._wire import Json, json_response


class Listing:
    def __init__(self, registry: ModelRegistry) -> None:
        self._registry = registry
        self._started = datetime.datetime.now(datetime.UTC).replace(microsecond=0)

    async def all(self, request: Request) -> Response:
        data = [self._described(entry, request) for entry in self._registry.entries.values()]
        page = {"has_more": False, "first_id": data[0]["id"], "last_id": data[-1]["id"]}
        kind = page if is_from_anthropic(request.scope) else {"object": "list"}
        return json_response({**kind, "data": data})

    async def one(self, request: Request) -> Response:
        name = request.path_params["name"]
        entry = self._registry.entries.get(name)
        if not entry:
            message = f"there is no model {name!r}, only {', '.join(self._registry.entries)}"
            raise RequestError(message, "model", status=404, code="model_not_found")
        return json_response(self._described(entry, request))

    async def tokenizer_info(self, request: Request) -> Response:
        with contextlib.closing(CancelScope()) as scope:
            scope.acquire(self._registry, request.query_params.get("model"), None)
            served = await asyncio.wrap_future(scope.model)
            vocab = served.model.vocab
            ids = {f"{name}_token": getattr(vocab, name) for name in ("bos", "eos", "pad")}
            names = {key: None if t is None else token_text(vocab, t) for key, t in ids.items()}
        return json_response(names | {"chat_template": served.template})

    def _described(self, entry: Entry, request: Request) -> Json:
        if not is_from_anthropic(request.scope):
            return {
                "id": entry.name,
                "object": "model",
                "created": int(self._started.timestamp()),
                "owned_by": "llamacffi",
                "max_model_len": entry.n_ctx,
            }
        return {
            "id": entry.name,
            "type": "model",
            "display_name": entry.name,
            "created_at": self._started,
            "lifecycle": "active",
            "max_input_tokens": entry.n_ctx,
            "max_tokens": entry.n_ctx,
            **dict.fromkeys(("capabilities", "deprecated_at", "retires_at", "line")),
        }
