"""The life of a POST request: admitted, read, answered, and cancelled if its client leaves."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from llamacffi.server import _bodies, _streaming
from llamacffi.server._catalog import Catalog
from llamacffi.server._errors import RequestError, explained
from llamacffi.server._task import Writer
from llamacffi.server._wire import Json, json_response

T = TypeVar("T")

_SILENCE = 60  # seconds that a client may pause in the middle of its body
_PREPARERS = 4  # more would only take turns at the GIL, and make the event loop wait for it


class Call(NamedTuple):
    """What a handler gets besides its body."""

    catalog: Catalog
    progress: Callable[[float], None]  # raises once the client has gone


class Post(NamedTuple):
    path: str
    body: type[_bodies.Body]
    handler: Callable[[Call, Any], Writer | Json]  # runs on a thread
    is_slow: bool = False  # it does all the work itself, rather than start generations


class Load:
    """The bounds on what the server takes on, and the threads that keep its event loop free."""

    def __init__(self, max_requests: int, max_body_bytes: int) -> None:
        for name, value in (("max_requests", max_requests), ("max_body_bytes", max_body_bytes)):
            if not isinstance(value, int) or value < 1:
                raise ValueError(f"{name} must be a whole number above 0, not {value!r}")
        self.max_requests, self.max_body_bytes = max_requests, max_body_bytes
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
    def __init__(self, post: Post, catalog: Catalog, load: Load) -> None:
        self._post, self._catalog, self._load = post, catalog, load

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        load = self._load
        if load.n_requests >= load.max_requests:
            message = f"the server is busy with {load.n_requests} requests: try again"
            raise RequestError(message, status=429, headers={"Retry-After": "1"})
        load.n_requests += 1
        try:
            if (data := await self._read(scope, receive)) is None:
                return
            work = asyncio.ensure_future(self._answer(data, scope, receive, send))
            leaving = asyncio.ensure_future(receive())  # after the body, only a disconnect comes
            try:
                await asyncio.wait([work, leaving], return_when=asyncio.FIRST_COMPLETED)
            finally:
                work.cancel()
                leaving.cancel()
            await asyncio.wait([work])
            if not work.cancelled():
                work.result()
        finally:
            load.n_requests -= 1

    async def _read(self, scope: Scope, receive: Receive) -> bytes | None:
        """The body, unless the client has gone."""
        limit, data = self._load.max_body_bytes, bytearray()
        declared = int(Headers(scope=scope).get("content-length", 0))
        while max(declared, len(data)) <= limit:
            try:
                async with asyncio.timeout(_SILENCE):
                    message = await receive()
            except TimeoutError:
                raise RequestError("the rest of the body did not come", status=408) from None
            if message["type"] == "http.disconnect":
                return None
            data += message.get("body", b"")
            if not message.get("more_body") and len(data) <= limit:
                return bytes(data)
        raise RequestError(f"the body is larger than {limit:,} bytes", status=413)

    async def _answer(self, data: bytes, scope: Scope, receive: Receive, send: Send) -> None:
        post, load, leash = self._post, self._load, _Leash()

        def handle() -> Writer | Response:
            answer = post.handler(Call(self._catalog, leash.check), _bodies.parse(post.body, data))
            return leash.hold(answer) if isinstance(answer, Writer) else json_response(answer)

        try:
            answer = await load.in_thread(handle, is_slow=post.is_slow)
            if isinstance(writer := answer, Writer):
                if writer.task.body.stream:
                    return await _streaming.stream(writer, send, load.in_thread)
                answer = await load.in_thread(lambda: _whole(writer), is_slow=True)
            assert isinstance(answer, Response)
        except Exception as error:
            answer = explained(error).response(scope)
        finally:
            leash.release()
        return await answer(scope, receive, send)


class _Leash:
    """Ends a request's work, even if a thread is still starting it."""

    def __init__(self) -> None:
        self._is_released = threading.Event()
        self._writer: Writer | None = None

    def check(self, fraction: float) -> None:
        if self._is_released.is_set():
            raise ConnectionAbortedError

    def hold(self, writer: Writer) -> Writer:
        self._writer = writer
        if self._is_released.is_set():
            self.release()
        return writer

    def release(self) -> None:
        self._is_released.set()
        for generation in self._writer.generations if self._writer else ():
            generation.cancel()


def _whole(writer: Writer) -> Response:
    frames = list(writer.opening())
    for index, generation in enumerate(writer.generations):
        result = _streaming.result_of(generation)
        # A client would try to run a call that was cut off.
        finished = {call.id for call in result.tool_calls}
        events = [e for e in generation.events() if not e.delta or e.delta.id in finished]
        for event in events:
            frames[:] = writer.take(index, event)
        frames[:] = writer.take(index, result)
    frames[:] = writer.closing()
    return json_response(writer.whole())
