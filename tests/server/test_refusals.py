"""Bad input gets a 4xx that names its field, and the guards keep strangers out."""

import base64
import io

import anthropic.types
import openai.types.shared
import pytest
from PIL import Image

from llamacffi.server import create_app
from tests.server.support import HI, running, valid
from tests.support.server import serving

CHAT, COMPLETE, RESPOND, MESSAGE = "chat/completions", "completions", "responses", "messages"
BODIES = {
    CHAT: {"messages": HI, "max_tokens": 1},
    COMPLETE: {"prompt": "a", "max_tokens": 1},
    RESPOND: {"input": "a", "max_output_tokens": 1},
    MESSAGE: {"messages": HI, "max_tokens": 1},
    "embeddings": {"input": "a"},
    "rerank": {"query": "a", "documents": ["b"]},
    "tokenize": {"prompt": "a"},
    "detokenize": {"tokens": [1]},
}
BAD_SCHEMA = {"type": "hiccup"}
LONG = "a " * 5000


def turn(*parts, role="user"):
    return [{"role": role, "content": list(parts)}]


def image(url):
    return {"messages": turn({"type": "image_url", "image_url": {"url": url}})}


def encoded(size, form):
    Image.new("1" if form == "PNG" else "L", size).save(file := io.BytesIO(), form)
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


def refusal(response, route=CHAT):
    """The message of an error, which must have its dialect's shape."""
    if route == MESSAGE:
        return valid(anthropic.types.ErrorResponse, response.json()).error.message
    assert response.json()["error"].keys() == {"message", "type", "param", "code"}
    return valid(openai.types.shared.ErrorObject, response.json()["error"]).message


