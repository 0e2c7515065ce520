"""The life of a POST request: admitted, read, answered, and cancelled if its client leaves."""

import asyncio
import contextlib
import functools
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse, Response
from starlette.types import Message, Receive, Scope, Send

from llamacffi._config.model_options import Task
from llamacffi.server import _bodies, _sse
from llamacffi.server._errors import RequestError, explained
from llamacffi.server._middleware import client_of
from llamacffi.server._registry import ModelRegistry
from llamacffi.server._scope import CancelScope
from llamacffi.server._served import ServedModel
from llamacffi.server._task import Writer
from llamacffi.server._wire import Json, json_response, server_sent

T = TypeVar("T")

_SILENCE = 60  # seconds that a client may pause in the middle of its body
_SLOWEST = 10_000  # bytes a second, at which a body must come after that time
_UNREAD = 30  # seconds that a client may leave its answer unread
_PREPARERS = 4  # more would only take turns at the GIL, and make the event loop wait for it


class Call(NamedTuple):
    """What a handler gets besides its body."""

    served: ServedModel
    client: str  # stands for its API key
    progress: Callable[[float], None]  # raises once the client has gone


class Post(NamedTuple):
    path: str
    body: type[_bodies.Body]
    handler: Callable[[Call, Any], Writer | Json]  # runs on a thread
    task: Task | None = "generate"  # `None` if it needs only a tokenizer
    is_slow: bool = False  # it does all the work itself, rather than start generations


class Load:
    """The bounds on what the server takes on, and the threads that keep its event loop free."""

    def __init__(self, max_requests: int, max_body_bytes: int) -> None:
        for name, value in (("max_requests", max_requests), ("max_body_bytes", max_body_bytes)):
            if not isinstance(value, int) or value < 1:
                raise ValueError(f"{name} must be a whole number above 0, not {value!r}")
        self.max_requests = max_requests
        self.max_body_bytes = max_body_bytes
        self.n_requests = 0
        self._preparers = ThreadPoolExecutor(_PREPARERS, "llamacffi-prepare")
        self._waiters = ThreadPoolExecutor(max_requests, "llamacffi-wait")

    async def in_thread(self, function: Callable[[], T], *, is_slow: bool = False) -> T:
        if not is_slow:
            return await asyncio.wrap_future(self._preparers.submit(function))
        # Submitting may start a thread and wait for it, which takes milliseconds on busy cores.
        return await asyncio.wrap_future(
            await self.in_thread(lambda: self._waiters.submit(function))
        )


class Endpoint:
    def __init__(self, post: Post, registry: ModelRegistry, load: Load) -> None:
        self._post = post
        self._registry = registry
        self._load = load

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        load = self._load
        if load.n_requests >= load.max_requests:
            message = f"the server is busy with {load.n_requests} requests: try again"
            raise RequestError(message, status=429, headers={"Retry-After": "1"})
        load.n_requests += 1
        exchange = _Exchange(scope, receive, send)
        try:
            data = await self._read(scope, receive)
            if data is None:
                return
            work = asyncio.ensure_future(self._answer(data, exchange))
            leaving = asyncio.ensure_future(receive())  # after the body, only a disconnect comes
            try:
                await asyncio.wait([work, leaving], return_when=asyncio.FIRST_COMPLETED)
            finally:
                work.cancel()
                leaving.cancel()
            await asyncio.wait([work])
            if not work.cancelled():
                work.result()
        except asyncio.CancelledError:  # the server has stopped waiting for its requests
            retry = {"Retry-After": "5"}
            await exchange.fail(RequestError("the server is stopping", status=503, headers=retry))
            raise
        except _sse.UnreadError:
            pass
        finally:
            load.n_requests -= 1

    async def _read(self, scope: Scope, receive: Receive) -> bytes | None:
        """The body, unless the client has gone."""
        limit = self._load.max_body_bytes
        data = bytearray()
        declared = int(Headers(scope=scope).get("content-length", 0))
        began = time.monotonic()
        while max(declared, len(data)) <= limit:
            ahead = began + len(data) / _SLOWEST - time.monotonic()
            try:
                async with asyncio.timeout(_SILENCE + min(ahead, 0)):
                    message = await receive()
            except TimeoutError:
                raise RequestError("the rest of the body did not come", status=408) from None
            if message["type"] == "http.disconnect":
                return None
            data += message.get("body", b"")
            if not message.get("more_body") and len(data) <= limit:
                return bytes(data)
        raise RequestError(f"the body is larger than {limit:,} bytes", status=413)

    async def _answer(self, data: bytes, exchange: "_Exchange") -> None:
        post = self._post
        load = self._load
        scope = CancelScope()

        def prepare() -> Writer | Response | Callable[[], Writer | Response]:
            """The answer if the model is loaded, or else the rest of the work."""
            body = _bodies.parse(
                post.body, data, Headers(scope=exchange.scope).get("content-type", "")
            )
            scope.acquire(self._registry, body.model, post.task)
            return handle(body) if scope.model.done() else functools.partial(handle, body)

        def handle(body: _bodies.Body) -> Writer | Response:
            call = Call(scope.served(), client_of(exchange.scope), scope.check)
            answer = post.handler(call, body)
            if not isinstance(answer, Writer):
                return json_response(answer)
            for generation in answer.generations:
                scope.on_close(generation.cancel)
            return answer

        try:
            answer = await load.in_thread(prepare, is_slow=post.is_slow)
            if not isinstance(answer, Writer | Response):
                await asyncio.wrap_future(scope.model)
                answer = await load.in_thread(answer, is_slow=post.is_slow)
            writer = answer
            if isinstance(writer, Writer):
                if writer.task.body.stream:
                    exchange.writer = writer
                    return await _sse.stream(writer, exchange.send, load.in_thread)
                for generation in writer.generations:
                    with contextlib.suppress(Exception):  # `_whole` raises it again
                        await generation
                answer = await load.in_thread(lambda: _whole(writer))
            assert isinstance(answer, Response)
        except _sse.UnreadError:
            raise
        except Exception as error:
            return await exchange.fail(explained(error))
        finally:
            scope.close()
        return await answer(exchange.scope, exchange.receive, exchange.send)


class _Exchange:
    """One request's way to its client, which knows how far the answer has got."""

    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self.scope = scope
        self.receive = receive
        self._send = send
        self.writer: Writer | None = None  # of a stream
        self._has_begun = False
        self._has_ended = False

    async def send(self, message: Message) -> None:
        try:
            async with asyncio.timeout(_UNREAD):
                await self._send(message)
        except TimeoutError:
            raise _sse.UnreadError from None
        self._has_begun = True
        self._has_ended = "body" in message and not message.get("more_body")

    async def fail(self, error: RequestError) -> None:
        """End the answer with `error`, in the dialect's shape."""
        if not self._has_begun:
            await error.response(self.scope)(self.scope, self.receive, self.send)
        elif self.writer and not self._has_ended:
            data = server_sent(self.writer.failure(error))
            await self.send({"type": "http.response.body", "body": data})


def _whole(writer: Writer) -> Response:
    frames = list(writer.opening())
    for index, generation in enumerate(writer.generations):
        result = _sse.result_of(generation)
        # A client would try to run a call that was cut off.
        finished = {call.id for call in result.tool_calls}
        events = [e for e in generation.events() if not e.delta or e.delta.id in finished]
        for event in events:
            frames[:] = writer.take(index, event)
        frames[:] = writer.take(index, result)
    frames[:] = writer.closing()
    whole = writer.whole()
    return PlainTextResponse(whole) if isinstance(whole, str) else json_response(whole)
