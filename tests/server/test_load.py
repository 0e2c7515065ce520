"""Full queues, clients that leave, failures in mid-stream, and the end of the process."""

import asyncio
import contextlib
import json
import os
import random
import signal
import socket
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import anthropic
import httpx
import numpy as np
import openai
import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from llamacffi import Sampler
from llamacffi.server import create_app
from tests.server.support import HI, command, frames, running, until
from tests.support import cli, needs_fork, paused
from tests.support import tiny as tiny_models


@contextlib.contextmanager
def asking(server, route, **body):
    """A client that sends its request, reads nothing and leaves."""
    data = json.dumps(body).encode()
    head = f"POST {route} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(data)}\r\n\r\n"
    with socket.create_connection(("127.0.0.1", httpx.URL(server.url).port)) as connection:
        connection.sendall(head.encode() + data)
        yield


@pytest.mark.parametrize("stream", [False, True])
def test_a_full_queue_answers_429_and_leaving_cancels(stream, context):
    body = {"messages": HI, "n": 2, "stream": stream}
    with running(create_app(context, max_requests=1)) as server:
        with paused(context):
            with asking(server, "/v1/chat/completions", **body):
                until(lambda: context.stats().waiting == 2)
                busy = server.http.post("/v1/messages", json={"messages": HI})
                assert (busy.status_code, busy.headers["retry-after"]) == (429, "1")
                assert busy.json()["error"]["type"] == "rate_limit_error"
                assert server.http.get("/health").json() == {"status": "ok"}
            until(lambda: context.stats().waiting == server.metric("llamacffi_requests_in") == 0)
        assert server.post("/v1/messages", messages=HI, max_tokens=1)["content"]
        assert context.stats().tokens_generated == 2  # with the one that paused it
        assert server.metric('llamacffi_requests_total{route="/v1/chat/completions",status="499"}')


def test_leaving_cancels_an_embedding(embedder, monkeypatch):
    started, outcome, embed = threading.Event(), [], embedder.embed

    def slow(texts, progress):
        try:
            started.set()
            until(lambda: embed(texts, progress=progress) is None)
        except ConnectionAbortedError as error:
            outcome.append(error)

    with running(create_app(embedder)) as server:
        monkeypatch.setattr(embedder, "embed", slow)
        with asking(server, "/v1/embeddings", input="a"):
            assert started.wait(30)
        until(lambda: outcome)


def test_a_failure_in_mid_stream_is_an_error_event(server, thinker, monkeypatch, caplog):
    def fail(tokens, logits):
        raise RuntimeError("the prompt says " + "xyzzy"[::-1])

    monkeypatch.setattr(thinker, "sampler", lambda **_: Sampler(processors=[fail]))
    asked = {"model": "any", "messages": HI, "max_tokens": 5}
    with pytest.raises(openai.APIError, match="the server failed"):
        list(server.openai.chat.completions.create(**asked, stream=True))
    with pytest.raises(anthropic.APIError, match="the server failed"):
        list(server.anthropic.messages.create(**asked, stream=True))
    *_, last = server.openai.responses.create(model="any", input="a", stream=True)
    assert (last.type, last.response.error.code) == ("response.failed", "server_error")
    with pytest.raises(openai.InternalServerError):
        server.openai.chat.completions.create(**asked)
    assert "RuntimeError" in caplog.text
    assert "yzzyx" not in caplog.text


def test_the_event_loop_does_not_start_a_thread_for_each_request(context, monkeypatch):
    starters, start = {}, threading.Thread.start

    def record(thread):
        starters[thread.name] = threading.current_thread().name
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", record)
    with running(create_app(context)) as server:
        server.post("/completions", prompt="a", max_tokens=1)
        assert "llamacffi-wait_0" not in starters
        server.post("/tokenize", prompt="a")
    assert starters["llamacffi-wait_0"].startswith("llamacffi-prepare")


