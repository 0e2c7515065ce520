"""Requests as Codex CLI, Cohere's SDK, LlamaIndex, and the clients of other servers send them."""

import dataclasses
import json
import re

import numpy as np
import openai.types.responses
import pytest

from llamacffi import Model, Sampler
from llamacffi._engine.engine import Engine
from llamacffi.server import create_app
from llamacffi.server._openai import lark_regex
from tests.server.dialects import CALL, RESPONSE_TOOLS, chat, message, respond
from tests.server.support import HI, WEATHER, dictate, running, valid
from tools import models

EDITS = r"""
start: "BEGIN" LF edit+ "END" LF?  // a comment
edit: add
    | "drop " NAME LF -> dropping
add: "add " NAME LF ("+" /(.*)/ LF)~1..3
NAME: ("a".."z" | "/" | ".")+
%import common.LF
"""
EDIT = 'BEGIN\nadd a/b.py\n+print("é\\")\nEND'
CODEX_TOOLS = [
    RESPONSE_TOOLS[1],
    {"type": "web_search", "external_web_access": False},
    {"type": "namespace", "name": "mcp__sky__", "description": "The sky.", "tools": RESPONSE_TOOLS},
    {
        "type": "custom",
        "name": "edit",
        "format": {"type": "grammar", "syntax": "lark", "definition": EDITS},
    },
]


def call(name, arguments):
    fields = json.dumps({"name": name, "arguments": arguments}, ensure_ascii=False)
    return f"<tool_call>\n{fields}\n</tool_call>"


@pytest.fixture
def requests(monkeypatch):
    """What the engine is asked for."""
    seen, generate = [], Engine.generate

    def record(self, prompt, request, vocab):
        seen.append(request)
        return generate(self, prompt, request, vocab)

    monkeypatch.setattr(Engine, "generate", record)
    return seen


def test_namespaces_and_custom_tools(server, thinker, stream, prompts, monkeypatch):
    calls = [call("mcp__sky__weather", {"city": "Oslo"}), call("edit", {"input": EDIT})]
    dictate(monkeypatch, thinker, "\n".join(calls))
    first = respond(server, stream, tools=CODEX_TOOLS)
    function, custom = first.output
    assert (function.name, function.namespace) == ("weather", "mcp__sky__")
    assert (custom.type, custom.name, custom.input) == ("custom_tool_call", "edit", EDIT)
    assert "web_search" not in prompts[0]
    assert "The sky." in prompts[0]

    results = [
        {"type": "function_call_output", "call_id": function.call_id, "output": "cold"},
        {"type": "custom_tool_call_output", "call_id": custom.call_id, "output": "done"},
    ]
    items = [*HI, *(item.model_dump() for item in first.output), *results]
    common = {"tools": CODEX_TOOLS, "max_output_tokens": 1}
    server.post("/v1/responses", input=items, **common)
    server.post("/v1/responses", input=results, previous_response_id=first.id, **common)
    assert prompts[1] == prompts[2]
    assert all(text in prompts[1] for text in (*calls, "cold", "done"))


@pytest.mark.parametrize(("syntax", "definition"), [("regex", r"\d\n[a-c]"), ("lark", EDITS)])
def test_a_custom_tools_grammar_is_enforced(syntax, definition, server, thinker, monkeypatch):
    dictate(monkeypatch, thinker, call("edit", {"input": "BEGIN\ndrop a\nEND, or so"}))
    shape = {"type": "grammar", "syntax": syntax, "definition": definition}
    tool = {"type": "custom", "name": "edit"}
    answer = respond(server, False, tools=[tool | {"format": shape}], tool_choice=tool)
    assert re.fullmatch(r"\d\n[a-c]|BEGIN\ndrop a\nEND\n?", answer.output[-1].input)


@pytest.mark.parametrize(
    ("grammar", "fitting", "others"),
    [
        (EDITS, [EDIT, "BEGIN\ndrop a\ndrop b\nEND\n"], ["BEGIN\nEND", "BEGIN\nadd a\nEND"]),
        ('start: "a"i ["(b"] "\\x41"{2}', ["AAA", "a(bAA"], ["abAA", "aA"]),
        ('start: INT ("+" INT)*\n%import common (INT)\n%ignore " "', ["1 + 23"], ["1 2", "1+"]),
    ],
)
def test_lark_as_a_pattern(grammar, fitting, others):
    pattern = re.compile(lark_regex.pattern(grammar))
    assert list(filter(pattern.fullmatch, fitting + others)) == fitting


