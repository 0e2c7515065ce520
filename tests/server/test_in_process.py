"""The HTTP clients that need no socket."""

import asyncio
import gc
import socket
import threading

import anthropic
import httpx2
import openai
import pytest

from llamacffi import Sampler
from llamacffi.server import async_http_client, http_client
from tests.server.support import HI, until

ENDLESS = {"model": "any", "messages": HI}


@pytest.fixture
def context(tiny):
    with tiny.context(n_ctx=1024, n_threads=1) as context:
        yield context


@pytest.fixture
def gate():
    """Lets one token be sampled for each `release`."""
    gate = threading.Semaphore(0)
    gate.options = {"*": {"processors": [lambda *_: gate.acquire(timeout=20) and None]}}
    yield gate
    gate.release(10**5)


def test_both_sdks_get_what_the_library_gives(context, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", None)
    monkeypatch.setenv("LLAMACFFI_API_KEY", "for servers")
    monkeypatch.setenv("HTTPS_PROXY", "http://127.0.0.1:9")
    expected = context.chat(HI, max_tokens=9, sampler=Sampler(temperature=0)).result().text
    with http_client(context, options={"*": {"temperature": 0}}) as http:
        reply = openai.OpenAI(api_key="x", http_client=http).chat.completions.create
        assert reply(**ENDLESS, max_tokens=9).choices[0].message.content == expected
        api = anthropic.Anthropic(api_key="x", http_client=http).messages
        with api.stream(**ENDLESS, max_tokens=9) as stream:
            assert stream.get_final_text() == expected
        with pytest.raises(openai.BadRequestError, match="temperature"):
            reply(**ENDLESS, temperature=-1)


@pytest.mark.parametrize("ending", ["close", "drop"])
def test_tokens_come_one_by_one_and_leaving_cancels(ending, context, gate):
    with http_client(context, options=gate.options) as http:
        api = openai.OpenAI(api_key="x", http_client=http).chat.completions
        stream = api.create(**ENDLESS, stream=True)
        next(stream)
        for _ in range(3):
            gate.release()
            assert next(stream).choices[0].delta.content
        assert context.stats().running == 1
        if ending == "close":
            stream.close()
        del stream
        gc.collect()
        until(lambda: not context.stats().running)
        assert context.stats().tokens_generated <= 4


def test_a_timeout_cancels(context, gate):
    with http_client(context, options=gate.options) as http:
        with pytest.raises(httpx2.ReadTimeout):
            http.post("/v1/chat/completions", json=ENDLESS, timeout=0.2)
        until(lambda: not context.stats().running)


def test_the_asyncio_client_streams_and_cancels_on_any_loop(context, gate):
    api = openai.AsyncOpenAI(
        api_key="x", http_client=async_http_client(context, options=gate.options)
    )

    async def leave_early():
        async with await api.chat.completions.create(**ENDLESS, stream=True) as stream:
            await anext(stream)
            gate.release()
            assert (await anext(stream)).choices[0].delta.content
        assert not context.stats().running
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(api.chat.completions.create(**ENDLESS), 0.2)
        assert not context.stats().running + context.stats().waiting

    async def many():
        calls = [api.chat.completions.create(**ENDLESS, max_tokens=1) for _ in range(200)]
        assert len(await asyncio.gather(*calls)) == 200
        await api.close()

    asyncio.run(leave_early())
    gate.release(1000)
    asyncio.run(many())


def test_closing_unloads_only_what_the_client_loaded(tiny, tiny_path):
    with http_client({"own": tiny_path, "given": tiny}, options={"*": {"n_ctx": 256}}) as http:
        own = http._transport._app.state.llamacffi_registry.entries["own"].served.model
    assert repr(own).startswith("<closed")
    assert tiny.vocab.tokenize("a")
    assert "llamacffi-client" not in [thread.name for thread in threading.enumerate()]
