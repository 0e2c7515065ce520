"""The lines of OpenAI's batch format, which the server answers in this process."""

import secrets
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple

from llamacffi import Context, LibraryError, Model
from llamacffi._cli.inputs import Record


class Answer(NamedTuple):
    line: dict[str, Any]
    fault: str | None


def is_request(record: Record) -> bool:
    try:
        return record.fields.keys() >= {"custom_id", "body"}
    except ValueError:
        return False


class Requests:
    """It starts at the first request, so that other inputs need no `server` extra."""

    def __init__(self, served: Context | Model, options: dict[str, Any], n_at_once: int) -> None:
        self._served = served
        self._options = options
        self._client: Any = None
        self._threads = ThreadPoolExecutor(n_at_once)

    def start(self, record: Record) -> Future[Answer]:
        fields = record.fields
        url = fields.get("url")
        body = fields["body"]
        if not (isinstance(url, str) and url.startswith("/") and isinstance(body, dict)):
            raise ValueError('a request needs a "url" such as /v1/chat/completions, and a "body"')
        if fields.get("method", "POST") != "POST" or body.get("stream"):
            raise ValueError("a request in a batch must be a POST, and cannot be streamed")
        self._client = self._client or self._connect()
        return self._threads.submit(self._post, fields["custom_id"], url, body)

    def _connect(self) -> Any:
        try:
            from llamacffi.server import http_client
        except ModuleNotFoundError as error:
            advice = "install llamacffi's server extra"
            raise LibraryError(f"OpenAI's batch format needs {error.name}: {advice}") from None
        return http_client(self._served, options={"*": self._options})

    def _post(self, custom_id: object, url: str, body: dict[str, Any]) -> Answer:
        response = self._client.post(url, json=body)
        answer = response.json()
        whole = {"status_code": response.status_code, "request_id": _new_id("req_"), "body": answer}
        fault = None if response.is_success else answer["error"]["message"]
        return Answer(_line(custom_id, whole, None), fault)


def failure(record: Record, message: str) -> dict[str, Any]:
    """The line for a request that could not be sent."""
    return _line(record.fields["custom_id"], None, {"code": "invalid_request", "message": message})


def _line(custom_id: object, response: object, error: object) -> dict[str, Any]:
    return {
        "id": _new_id("batch_req_"),
        "custom_id": custom_id,
        "response": response,
        "error": error,
    }


def _new_id(prefix: str) -> str:
    return prefix + secrets.token_hex(12)