DOUBLING = "start: r0\n" + "\n".join(f"r{n}: r{n + 1} r{n + 1}" for n in range(40)) + '\nr40: "a"'


@pytest.mark.parametrize(
    ("definition", "cause"),
    [
        ('start: "(" start? ")"', "start is recursive"),
        ("start: other", "does not define other"),
        ('start: ("a"', "cannot be enforced"),
        ('start: ? "a"', "follows nothing"),
        (DOUBLING, "too large"),
    ],
    ids=range(5),
)
def test_a_grammar_that_cannot_be_enforced(definition, cause, server):
    shape = {"type": "grammar", "syntax": "lark", "definition": definition}
    body = {"input": "a", "tools": [{"type": "custom", "name": "a", "format": shape}]}
    response = server.http.post("/v1/responses", json=body)
    assert (response.status_code, cause in response.text) == (400, True)


@pytest.mark.parametrize(
    "change",
    [
        {"tool_choice": {"type": "web_search_preview"}},
        {"tool_choice": "required", "tools": CODEX_TOOLS[1:2]},
        {"tool_choice": {"type": "allowed_tools", "mode": "required", "tools": CODEX_TOOLS[1:2]}},
    ],
)
def test_a_hosted_tool_cannot_be_required(change, server):
    response = server.http.post("/v1/responses", json={"input": "a", "tools": CODEX_TOOLS} | change)
    assert (response.status_code, "hosted tool" in response.text) == (400, True)


def test_input_items(server, thinker, monkeypatch):
    dictate(monkeypatch, thinker, "<think>\nHm\n</think>\n\n" + CALL.format("Oslo"))
    first = respond(server, False, tools=RESPONSE_TOOLS)
    result = {"type": "function_call_output", "call_id": first.output[-1].call_id, "output": "17"}
    second = server.post("/v1/responses", input=[result], previous_response_id=first.id)
    page = server.http.get(f"/v1/responses/{second['id']}/input_items").json()
    items = valid(openai.types.responses.ResponseItemList, page).data
    kinds = ["function_call_output", "function_call", "reasoning", "message"]
    assert [item.type for item in items] == kinds
    assert items[-1].content[0].text == "Hi"
    paged = server.openai.responses.input_items.list(second["id"], limit=3, order="asc")
    assert [item.id for item in paged] == [item.id for item in reversed(items)]
    for query, status in (("limit=0", 400), ("order=up", 400), ("after=x", 404)):
        assert server.http.get(f"/responses/{first.id}/input_items?{query}").status_code == status


def test_verbosity_is_asked_for_in_the_system_message(server, prompts):
    chat(server, False, verbosity="low", max_tokens=1)
    respond(server, False, text={"verbosity": "high"}, instructions="Be kind.", max_output_tokens=1)
    chat(server, False, verbosity="medium", max_tokens=1)
    assert "system\nKeep your answers short." in prompts[0]
    assert "Be kind.\n\nGive thorough answers" in prompts[1]
    assert "system" not in prompts[2]


def test_no_tokens_warm_the_cache(server, stream):
    body = {"system": f"{stream} abc " * 100, "tools": [{"name": "a", "input_schema": WEATHER}]}
    warming = message(server, stream, **body, max_tokens=0)
    assert (warming.content, warming.stop_reason) == ([], "max_tokens")
    usage = message(server, False, **body, max_tokens=1).usage
    assert usage.input_tokens < 64 < usage.cache_read_input_tokens


def test_each_field_of_the_sampler_is_reached(server, requests):
    usual = Sampler()
    settings = {
        name: value + 1 if isinstance(value, int) else value * 0.9 + 0.2
        for name, value in vars(usual).items()
        if isinstance(value, int | float) and not isinstance(value, bool)
    }
    settings |= {"top_p": 0.5, "typical_p": 0.5, "seed": 7, "infill": True}
    settings |= {"dry_sequence_breakers": ["a"], "logit_bias": [[5, False], [6, 1]]}
    assert len(settings) == len(dataclasses.fields(Sampler)) - 1
    chat(server, False, max_tokens=1, **settings)
    assert requests[0].sampler == Sampler(**settings | {"logit_bias": {5: -np.inf, 6: 1}})


