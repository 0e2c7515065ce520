"""HTTP clients that reach the application with no socket, and stream its answers."""

import asyncio
import contextlib
import queue
import threading
import weakref
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from typing import Any, TypeAlias

import httpx2
from starlette.applications import Starlette
from starlette.types import Message

from llamacffi.server._app import create_app, unload_models
from llamacffi.server._registry import Given

_Item: TypeAlias = Message | BaseException | None  # `None` once the application has returned

# The caller is the only client, so it needs no key or host name, and its requests wait their turn.
_DEFAULTS: dict[str, Any] = {"api_key": False, "allowed_hosts": ["*"], "max_requests": 4096}
_CLIENT: dict[str, Any] = {"base_url": "http://localhost", "timeout": None, "trust_env": False}

_tasks: set[asyncio.Future[None]] = set()  # asyncio keeps only weak references to them


def http_client(models: Given | Mapping[str, Given], **options: Any) -> httpx2.Client:
    """A client for the `http_client=` of OpenAI's and Anthropic's SDKs, which needs no server.

    It takes the arguments of `create_app`, and answers at any base URL. Closing a response cancels
    its work, and closing the client unloads the models that it loaded.
    """
    return httpx2.Client(transport=_Transport(create_app(models, **_DEFAULTS | options)), **_CLIENT)


def async_http_client(models: Given | Mapping[str, Given], **options: Any) -> httpx2.AsyncClient:
    """As `http_client`, for the SDKs' asyncio clients."""
    transport = _AsyncTransport(create_app(models, **_DEFAULTS | options))
    return httpx2.AsyncClient(transport=transport, **_CLIENT)


class _Exchange:
    """One request, as the application sees it. httpx2's ASGITransport would buffer the answer."""

    def __init__(self, request: httpx2.Request, deliver: Callable[[_Item], None]) -> None:
        self._request = request
        self._deliver = deliver
        self._unread: bytes | None = request.content
        self.left = asyncio.Event()
        self.timeout: float | None = request.extensions.get("timeout", {}).get("read")

    async def run(self, app: Starlette) -> None:
        url = self._request.url
        scope = {
            "type": "http",
            "http_version": "1.1",
            "method": self._request.method,
            "scheme": url.scheme,
            "path": url.path,
            "query_string": url.query,
            "headers": [(name.lower(), value) for name, value in self._request.headers.raw],
        }
        try:
            await app(scope, self._receive, self._send)
        except Exception as error:
            self._deliver(error)
        finally:
            self._deliver(None)

    def timed_out(self) -> httpx2.ReadTimeout:
        return httpx2.ReadTimeout(f"no answer in {self.timeout} s", request=self._request)

    def checked(self, item: _Item) -> Message:
        if isinstance(item, BaseException):
            raise item
        if item is None:
            raise httpx2.ReadError("the answer was cut off", request=self._request)
        return item

    async def _receive(self) -> Message:
        body = self._unread
        self._unread = None
        if body is not None:
            return {"type": "http.request", "body": body}
        await self.left.wait()
        return {"type": "http.disconnect"}

    async def _send(self, message: Message) -> None:
        self._deliver(message)


class _Transport(httpx2.BaseTransport):
    """Runs the application on an event loop of its own."""

    def __init__(self, app: Starlette) -> None:
        self._app = app
        self._loop = loop = asyncio.new_event_loop()
        thread = threading.Thread(target=_run, args=[loop], name="llamacffi-client", daemon=True)
        thread.start()
        self._stop = weakref.finalize(self, loop.call_soon_threadsafe, loop.stop)
        self._stop.atexit = False
        self._thread = thread

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        request.read()
        stream = _Stream(request, self._app, self._loop, keeps=self)
        try:
            start = stream.take()
        except BaseException:
            stream.close()
            raise
        return httpx2.Response(start["status"], headers=start["headers"], stream=stream)

    def close(self) -> None:
        self._stop()
        self._thread.join()
        unload_models(self._app)


def _run(loop: asyncio.AbstractEventLoop) -> None:
    with asyncio.Runner(loop_factory=lambda: loop) as runner:  # which cancels what is left
        runner.get_loop().run_forever()


class _Stream(httpx2.SyncByteStream):
    def __init__(
        self,
        request: httpx2.Request,
        app: Starlette,
        loop: asyncio.AbstractEventLoop,
        keeps: object,
    ) -> None:
        self._transport = keeps  # whose loop stops when it is collected
        self._items: queue.SimpleQueue[_Item] = queue.SimpleQueue()
        self._exchange = _Exchange(request, self._items.put)
        asyncio.run_coroutine_threadsafe(self._exchange.run(app), loop)
        self._leave = weakref.finalize(self, _leave, self._exchange, loop)

    def take(self) -> Message:
        try:
            return self._exchange.checked(self._items.get(timeout=self._exchange.timeout))
        except queue.Empty:
            raise self._exchange.timed_out() from None

    def __iter__(self) -> Iterator[bytes]:
        while True:
            message = self.take()
            yield message.get("body", b"")
            if not message.get("more_body"):
                return

    def close(self) -> None:
        self._leave()


def _leave(exchange: _Exchange, loop: asyncio.AbstractEventLoop) -> None:
    with contextlib.suppress(RuntimeError):  # the loop has closed
        loop.call_soon_threadsafe(exchange.left.set)


class _AsyncTransport(httpx2.AsyncBaseTransport):
    """Runs the application on the caller's event loop."""

    def __init__(self, app: Starlette) -> None:
        self._app = app

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        await request.aread()
        stream = _AsyncStream(request, self._app)
        try:
            start = await stream.take()
        except BaseException:
            await stream.aclose()
            raise
        return httpx2.Response(start["status"], headers=start["headers"], stream=stream)

    async def aclose(self) -> None:
        await asyncio.to_thread(unload_models, self._app)


class _AsyncStream(httpx2.AsyncByteStream):
    def __init__(self, request: httpx2.Request, app: Starlette) -> None:
        self._items: asyncio.Queue[_Item] = asyncio.Queue()
        self._exchange = _Exchange(request, self._items.put_nowait)
        self._work = asyncio.ensure_future(self._exchange.run(app))
        _tasks.add(self._work)
        self._work.add_done_callback(_tasks.discard)
        weakref.finalize(self, _leave, self._exchange, asyncio.get_running_loop())

    async def take(self) -> Message:
        try:
            async with asyncio.timeout(self._exchange.timeout):
                item = await self._items.get()
        except TimeoutError:
            raise self._exchange.timed_out() from None
        return self._exchange.checked(item)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        while True:
            message = await self.take()
            yield message.get("body", b"")
            if not message.get("more_body"):
                return

    async def aclose(self) -> None:
        self._exchange.left.set()
        await asyncio.wait([self._work])
