"""Many streams at once, through the library and over HTTP, and what their users would measure."""

import asyncio
import contextlib
import json
import re
import socket
import statistics
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from benchmarks import random_models
from benchmarks.programs import OUTPUT, ROOT
from llamacffi import Context, Sampler

NEW_TOKENS = 128
LOG = OUTPUT / "server.log"


class Load(NamedTuple):
    n_streams: int
    prompt_length: int = 32
    variant: str = ""

    def __str__(self) -> str:
        streams = f"{self.n_streams} stream{'s' * (self.n_streams > 1)}"
        prompts = f"prompts of {self.prompt_length:,}" if self.prompt_length > 32 else ""
        return ", ".join(filter(None, [streams, prompts, self.variant]))


VARIANTS: dict[str, dict[str, Any]] = {
    "": {},
    "`draft=None`": {"draft": None},
    "greedy": {"sampler": Sampler(temperature=0)},
    "a penalty": {"sampler": Sampler(presence_penalty=1.5)},
    "`top_p` alone": {"sampler": Sampler(temperature=1, top_k=0, min_p=0)},
    "no truncation": {"sampler": Sampler(temperature=1, top_k=0, min_p=0, top_p=1)},
    "`logprobs=5`": {"logprobs": 5},
    "a regex": {"regex": "( [a-z]+){200}"},
}


class Timing(NamedTuple):
    rate: float  # tokens a second, with the prompts' time
    to_first: float  # the mean seconds until a stream's first token
    between: float  # and from one of its tokens to the next

    def __str__(self) -> str:
        return f"{self.rate:,.0f} | {1000 * self.to_first:.0f} | {1000 * self.between:.1f}"


def median(run: Callable[[int], Timing], rounds: int) -> Timing:
    run(0)  # a warm-up
    timings = [run(number) for number in range(1, rounds + 1)]
    return Timing(*map(statistics.median, zip(*timings, strict=True)))


def in_process(context: Context, load: Load, seed: int) -> Timing:
    prompts = random_models.prompts(load.n_streams, load.prompt_length, seed)
    options: dict[str, Any] = VARIANTS[load.variant] | {"max_tokens": NEW_TOKENS}
    began = time.perf_counter()
    jobs = [context.generate(prompt, **options) for prompt in prompts]
    # The end of each is noted before the next, which can only make a first token look late.
    ends = [(job.result(), time.perf_counter() - began) for job in jobs]
    return Timing(
        sum(len(result.tokens) for result, _ in ends) / ends[-1][1],
        statistics.fmean(end - result.generate_seconds for result, end in ends),
        statistics.fmean(r.generate_seconds / max(len(r.tokens) - 1, 1) for r, _ in ends),
    )


@contextlib.contextmanager
def serving(command: Sequence[object]) -> Iterator[int]:
    """Gives the port, once the server is ready. Its output goes to `LOG`."""
    with socket.create_server(("127.0.0.1", 0)) as trial:
        port = trial.getsockname()[1]
    OUTPUT.mkdir(parents=True, exist_ok=True)
    line = [*map(str, command), "--port", str(port)]
    with (
        LOG.open("w") as log,
        subprocess.Popen(line, stdout=log, stderr=log, cwd=ROOT) as process,
    ):
        try:
            while not _is_ready(port):
                if process.poll() is not None:
                    raise RuntimeError(f"{line[0]} has stopped: see {log.name}")
                time.sleep(0.2)
            yield port
        finally:
            process.kill()


def _is_ready(port: int) -> bool:
    with contextlib.suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/health"):
        return True
    return False


def over_http(port: int, load: Load, seed: int) -> Timing:
    prompts = random_models.prompts(load.n_streams, load.prompt_length, seed)

    async def everyone() -> list[tuple[int, float, float]]:
        return await asyncio.gather(*(_client(port, prompt) for prompt in prompts))

    began = time.perf_counter()
    streams = asyncio.run(everyone())
    return Timing(
        sum(count for count, _, _ in streams) / (max(end for _, _, end in streams) - began),
        statistics.fmean(first - began for _, first, _ in streams),
        statistics.fmean((end - first) / max(count - 1, 1) for count, first, end in streams),
    )


async def _client(port: int, prompt: str) -> tuple[int, float, float]:
    """Its tokens, and when the first and the last came. It is light, as it shares the cores."""
    fields = {"prompt": prompt, "max_tokens": NEW_TOKENS, "stream": True}
    body = json.dumps(fields | {"stream_options": {"include_usage": True}})
    head = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=1 << 24)
    writer.write(f"POST /v1/completions HTTP/1.1\r\n{head}\r\n\r\n{body}".encode())
    await reader.readuntil(b'"text":')
    first = time.perf_counter()
    text = await reader.readuntil(b"[DONE]")
    writer.close()
    return int(re.findall(rb'"completion_tokens":(\d+)', text)[-1]), first, time.perf_counter()