def test_a_silent_stream_is_kept_alive(context, monkeypatch):
    monkeypatch.setattr("llamacffi.server._sse._KEEP_ALIVE", 0.01)
    body = {"prompt": "a", "stream": True}
    with (
        running(create_app(context)) as server,
        paused(context),
        server.http.stream("POST", "/v1/completions", json=body) as response,
    ):
        assert next(response.iter_lines()) == ": keep-alive"


def test_metrics_count_tokens_and_requests(context):
    with running(create_app({"m": context})) as server:
        server.post("/completions", prompt="a", max_tokens=7)
        server.http.get("/private-name")
        text = server.http.get("/metrics").text
    families = text_string_to_metric_families(text)
    samples = {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}
    assert samples["llamacffi_tokens_generated_total", "m"] == 7
    assert samples["llamacffi_requests_total", "/v1/completions", "200"] == 1
    assert "private" not in text


def test_the_command_names_its_models_guards_them_and_logs_no_secret(tiny_path, encoder_paths):
    refused = cli("serve", tiny_path, "--host", "0.0.0.0", "--port", 0, timeout=60)
    assert (refused.returncode, "--allow-unauthenticated" in refused.stderr) == (1, True)
    options = ("--host", "0.0.0.0", "--allow-unauthenticated", "--matryoshka", "vectors")
    with command(tiny_path, f"vectors={encoder_paths[0]}", *options) as server:
        assert [model.id for model in server.openai.models.list()] == ["tiny", "vectors"]
        assert len(server.post("/embeddings", input="a", dimensions=8)["data"][0]["embedding"]) == 8
        taken = cli("serve", tiny_path, "--port", httpx.URL(server.url).port)
        assert (taken.returncode, "cannot listen" in taken.stderr) == (1, True)
    with command(tiny_path, env=os.environ | {"LLAMACFFI_API_KEY": "sesame"}) as server:
        assert "http://127.0.0.1:" in server.log()
        for key, status in (("sesame", 200), ("wrong-key", 401)):
            headers, body = {"x-api-key": key}, {"prompt": "xyzzy"}
            response = server.http.post(f"/completions?key={key}", json=body, headers=headers)
            assert response.status_code == status
        until(lambda: " 401 " in server.log())
        assert not any(secret in server.log() for secret in ("sesame", "wrong-key", "xyzzy"))


@needs_fork
@pytest.mark.parametrize(("grace", "n_tokens"), [(60, 2000), (1, 120_000)])
def test_sigterm_lets_requests_finish_for_a_time(grace, n_tokens, tmp_path):
    path = tiny_models.write(tmp_path / "m.gguf", n_ctx=131072)
    requests = [
        ("/completions", {"prompt": "a", "max_tokens": n_tokens, "stream": True}),
        ("/completions", {"prompt": "a", "max_tokens": n_tokens}),
        ("/responses", {"input": "a", "max_output_tokens": n_tokens, "stream": True}),
        ("/messages", {"messages": HI, "max_tokens": n_tokens}),
    ]
    with command(path, "--grace", grace, "--n-ctx", 131072, "--n-threads", 1) as server:
        with ThreadPoolExecutor(4) as pool:
            answers = [pool.submit(server.http.post, route, json=body) for route, body in requests]
            until(lambda: server.metric("llamacffi_running") == 4)
            server.process.send_signal(signal.SIGTERM)
            chunks, whole, events, message = (answer.result() for answer in answers)
        endings = frames(chunks.text)[-1], frames(events.text)[-1]
        if grace == 60:
            assert (endings[0], endings[1]["type"]) == ("[DONE]", "response.incomplete")
            assert (whole.status_code, message.status_code) == (200, 200)
        else:
            assert endings[0]["error"]["message"] == "the server is stopping"
            assert endings[1]["type"] == "response.failed"
            assert (whole.status_code, whole.json()["error"]["type"]) == (503, "server_error")
            assert (message.status_code, message.json()["type"]) == (503, "error")
        assert server.process.wait(60) == 0
        assert "Traceback" not in server.log()


