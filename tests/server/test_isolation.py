"""One client learns nothing of another's prompts, and does not push out its responses."""

import pytest

from llamacffi.server import create_app
from tests.server.support import running

TEXT = "x" * 150 + " PIN 5785 " + "y" * 20
ROUTES = {
    "/v1/completions": lambda text: {"prompt": text, "max_tokens": 1},
    "/v1/chat/completions": lambda text: {
        "messages": [{"role": "user", "content": text}],
        "max_tokens": 1,
    },
    "/v1/messages": lambda text: {"messages": [{"role": "user", "content": text}], "max_tokens": 1},
    "/v1/responses": lambda text: {"input": text, "max_output_tokens": 1},
}


@pytest.fixture
def keyed(context):
    with running(create_app(context, api_key=["one", "two"])) as server:
        yield server


def post(server, route, key="one", **body):
    return server.http.post(route, json=body, headers={"x-api-key": key})


def n_cached(server, route, text, **fields):
    usage = post(server, route, **ROUTES[route](text), **fields).raise_for_status().json()["usage"]
    details = usage.get("prompt_tokens_details") or usage.get("input_tokens_details")
    return details["cached_tokens"] if details else usage["cache_read_input_tokens"]


@pytest.mark.parametrize("route", ROUTES)
def test_no_digit_of_a_pin_is_confirmed(route, keyed):
    n_cached(keyed, route, TEXT)
    assert {n_cached(keyed, route, TEXT[:155] + digit + "!") for digit in "0123456789"} == {128}


@pytest.mark.parametrize("route", ROUTES)
def test_each_key_and_each_salt_has_its_own_prefixes(route, keyed):
    clients = [
        {"key": key, "cache_salt": salt} for key in ("one", "two") for salt in (None, "a", "b")
    ]
    assert n_cached(keyed, route, TEXT, cache_prompt=False) == 0
    assert [n_cached(keyed, route, TEXT, **client) for client in clients] == [0] * 6
    assert min(n_cached(keyed, route, TEXT, **client) for client in clients) >= 128
    assert n_cached(keyed, route, TEXT, cache_prompt=False) == 0
    assert n_cached(keyed, route, TEXT[:155] + "!", cache_salt="a") > 155


def test_only_a_clients_own_replies_are_drafted(keyed, context, steps):
    def n_steps(server, **fields):
        steps.clear()
        post(server, "/v1/completions", prompt="a", max_tokens=60, seed=1, **fields)
        return len(steps)

    assert [n_steps(keyed, key=key) < 30 for key in ("one", "two", "one")] == [False, False, True]
    with running(create_app(context)) as open_to_all:
        salts = (None, None, "a", "a")
        assert [n_steps(open_to_all, cache_salt=own) < 30 for own in salts] == [False] * 3 + [True]


def test_a_prediction_is_drafted(keyed, steps):
    body = ROUTES["/v1/chat/completions"]("a") | {
        "max_tokens": 60,
        "seed": 1,
        "cache_prompt": False,
    }
    reply = post(keyed, "/v1/chat/completions", **body).json()["choices"][0]["message"]
    n_plain, parts = len(steps), [{"type": "text", "text": reply["content"]}]
    prediction = {"type": "content", "content": parts}
    again = post(keyed, "/v1/chat/completions", prediction=prediction, **body)
    assert again.json()["choices"][0]["message"] == reply
    assert len(steps) - n_plain < n_plain / 2


def test_each_key_and_each_salt_has_its_own_responses(keyed):
    first = post(keyed, "/v1/responses", input="a", max_output_tokens=1, cache_salt="a").json()
    item = {"type": "item_reference", "id": first["output"][0]["id"]}
    for key, salt, status in (("two", "a", 404), ("one", None, 404), ("one", "a", 200)):
        for body in ({"previous_response_id": first["id"], "input": "b"}, {"input": [item]}):
            later = post(keyed, "/v1/responses", key, max_output_tokens=1, cache_salt=salt, **body)
            assert later.status_code == status
        for method in ("GET", "DELETE"):
            options = {
                "headers": {"x-api-key": key},
                "params": {"cache_salt": salt} if salt else {},
            }
            found = keyed.http.request(method, f"/v1/responses/{first['id']}", **options)
            assert found.status_code == status


@pytest.mark.parametrize("is_resent", [False, True])
def test_a_long_conversation_is_stored_once(is_resent, keyed, monkeypatch):
    monkeypatch.setattr("llamacffi.server._store._BYTES", 400_000)
    brief = {"max_output_tokens": 1, "truncation": "auto"}
    others = post(keyed, "/v1/responses", input="a", **brief).json()
    turns, previous = [{"role": "user", "content": "x" * 100_000}], None
    for number in range(18):
        turns = [*turns, {"role": "user", "content": str(number)}]
        answer = post(keyed, "/v1/responses", input=turns, previous_response_id=previous, **brief)
        if not is_resent:
            turns, previous = [], answer.json()["id"]
        assert answer.status_code == 200
    found = keyed.http.get(f"/v1/responses/{others['id']}", headers={"x-api-key": "one"})
    assert found.json() == others


@pytest.mark.parametrize(
    "metadata", [dict.fromkeys("abcdefghijklmnopq", ""), {"k" * 65: ""}, {"k": "v" * 513}]
)
def test_metadata_has_openais_limits(metadata, keyed):
    refusal = post(keyed, "/v1/responses", input="a", metadata=metadata)
    assert (refusal.status_code, refusal.json()["error"]["param"][:8]) == (400, "metadata")