@pytest.mark.parametrize(
    ("route", "change", "start"),
    [
        (CHAT, {"messages": None}, "messages: Field required"),
        (CHAT, {"messages": []}, "messages: "),
        (CHAT, {"messages": [{"role": "usr", "content": "a"}]}, "messages[0].role: "),
        (CHAT, {"messages": [{"role": "user"}]}, "messages[0].content: "),
        (CHAT, {"messages": turn({"type": "text"})}, "messages[0].content[0].text: "),
        (CHAT, {"messages": turn({"type": "text", "text": 1})}, "messages[0].content[0].text: "),
        (CHAT, {"messages": turn({"type": "file"})}, "messages[0].content[0]: "),
        (CHAT, {"messages": turn({"type": "image", "image": "a.png"})}, "messages[0].content[0]: "),
        (
            CHAT,
            {"messages": [{"role": "user", "content": LONG}]},
            "messages: the prompt is too long",
        ),
        (CHAT, image("a.png"), "messages: an image must be a base64 data: URL"),
        (CHAT, image("data:image/png;base64,AAAA"), "messages: an image must be PNG"),
        (CHAT, image(encoded((4, 4), "EPS")), "messages: an image must be PNG"),
        (CHAT, image(encoded((4, 4), "PNG")), "messages: message 0 has an image, but"),
        (
            CHAT,
            {"messages": image(encoded((8000, 8000), "PNG"))["messages"] * 2},
            "messages: the images",
        ),
        (CHAT, {"temperature": "0"}, "temperature: "),
        (CHAT, {"temperature": -1}, "temperature must be"),
        (CHAT, {"dynatemp_range": 0.5}, "dynatemp_range: this server does not support it"),
        (CHAT, {"samplers": ["temperature", "top_k"]}, "samplers: "),
        (CHAT, {"max_tokens": 1, "n_predict": 2}, "n_predict: "),
        (CHAT, {"lora": [{"id": 0, "scale": 1}]}, "lora: "),
        (CHAT, {"top_k": -5}, "top_k"),
        (CHAT, {"n": 129}, "n: "),
        (CHAT, {"stop": ["a" * 2000]}, "stop: "),
        (CHAT, {"logit_bias": {"999999": 1}}, "logit_bias: "),
        (CHAT, {"top_logprobs": 2}, "top_logprobs: "),
        (CHAT, {"tool_choice": "required"}, "tool_choice"),
        (CHAT, {"tools": [{"type": "custom", "custom": {}}]}, "tools[0].type: "),
        (CHAT, {"tools": [{"type": "function", "function": {"name": "a"}}] * 2}, "tools: "),
        (CHAT, {"response_format": {"type": "json_schema"}}, "response_format: "),
        (
            CHAT,
            {"response_format": {"type": "json_object", "schema": BAD_SCHEMA}},
            "response_format: ",
        ),
        (CHAT, {"grammar": "root ::= ("}, "grammar"),
        (CHAT, {"chat_template": "{{ 1 }}"}, "chat_template: this server does not support it"),
        (CHAT, {"functions": []}, "functions: "),
        (CHAT, {"modalities": ["audio"]}, "modalities[0]: "),
        (CHAT, {"web_search_options": {}}, "web_search_options: "),
        (COMPLETE, {"prompt": []}, "prompt: "),
        (COMPLETE, {"prompt": [10**6]}, "prompt: "),
        (COMPLETE, {"prompt": LONG * 100}, "prompt: the prompt is too long"),
        (COMPLETE, {"prompt": ["a"] * 65, "n": 2}, "prompt: "),
        (COMPLETE, {"suffix": "b"}, "suffix: "),
        (COMPLETE, {"best_of": 2}, "best_of: "),
        (RESPOND, {"input": []}, "input: "),
        (RESPOND, {"input": [{"type": "web_search_call"}]}, "input[0]: "),
        (
            RESPOND,
            {"input": turn({"type": "input_file", "file_url": "a"})},
            "input[0].content[0]: ",
        ),
        (RESPOND, {"tools": [{"type": "fuction"}]}, "tools[0]: "),
        (RESPOND, {"background": True}, "background: "),
        (RESPOND, {"conversation": "c"}, "conversation: "),
        (
            RESPOND,
            {"text": {"format": {"type": "json_schema", "schema": BAD_SCHEMA}}},
            "text.format: ",
        ),
        (MESSAGE, {"max_tokens": -1}, "max_tokens: "),
        (MESSAGE, {"stop_sequences": ["a" * 2000]}, "stop_sequences: "),
        (MESSAGE, {"tool_choice": {"type": "tool", "name": "a"}}, "tool_choice"),
        (MESSAGE, {"messages": turn({"type": "thinking"})}, "messages[0].content[0]: "),
        (
            MESSAGE,
            {"messages": turn({"type": "image", "source": {"type": "url", "url": "a"}})},
            "messages[0].content[0].source.type: ",
        ),
        (MESSAGE, {"thread": {}}, "thread: "),
        ("embeddings", {"input": [[1, 2]]}, "input: it must be text"),
        ("embeddings", {"input": []}, "input: "),
        ("embeddings", {"input": ["a", LONG]}, "input: it is too large: text 1"),
        ("embeddings", {"dimensions": 65}, "dimensions: "),
        ("rerank", {"documents": [1]}, "documents[0]: "),
        ("tokenize", {"content": "b"}, "prompt: "),
        ("detokenize", {"tokens": [-1]}, "tokens: "),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_input(route, change, start, server):
    streams = {"stream": True} if "max_tokens" in BODIES[route] or route == RESPOND else {}
    response = server.http.post(f"/v1/{route}", json=BODIES[route] | change | streams)
    assert response.status_code == 400
    assert refusal(response, route).startswith(start)


@pytest.mark.parametrize("route", [CHAT, MESSAGE])
@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"[]", b"\xff", b'{"top_p": NaN}', b'{"model": "\\ud800"}', b"[" * 10**5],
    ids=lambda body: body[:20],
)
def test_a_body_that_is_not_a_json_object(body, route, server):
    response = server.http.post(f"/v1/{route}", content=body)
    assert (response.status_code, refusal(response, route)[:9]) == (400, "the body ")


def test_nulls_and_settings_that_change_nothing_pass(server):
    idle = {"user": "u", "store": False, "audio": None, "tools": None, "modalities": ["text"]}
    assert server.post(f"/v1/{CHAT}", **BODIES[CHAT], **idle)["choices"]


def test_an_unknown_route_or_method(server):
    assert refusal(server.http.get("/v1/images")) == "there is no route GET /v1/images"
    response = server.http.get("/v1/messages")
    assert (response.status_code, refusal(response, MESSAGE)[:17]) == (404, "there is no route")
    for method, route in (("POST", "responses/compact"), ("GET", CHAT), ("DELETE", "models/a")):
        assert server.http.request(method, f"/v1/{route}").status_code == 404


