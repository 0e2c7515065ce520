"""Errors, in the shape that each dialect gives them."""

import contextlib
import logging
import re
import traceback
from collections.abc import Iterator, Mapping

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import Scope

from llamacffi import ContextFullError, ModelError
from llamacffi.server._wire import Json, json_response

logger = logging.getLogger("llamacffi.server")

_LONGEST = 1000  # characters of a message, which may quote the request
_OPENAI_TYPES = {
    401: "authentication_error",
    429: "rate_limit_error",
    500: "server_error",
    503: "server_error",
}
_ANTHROPIC_TYPES = _OPENAI_TYPES | {
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    500: "api_error",
    503: "overloaded_error",
}


class RequestError(Exception):
    """Why a request gets no answer. `param` is the field at fault."""

    def __init__(
        self,
        message: str,
        param: str | None = None,
        *,
        status: int = 400,
        code: str | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        named = message if not param or message.startswith(param) else f"{param}: {message}"
        super().__init__(named[:_LONGEST].encode(errors="replace").decode())
        self.param = param
        self.status = status
        self.code = code
        self.headers = headers

    def for_openai(self) -> Json:
        kind = _OPENAI_TYPES.get(self.status, "invalid_request_error")
        error = {"message": str(self), "type": kind, "param": self.param, "code": self.code}
        return {"error": error}

    def for_anthropic(self) -> Json:
        kind = _ANTHROPIC_TYPES.get(self.status, "invalid_request_error")
        error: Json = {"type": kind, "message": str(self)}
        if self.code == "thread_unsupported_request":
            error["details"] = {"error_code": self.code}
        return {"type": "error", "error": error, "request_id": None}

    def response(self, scope: Scope) -> Response:
        body = self.for_anthropic() if is_from_anthropic(scope) else self.for_openai()
        return json_response(body, self.status, self.headers)


def is_from_anthropic(scope: Scope) -> bool:
    is_its_route = re.search(r"/messages(/|$)", scope["path"])
    return bool(is_its_route) or "anthropic-version" in Headers(scope=scope)


@contextlib.contextmanager
def attributed_to(param: str, fields: Mapping[str, str] | None = None) -> Iterator[None]:
    """Puts the library's refusals down to the field for their argument, or else to `param`."""
    try:
        yield
    except ContextFullError as error:
        # Clients that shorten their history look for these words.
        message = f"the prompt is too long for the model's maximum context length: {error}"
        raise RequestError(message, param, code="context_length_exceeded") from None
    except (ValueError, TypeError, ModelError) as error:
        argument = getattr(error, "param", None)
        if argument is None and isinstance(error, ModelError):  # such as a file that has changed
            raise RequestError(str(error), "model") from None
        raise RequestError(str(error), (fields or {}).get(argument or "", param)) from None


def explained(error: Exception) -> RequestError:
    """A fault of our own is logged without its message, which could quote a prompt."""
    if isinstance(error, RequestError):
        return error
    frames = "".join(traceback.format_tb(error.__traceback__))
    logger.error("a request failed with %s\n%s", type(error).__name__, frames)
    return RequestError(f"the server failed: {type(error).__name__}: {error}", status=500)