def _request(chance, mark):
    """A route, a body whose answer must be `mark`, and how to find that in its parts."""
    shape = {"type": "json_schema", "schema": {"const": mark}}
    turns = [{"role": "user", "content": f"{chance.randrange(20)} " * chance.randrange(1, 30)}]
    return chance.choice(
        [
            (
                "/v1/chat/completions",
                {"messages": turns, "response_format": shape},
                lambda f: [c.get("delta", c.get("message")).get("content") for c in f["choices"]],
            ),
            (
                "/v1/completions",
                {"prompt": turns[0]["content"], "regex": f'"{mark}"', "max_tokens": 99},
                lambda f: [choice["text"] for choice in f["choices"]],
            ),
            (
                "/v1/responses",
                {"input": turns, "text": {"format": shape}, "store": False},
                lambda f: [f.get("delta"), *(i["content"][0]["text"] for i in f.get("output", []))],
            ),
            (
                "/v1/messages",
                {"messages": turns, "output_config": {"format": shape}},
                lambda f: [part.get("text") for part in f.get("content", [f.get("delta", {})])],
            ),
        ]
    )


async def _client(url, number, deadline, vectors, counts):
    chance = random.Random(number)
    async with httpx.AsyncClient(base_url=url, timeout=300, verify=False, trust_env=False) as http:
        while time.monotonic() < deadline:
            mark, kind = f"{number}-{chance.randrange(10**6)}", chance.random()
            route, body, texts = _request(chance, mark)
            if kind < 0.1:
                response = await http.post(route, json=body | {f"bad {mark}": 1})
                assert (response.status_code, mark in response.text) == (400, True)
            elif kind < 0.3:
                endless = {"messages": HI, "stream": kind < 0.2, "ignore_eos": True}
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(chance.random()):
                        await http.post("/v1/chat/completions", json=endless)
            elif kind < 0.45:
                text = chance.choice(list(vectors))
                answer = (await http.post("/v1/embeddings", json={"input": text})).json()
                assert np.dot(answer["data"][0]["embedding"], vectors[text]) > 0.9999
            else:
                response = await http.post(route, json=body | {"stream": kind < 0.75})
                parts = frames(response.text) if kind < 0.75 else [response.json()]
                found = [text for part in parts if part != "[DONE]" for text in texts(part)]
                assert "".join(filter(None, found)) == f'"{mark}"'
            counts.append(kind)


def mixed_load(server, vectors, seconds):
    """Gives the number of requests, and samples of the server's memory and of /health's delay."""
    counts, sizes, delays, deadline = [], [], [], time.monotonic() + seconds

    async def clients():
        await asyncio.gather(
            *(_client(server.url, n, deadline, vectors, counts) for n in range(64))
        )

    with ThreadPoolExecutor(1) as pool:
        load = pool.submit(asyncio.run, clients())
        while not load.done():
            delays.append(server.http.get("/health").raise_for_status().elapsed.total_seconds())
            sizes.append(psutil.Process(server.process.pid).memory_info().rss)
            time.sleep(0.1)
        load.result()
    until(lambda: server.metric("llamacffi_requests_in") == server.metric("llamacffi_running") == 0)
    assert "failed" not in server.log()
    return len(counts), sizes, delays


@pytest.mark.parametrize("seconds", [3, pytest.param(120, marks=pytest.mark.soak)])
def test_64_clients_get_their_own_replies(seconds, tiny_path, encoder_paths, embedder):
    vectors = {text: embedder.embed(text) for text in ("ab", "cd", "a b c d", "é")}
    options = ("--n-threads", 1, "--cache-bytes", 1 << 22)
    with command(tiny_path, encoder_paths[0], *options) as server:
        count, sizes, _ = mixed_load(server, vectors, seconds)
    assert count >= 64
    quarter = len(sizes) // 4
    growth = statistics.median(sizes[-quarter:]) - statistics.median(sizes[quarter : 2 * quarter])
    assert seconds < 60 or growth < 20e6
