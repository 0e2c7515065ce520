"""The pages that describe the served models."""

import datetime

from starlette.requests import Request
from starlette.responses import Response

from llamacffi.server._catalog import Catalog, Served
from llamacffi.server._dialects.common import token_text
from llamacffi.server._errors import RequestError, is_from_anthropic
from llamacffi.server._wire import Json, json_response


class Listing:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._started = datetime.datetime.now(datetime.UTC).replace(microsecond=0)

    async def all(self, request: Request) -> Response:
        data = [self._described(served, request) for served in self._catalog.models.values()]
        page = {"has_more": False, "first_id": data[0]["id"], "last_id": data[-1]["id"]}
        kind = page if is_from_anthropic(request.scope) else {"object": "list"}
        return json_response({**kind, "data": data})

    async def one(self, request: Request) -> Response:
        if not (served := self._catalog.models.get(name := request.path_params["name"])):
            message = f"there is no model {name!r}, only {', '.join(self._catalog.models)}"
            raise RequestError(message, "model", status=404, code="model_not_found")
        return json_response(self._described(served, request))

    async def tokenizer_info(self, request: Request) -> Response:
        served = self._catalog.find_tokenizer(request.query_params.get("model"))
        vocab = served.model.vocab
        ids = {f"{name}_token": getattr(vocab, name) for name in ("bos", "eos", "pad")}
        names = {key: None if t is None else token_text(vocab, t) for key, t in ids.items()}
        return json_response(names | {"chat_template": served.template})

    def _described(self, served: Served, request: Request) -> Json:
        if not is_from_anthropic(request.scope):
            return {
                "id": served.name,
                "object": "model",
                "created": int(self._started.timestamp()),
                "owned_by": "llamacffi",
                "max_model_len": served.window,
            }
        return {
            "id": served.name,
            "type": "model",
            "display_name": served.name,
            "created_at": self._started,
            "lifecycle": "active",
            "max_input_tokens": served.window,
            "max_tokens": served.window,
            **dict.fromkeys(("capabilities", "deprecated_at", "retires_at", "line")),
        }
