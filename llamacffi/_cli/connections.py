"""Bounds uvicorn's connections.

It waits for ever on a client that sends nothing, sends half a header or stops reading, and it
accepts connections until the process has no file descriptor left.
"""

import asyncio
import contextlib
import functools
import socket
import sys
import time
from typing import Any

import uvicorn
from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.protocols.http.auto import AutoHTTPProtocol

_HEADER_SECONDS = 10
_UNREAD_SECONDS = 30
_IDLE_SECONDS = 75  # longer than clients keep a connection, so that they close it first
_SPARE = 1024  # connections, beyond one for each request
_BACKLOG = 2048
_STATE_KEY = "llamacffi.connection"


class Server(uvicorn.Server):
    def __init__(self, app: ASGIApp, max_requests: int, grace: int) -> None:
        n_descriptors = _allow_descriptors(2 * (max_requests + _SPARE))
        self._open: dict[_Connection, None] = {}  # the one that has waited longest is first
        config = uvicorn.Config(
            functools.partial(_tracked, app),
            interface="asgi3",
            http=functools.partial(_Connection, self._open, n_descriptors // 2),  # type: ignore[arg-type]
            backlog=n_descriptors // 16,  # so many are accepted before any is counted
            log_config=None,
            access_log=False,  # it would show query strings, where some clients put a key
            server_header=False,
            proxy_headers=False,
            ws="none",
            timeout_keep_alive=_IDLE_SECONDS,
            timeout_graceful_shutdown=grace,
        )
        config.load()  # now, so that the first request does not wait for its imports
        super().__init__(config)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        for listener in sockets or ():
            listener.listen(_BACKLOG)

    async def on_tick(self, counter: int) -> bool:
        if counter % 10 == 0:  # once a second
            now = time.monotonic()
            for connection in list(self._open):
                connection.check(now)
        return await super().on_tick(counter)


class _Connection(AutoHTTPProtocol):  # type: ignore[valid-type,misc]
    def __init__(self, others: dict["_Connection", None], limit: int, **options: Any) -> None:
        options["app_state"] = {**options["app_state"], _STATE_KEY: self}
        super().__init__(**options)
        self._open = others
        self._limit = limit
        self._n_requests = 0
        self._header_began: float | None = time.monotonic()
        self._last_read = time.monotonic()  # when the client last took any of the answer
        self._n_unread = 0

    def connection_made(self, transport: asyncio.Transport) -> None:
        super().connection_made(transport)
        self._socket = transport
        self._open[self] = None
        if len(self._open) > self._limit:  # the newest may be a real client's
            next(other for other in self._open if not other.is_busy).drop()

    def connection_lost(self, error: Exception | None) -> None:
        self._open.pop(self, None)
        super().connection_lost(error)

    def data_received(self, data: bytes) -> None:
        if not self.is_busy and self._header_began is None:
            self._header_began = time.monotonic()
        super().data_received(data)

    @property
    def is_busy(self) -> bool:
        return self._n_requests > 0

    def begin_request(self) -> None:
        self._n_requests += 1
        self._header_began = None

    def end_request(self) -> None:
        self._n_requests -= 1
        if self in self._open:
            self._open[self] = self._open.pop(self)

    def check(self, now: float) -> None:
        n_unread = self._socket.get_write_buffer_size()
        if not n_unread or n_unread < self._n_unread:
            self._last_read = now
        self._n_unread = n_unread
        is_late = self._header_began is not None and now - self._header_began > _HEADER_SECONDS
        if is_late or now - self._last_read > _UNREAD_SECONDS:
            self.drop()

    def drop(self) -> None:
        del self._open[self]
        self._socket.abort()


async def _tracked(app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] != "http":
        return await app(scope, receive, send)
    connection = scope["state"][_STATE_KEY]
    connection.begin_request()
    try:
        return await app(scope, receive, send)
    finally:
        connection.end_request()


def _allow_descriptors(wanted: int) -> int:
    """How many the process may have open, up to `wanted`."""
    if sys.platform == "win32":
        return wanted
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < wanted:
        with contextlib.suppress(ValueError, OSError):
            raised = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (raised, hard))
            soft = raised
        return soft
    return wanted
