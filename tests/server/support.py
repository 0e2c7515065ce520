"""Servers on loopback, and checks against the SDKs' own types."""

import contextlib
import functools
import json
import re
import socket
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import anthropic
import httpx
import openai
import pydantic
import uvicorn

from tests.chat.support import dictating

_adapter = functools.cache(pydantic.TypeAdapter)

HI = [{"role": "user", "content": "Hi"}]
WEATHER = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}


class Server:
    def __init__(self, url):
        self.url = url
        self.http = httpx.Client(base_url=url, timeout=120, trust_env=False)
        common = {"api_key": "none", "max_retries": 0, "_strict_response_validation": True}
        self.openai = openai.OpenAI(base_url=f"{url}/v1", **common)
        self.anthropic = anthropic.Anthropic(base_url=url, **common)

    def close(self):
        for client in (self.http, self.openai, self.anthropic):
            client.close()

    def post(self, route, /, **body):
        response = self.http.post(route, json=body)
        assert response.status_code == 200, response.text
        return response.json()

    def stream(self, route, /, **body):
        response = self.http.post(route, json=body | {"stream": True})
        assert response.status_code == 200, response.text
        assert response.headers["content-type"].startswith("text/event-stream")
        return frames(response.text)

    def metric(self, name):
        values = re.findall(rf"^{re.escape(name)}\S* (\S+)$", self.http.get("/metrics").text, re.M)
        return sum(map(float, values))


def frames(text):
    """The data of each server-sent event, whose name must be its type."""
    found = []
    for name, data in re.findall(r"^(?:event: (.*)\n)?data: (.*)\n\n", text, re.M):
        found.append(data if data == "[DONE]" else json.loads(data))
        assert name == (found[-1].get("type", "") if data != "[DONE]" else "")
    return found


def valid(kind, data):
    """The SDKs build their objects without checking them, so this does."""
    return _adapter(kind).validate_python(data)


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@contextlib.contextmanager
def running(app):
    """In this process, where a test can reach the models."""
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            with contextlib.closing(Server(url)) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


@contextlib.contextmanager
def command(*arguments, **options):
    """`llamacffi serve`, with its `process` and a `log()`."""
    line = [sys.executable, "-m", "llamacffi", "serve", "--port", "0", *map(str, arguments)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "log")
        with path.open("wb") as log, subprocess.Popen(line, stderr=log, **options) as process:
            try:
                until(lambda: " on http" in path.read_text() or process.poll() is not None, 120)
                port = re.search(r" on http://.*:(\d+)", path.read_text())
                assert port, path.read_text()
                with contextlib.closing(Server(f"http://127.0.0.1:{port[1]}")) as server:
                    server.process, server.log = process, path.read_text
                    yield server
            finally:
                process.kill()


def dictate(monkeypatch, model, text):
    """Make `model` write `text` in each reply."""
    monkeypatch.setattr(model, "sampler", lambda **_: dictating(model, text))