def test_ways_of_saying_none(server, requests):
    nothing = {"stop": "", "grammar": "", "logit_bias": [], "seed": -1, "top_k": -1, "lora": []}
    nothing |= {"dynatemp_range": 0, "min_keep": 0, "top_a": 0, "thinking_budget_tokens": -1}
    nothing |= {"max_tokens": -1, "n_predict": -1, "repeat_penalty": 1, "repetition_penalty": 1}
    chat(server, False, **nothing, guided_choice=["a.b", "(c"])
    assert (requests[0].max_tokens, requests[0].stop_texts) == (None, [])


@pytest.mark.parametrize(
    "constraint",
    [
        {"guided_choice": ["a.b"]},
        {"guided_regex": r"a\.b"},
        {"structured_outputs": {"grammar": 'root ::= "a.b"'}},
        {"structured_outputs": {"choice": ["a.b"]}},
    ],
)
def test_vllms_constraints(constraint, server):
    assert chat(server, False, **constraint).choices[0].message.content == "a.b"


@pytest.mark.parametrize(
    ("fields", "n_thought"),
    [
        ({"enable_thinking": False}, 0),
        ({"reasoning": {"enabled": False}}, 0),
        ({"thinking": {"type": "disabled"}}, 0),
        ({"reasoning": {"exclude": True}}, 0),
        ({"include_reasoning": False}, 0),
        ({"enable_thinking": True}, 50),
        ({"reasoning": {"max_tokens": 10}}, 10),
        ({"thinking": {"type": "enabled", "budget_tokens": 10}}, 10),
        ({"thinking_budget_tokens": 10}, 10),
        ({"thinking_token_budget": 10, "reasoning_effort": "high"}, 10),
    ],
    ids=str,
)
def test_the_names_for_reasoning(fields, n_thought, server, thinker, stream, monkeypatch):
    dictate(monkeypatch, thinker, f"<think>\n{'Z' * 50}\n</think>\n\nDone")
    reply = chat(server, stream, max_tokens=200, **fields).choices[0].message
    assert n_thought - 3 <= getattr(reply, "reasoning_content", "").count("Z") <= n_thought


def test_a_long_text_is_embedded_only_when_it_may_be_cut(server, embedder):
    text = "ab cd " * 200

    def vector(**fields):
        return server.post("/v1/embeddings", input=text, **fields)["data"][0]["embedding"]

    assert "truncate" in server.http.post("/v1/embeddings", json={"input": text}).text
    whole = embedder.embed(text, truncate=True)
    for fields in ({"truncate": True}, {"truncate": "END"}, {"truncate_prompt_tokens": -1}):
        assert np.allclose(vector(**fields), whole, atol=1e-5)
    limit = len(embedder.vocab.tokenize("ab cd ab"))
    assert np.allclose(vector(truncate_prompt_tokens=limit), embedder.embed("ab cd ab"), atol=1e-5)


@pytest.mark.real
def test_rerank_scores_are_probabilities_of_cut_documents():
    query, texts = "capital of France", ["Paris is the capital. " * 300, "Bread is baked in ovens."]
    with (
        Model(models.converted(models.MARCO, "f16")) as model,
        running(create_app(model)) as server,
    ):

        def scores(**fields):
            results = server.post("/v2/rerank", query=query, documents=texts, **fields)["results"]
            return [item["relevance_score"] for item in sorted(results, key=lambda r: r["index"])]

        raw = model.rerank(query, texts, truncate=True)
        assert scores() == pytest.approx(1 / (1 + np.exp(-raw)), rel=1e-3)
        assert scores(raw_scores=True) == pytest.approx(raw, abs=1e-3)
        short = model.rerank(query, ["Paris is the", "Bread is baked"])
        assert scores(max_tokens_per_doc=3, raw_scores=True) == pytest.approx(short, abs=0.01)
