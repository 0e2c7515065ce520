"""No request or connection takes much more than its share of memory, descriptors or time."""

import contextlib
import json
import re
import socket
import sys
import threading
from pathlib import Path

import httpx
import pytest

from llamacffi.server import create_app
from tests.server.support import HI, command, running, until
from tests.support import tiny as tiny_models

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")

CHATS = {
    **dict.fromkeys(("/chat/completions", "/chat/completions/input_tokens"), "messages"),
    **dict.fromkeys(("/messages", "/messages/count_tokens"), "messages"),
    **dict.fromkeys(("/responses", "/responses/input_tokens"), "input"),
}
LISTS = CHATS | {
    "/completions": "prompt",
    "/embeddings": "input",
    "/rerank": "documents",
    "/detokenize": "tokens",
}
HUGE = "ab cd " * 1_500_000


def bodies():
    for route, field in LISTS.items():
        yield "nulls", route, {field: [None] * 200_000}
        yield "empty objects", route, {field: [{}] * 90_000}
        yield "empty lists", route, {field: [[]] * 2_000_000}
    for route, field in CHATS.items():
        yield "messages", route, {field: HI * 300_000}
        yield "parts", route, {field: [{"role": "user", "content": [0] * 500_000}]}
        for role in ("user", "assistant"):
            yield role, route, {field: [*HI, {"role": role, "content": HUGE}, *HI]}
    yield "prefill", "/messages", {"messages": [*HI, {"role": "assistant", "content": HUGE}]}
    yield "text", "/completions", {"prompt": HUGE}
    yield "text", "/embeddings", {"input": HUGE}
    yield "text", "/rerank", {"query": HUGE, "documents": ["a"]}
    yield "text", "/tokenize", {"prompt": HUGE}
    keys = {f"key number {number}": "value" for number in range(100_000)}
    yield "unknown fields", "/completions", {"prompt": "a"} | keys
    yield "biases", "/completions", {"prompt": "a", "logit_bias": keys}


def test_a_large_bad_body_is_refused_within_a_few_times_its_size(tiny_path, encoder_paths):
    def megabytes(name):
        return int(re.search(rf"{name}:\s+(\d+)", (folder / "status").read_text())[1]) / 1000

    faults = {}
    with command(tiny_path, *encoder_paths, "--n-threads", 1) as server:
        folder = Path("/proc", str(server.process.pid))
        for name, route, body in bodies():
            data = json.dumps(body, separators=",:").encode()
            (folder / "clear_refs").write_text("5")  # resets the peak
            before = megabytes("VmRSS")
            status = server.http.post(route, content=data).status_code
            growth = megabytes("VmHWM") - before
            if status not in (400, 413) or growth > 20 + 10 * len(data) / 1e6:
                faults[name, route] = status, growth, len(data)
    assert faults == {}


def test_brackets_and_commas_in_strings_do_not_count(server):
    text = '\\\\"{[,' * 120_000 + "\\"
    assert server.post("/tokenize", model="thinker", prompt=text)["count"] > 120_000


def address(server):
    return "127.0.0.1", httpx.URL(server.url).port


def is_closed(connection):
    with contextlib.suppress(ConnectionError):
        while connection.recv(1 << 20):
            pass
    return True


def test_idle_connections_past_the_descriptor_limit_keep_nobody_out(tiny_path):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))

    with command(tiny_path, preexec_fn=limit) as server, contextlib.ExitStack() as stack:
        for number in range(600):
            idle = stack.enter_context(socket.create_connection(address(server), 60))
            idle.sendall(b"GET /health HT" if number % 2 else b"")
        assert server.http.get("/health", timeout=5).status_code == 200
        assert len(server.log()) < 1000


@contextlib.contextmanager
def impatient(app, monkeypatch):
    from llamacffi._cli import connections

    monkeypatch.setattr(connections, "_HEADER_SECONDS", 0.2)
    monkeypatch.setattr(connections, "_UNREAD_SECONDS", 0.2)
    server = connections.Server(app, 4, 1)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield server, listener.getsockname()
        finally:
            server.should_exit = True
            thread.join()


def request(body):
    data = json.dumps(body).encode()
    return b"POST /completions HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s" % (
        len(data),
        data,
    )


@pytest.mark.parametrize("sent", ["nothing", "half a header", "half a second header", "a request"])
def test_a_client_that_stalls_is_dropped(sent, tmp_path, monkeypatch):
    from llamacffi import Model

    context = Model(tiny_models.write(tmp_path / "m", n_ctx=131072)).context(n_threads=1)
    with impatient(create_app(context), monkeypatch) as (server, place), socket.socket() as client:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        client.connect(place)
        until(lambda: server._open)
        if sent == "half a second header":
            client.sendall(request({"prompt": "a", "max_tokens": 1}))
            until(lambda: server.server_state.total_requests)
        if sent == "a request":
            client.sendall(request({"prompt": "a", "max_tokens": 30_000, "stream": True}))
        elif sent != "nothing":
            client.sendall(b"GET /hea")
        until(lambda: not server._open and not context.stats().running)
    assert context.stats().tokens_generated < 30_000


def test_a_request_that_takes_long_is_not_dropped(context, monkeypatch):
    from tests.support import paused

    with impatient(create_app(context), monkeypatch) as (_, place), socket.socket() as client:
        with paused(context):
            client.connect(place)
            client.sendall(request({"prompt": "a", "max_tokens": 1}))
            with socket.create_connection(place, 30) as silent:
                assert is_closed(silent)
        assert client.recv(12) == b"HTTP/1.1 200"


def test_a_body_that_trickles_is_refused(context, monkeypatch):
    monkeypatch.setattr("llamacffi.server._endpoint._SILENCE", 0.3)
    with (
        running(create_app(context)) as server,
        socket.create_connection(address(server)) as client,
    ):
        head, _, body = request({"prompt": "a" * 500}).partition(b"\r\n\r\n")
        client.sendall(head + b"\r\n\r\n")
        client.settimeout(0.05)
        for byte in body[:-1]:
            client.sendall(bytes([byte]))
            with contextlib.suppress(TimeoutError):
                assert client.recv(12) == b"HTTP/1.1 408"
                return
        pytest.fail("it was never refused")
