"""Streaming HTTP clients, as light as can be, since they share the cores with the server."""

import asyncio
import json
import re
import urllib.parse

from benchmarks.contenders import Request


def stream(url: str, request: Request) -> int:
    """Send all the prompts at once, and count the tokens."""

    async def everyone() -> list[int]:
        return await asyncio.gather(*(_one(url, prompt, request) for prompt in request["prompts"]))

    return sum(asyncio.run(everyone()))


async def _one(url: str, prompt: list[int], request: Request) -> int:
    fields = {name: request[name] for name in ("max_tokens", "ignore_eos")}
    fields |= {"prompt": prompt, "seed": 1, "temperature": 0.8, "stream": True}
    body = json.dumps(fields | {"stream_options": {"include_usage": True}})
    address = urllib.parse.urlsplit(url)
    reader, writer = await asyncio.open_connection(address.hostname, address.port)
    head = (
        f"Host: {address.netloc}\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    )
    writer.write(f"POST /v1/completions HTTP/1.1\r\n{head}\r\n\r\n{body}".encode())
    text = await reader.readuntil(b'"text":' if request.get("first_only") else b"[DONE]")
    writer.close()
    return int((re.findall(rb'"completion_tokens":(\d+)', text) or [1])[-1])
