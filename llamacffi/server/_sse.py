"""Sends generations as they grow."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeAlias

from starlette.types import Send

from llamacffi import Event, Generation, Result
from llamacffi.server._errors import RequestError, explained
from llamacffi.server._task import Writer
from llamacffi.server._wire import server_sent

_Item: TypeAlias = tuple[int, Event | None]  # `None` once that generation has ended

_KEEP_ALIVE = 15  # seconds; proxies and clients give up on a silent stream, as in a long prefill
_BACKLOG = 64  # events that are written at once
_HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-cache"),
    (b"x-accel-buffering", b"no"),  # or nginx holds the stream back
]


class UnreadError(Exception):
    """The client has stopped reading."""


def result_of(generation: Generation) -> Result:
    """Raises `RequestError` for a generation that was cancelled or met a dead end."""
    try:
        result = generation.result()
    except ValueError as error:  # such as a constraint that allows only banned tokens
        raise RequestError(str(error)) from None
    if result.finish_reason == "cancelled":
        raise RequestError("the model was closed", status=503, headers={"Retry-After": "5"})
    return result


async def stream(
    writer: Writer, send: Send, in_thread: Callable[[Callable[[], bytes]], Awaitable[bytes]]
) -> None:
    queue: asyncio.Queue[_Item] = asyncio.Queue(_BACKLOG)

    async def write(data: bytes, *, more: bool = True) -> None:
        if data or not more:
            await send({"type": "http.response.body", "body": data, "more_body": more})

    def ending(index: int) -> bytes:
        data = server_sent(writer.take(index, result_of(writer.generations[index])))
        is_last = len(writer.results) == len(writer.generations)
        return data + server_sent(writer.closing()) if is_last else data

    await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
    readers = [
        asyncio.ensure_future(_read(index, generation, queue))
        for index, generation in enumerate(writer.generations)
    ]
    data = b""
    try:
        data = server_sent(writer.opening())
        while len(writer.results) < len(readers):
            if queue.empty() or len(data) > 1 << 16:
                await write(data)
                data = b""
            match await _next(queue):
                case None:
                    data += b": keep-alive\n\n"
                case index, None:
                    await write(data)
                    data = b""
                    data = await in_thread(lambda index=index: ending(index))  # type: ignore[misc]
                case index, Event() as event:
                    data += server_sent(writer.take(index, event))
    except UnreadError:
        raise
    except Exception as error:
        data += server_sent(writer.failure(explained(error)))
    finally:
        for reader in readers:
            reader.cancel()
    await write(data, more=False)


async def _read(index: int, generation: Generation, queue: asyncio.Queue[_Item]) -> None:
    try:
        async for event in generation.events():
            await queue.put((index, event))
    except Exception:  # `result_of` raises it again
        pass
    await queue.put((index, None))


async def _next(queue: asyncio.Queue[_Item]) -> _Item | None:
    if not queue.empty():
        return queue.get_nowait()
    try:
        async with asyncio.timeout(_KEEP_ALIVE):
            return await queue.get()
    except TimeoutError:
        return None