def test_nothing_is_fetched_or_read(server, tmp_path):
    (secret := tmp_path / "schema.json").write_text('{"const": "secret"}')
    asked = []
    with serving(asked.append) as url:
        for target in (f"{url}/a", secret.as_uri(), str(secret)):
            for change in (image(target), {"json_schema": {"$ref": target}}):
                response = server.http.post(f"/v1/{CHAT}", json=BODIES[CHAT] | change)
                assert response.status_code == 400
    assert asked == []


@pytest.fixture(scope="module")
def guarded(tiny):
    app = create_app(
        tiny.context(n_ctx=256, n_threads=1),
        api_key="sesame",
        allowed_hosts=["llm.example", "*.lan.example"],
        allowed_origins=["https://app.example/", "chrome-extension://*"],
        max_body_bytes=1000,
    )
    with running(app) as server:
        yield server


KEY = {"x-api-key": "sesame"}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 401),
        ({"authorization": "Bearer sesam"}, 401),
        ({"authorization": "Basic sesame"}, 401),
        ({"x-api-key": "é".encode()}, 401),
        ({"authorization": "bearer sesame"}, 200),
        (KEY, 200),
        (KEY | {"host": "LLM.example:80"}, 200),
        (KEY | {"host": "[::1]:8080"}, 200),
        (KEY | {"host": "localhost.other.example"}, 403),
        (KEY | {"host": "127.0.0.1.other.example"}, 403),
        (KEY | {"origin": "https://app.example"}, 200),
        (KEY | {"origin": "https://other.example"}, 403),
        (KEY | {"origin": "null"}, 403),
        (KEY | {"origin": "chrome-extension://abcdef"}, 200),
        (KEY | {"origin": "moz-extension://abcdef"}, 403),
        (KEY | {"origin": "https://appxexample"}, 403),
        (KEY | {"host": "a.lan.example"}, 200),
        (KEY | {"host": "a.lan.example.org"}, 403),
    ],
)
def test_keys_hosts_and_origins(headers, status, guarded):
    for route in (CHAT, MESSAGE):
        response = guarded.http.post(f"/v1/{route}", json=BODIES[route], headers=headers)
        assert response.status_code == status
        assert status == 200 or refusal(response, route)


def test_only_health_is_open(guarded):
    routes = ("/health", "/metrics", "/v1/models", "/openapi.json", "/tokenizer_info", "/health/x")
    assert [guarded.http.get(route).status_code for route in routes] == [200] + [401] * 5


@pytest.mark.parametrize("origin", ["https://app.example", "chrome-extension://abcdef"])
def test_cross_origin_use_is_opt_in(origin, server, guarded):
    headers = {"origin": origin, "access-control-request-method": "POST"}
    allowed, refused = (s.http.options(f"/v1/{CHAT}", headers=headers) for s in (guarded, server))
    assert allowed.headers["access-control-allow-origin"] == origin
    assert refused.status_code == 403
    assert "access-control-allow-origin" not in refused.headers


@pytest.mark.parametrize("is_chunked", [False, True])
def test_a_body_that_is_too_large(is_chunked, guarded):
    body = b" " * 1001
    response = guarded.http.post(
        "/v1/messages", content=iter([body]) if is_chunked else body, headers=KEY
    )
    assert (response.status_code, response.json()["error"]["type"]) == (413, "request_too_large")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"api_key": ""}, "key is empty"),
        ({"max_requests": 0}, "max_requests"),
        ({"options": {"other": {}}}, "'other', which is not among"),
        ({"options": {"m": {"n_ctxx": 1}}}, "did you mean 'n_ctx'"),
        ({"options": {"m": {"truncate": True}}}, "no use for truncate"),
        ({"options": {"m": {"n_gpu_layers": 0}}}, "loaded already"),
        ({"options": {"m": {"temperature": -1}}}, "temperature"),
        ({"options": {"m": {"reasoning": "much"}}}, "reasoning"),
        ({"allowed_origins": ["app.example"]}, "can never match"),
        ({"allowed_origins": ["https://app.example/chat"]}, "can never match"),
        ({"unload_after": -1}, "unload_after"),
        ({"options": {"m": {"template": "{% if %}"}}}, "template"),
        ({"options": {"m": {"draft": "no"}}}, "draft"),
    ],
)
def test_a_bad_option_fails_at_the_start(options, cause, tiny):
    from llamacffi import ModelError

    with pytest.raises((ValueError, TypeError, ModelError), match=cause):
        create_app({"m": tiny}, **options)
