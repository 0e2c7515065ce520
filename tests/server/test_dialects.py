"""Each dialect gives what the library gives, in the shape that its SDK's types require."""

import base64
import io
import json

import jsonschema
import numpy as np
import openai.types
import openai.types.chat
import openai.types.responses
import pytest
from PIL import Image

from llamacffi import Model, Sampler
from llamacffi.server import create_app
from tests.server.dialects import (
    CALL,
    CHAT_TOOLS,
    CITIES,
    MESSAGE_TOOLS,
    REPLY,
    RESPONSE_TOOLS,
    chat,
    message,
    respond,
)
from tests.server.support import HI, dictate, running, valid
from tests.support import GREEDY
from tests.support import tiny as tiny_models

SCHEMA = {
    "type": "object",
    "properties": {"a": {"enum": [1, 2]}},
    "required": ["a"],
    "additionalProperties": False,
}


@pytest.fixture(scope="module")
def library(thinker):
    with thinker.context(n_ctx=4096, n_threads=1) as context:
        yield context


def test_text_and_usage_are_the_librarys(server, library, stream):
    expected = library.chat(HI, max_tokens=12, sampler=GREEDY, reasoning=False).result()
    n_prompt = len(expected.prompt_tokens)

    one = chat(server, stream, max_tokens=12, temperature=0, reasoning_effort="none")
    assert (one.choices[0].message.content, one.model) == (expected.text, "thinker")
    assert one.choices[0].finish_reason == "length"
    assert (one.usage.prompt_tokens, one.usage.total_tokens) == (n_prompt, n_prompt + 12)

    off = {"effort": "none"}
    two = respond(server, stream, max_output_tokens=12, temperature=0, reasoning=off)
    assert (two.output_text, two.status) == (expected.text, "incomplete")
    assert two.usage.input_tokens_details.cached_tokens == n_prompt - 1

    three = message(server, stream, max_tokens=12, temperature=0)
    assert (three.content[0].text, three.stop_reason) == (expected.text, "max_tokens")
    assert (three.usage.input_tokens, three.usage.cache_read_input_tokens) == (1, n_prompt - 1)
    assert server.post("/v1/messages/count_tokens", messages=HI) == {"input_tokens": n_prompt}
    assert (
        server.post("/responses/input_tokens", input="Hi", reasoning=off)["input_tokens"]
        == n_prompt
    )


def test_reasoning_text_and_calls(server, thinker, stream, monkeypatch):
    dictate(monkeypatch, thinker, REPLY)

    one = chat(server, stream, tools=CHAT_TOOLS)
    reply = one.choices[0].message
    assert (reply.reasoning_content, reply.content) == ("Hm é", "Looking.")
    assert [json.loads(call.function.arguments) for call in reply.tool_calls] == CITIES
    assert one.choices[0].finish_reason == "tool_calls"
    assert 0 < one.usage.completion_tokens_details.reasoning_tokens < 10

    thought, text, *calls = respond(server, stream, tools=RESPONSE_TOOLS).output
    assert (thought.content[0].text, text.content[0].text) == ("Hm é", "Looking.")
    assert [json.loads(call.arguments) for call in calls] == CITIES

    three = message(server, stream, tools=MESSAGE_TOOLS, thinking={"type": "adaptive"})
    thought, text, *calls = three.content
    assert (thought.thinking, text.text, three.stop_reason) == ("Hm é", "Looking.", "tool_use")
    assert [call.input for call in calls] == CITIES


def test_a_round_of_tools_makes_one_prompt_in_each_dialect(server, thinker, prompts, monkeypatch):
    dictate(monkeypatch, thinker, REPLY)
    system = {"role": "system", "content": "Be brief."}

    reply = chat(server, False, tools=CHAT_TOOLS).choices[0].message
    results = [{"role": "tool", "tool_call_id": c.id, "content": "17"} for c in reply.tool_calls]
    chat(server, False, tools=CHAT_TOOLS, messages=[system, *HI, reply.model_dump(), *results])
    expected = prompts[-1]
    assert all(text in expected for text in ("Be brief.", "Hm é", "Oslo", "<tool_response>\n17"))

    first = respond(server, False, tools=RESPONSE_TOOLS, instructions="Not kept.")
    kind = "function_call_output"
    outputs = [{"type": kind, "call_id": c.call_id, "output": "17"} for c in first.output[2:]]
    for history in (
        {"input": outputs, "previous_response_id": first.id},
        {"input": [*HI, *(item.model_dump() for item in first.output), *outputs]},
        {"input": [*HI, *({"type": "item_reference", "id": i.id} for i in first.output), *outputs]},
    ):
        respond(server, False, tools=RESPONSE_TOOLS, instructions="Be brief.", **history)
        assert prompts.pop() == expected

    options = {"tools": MESSAGE_TOOLS, "thinking": {"type": "adaptive"}}
    blocks = [block.model_dump() for block in message(server, False, **options).content]
    results = [{"type": "tool_result", "tool_use_id": b["id"], "content": "17"} for b in blocks[2:]]
    turns = [*HI, {"role": "assistant", "content": blocks}, {"role": "user", "content": results}]
    stamp = "x-anthropic-billing-header: cc_version=2.1.1.e5; cc_entrypoint=cli; cch=a5145;"
    system = [{"type": "text", "text": text} for text in (stamp, "Be brief.")]
    message(server, False, messages=turns, system=system, **options)
    assert prompts[-1] == expected


@pytest.mark.parametrize(
    ("ask", "options", "names"),
    [
        (chat, {"tool_choice": "none"}, []),
        (chat, {"tool_choice": "required"}, ["weather"] * 2),
        (chat, {"parallel_tool_calls": False}, ["weather"]),
        (chat, {"tool_choice": CHAT_TOOLS[1]}, ["time"]),
        (
            chat,
            {
                "tool_choice": {
                    "type": "allowed_tools",
                    "allowed_tools": {"mode": "required", "tools": CHAT_TOOLS[1:]},
                },
                "parallel_tool_calls": False,
            },
            ["time"],
        ),
        (respond, {"tool_choice": "none"}, []),
        (respond, {"tool_choice": {"type": "function", "name": "time"}}, ["time"]),
        (message, {"tool_choice": {"type": "none"}}, []),
        (message, {"tool_choice": {"type": "any", "disable_parallel_tool_use": True}}, ["weather"]),
        (message, {"tool_choice": {"type": "tool", "name": "time"}}, ["time"]),
    ],
)
def test_tool_choice(ask, options, names, server, thinker, monkeypatch):
    written = "\n".join(map(CALL.format, "ab"))
    dictate(
        monkeypatch, thinker, written.replace("weather", "time") if "time" in names else written
    )
    if ask is chat:
        calls = chat(server, False, tools=CHAT_TOOLS, **options).choices[0].message.tool_calls
        assert [call.function.name for call in calls or []] == names
    else:
        answer = ask(
            server, False, tools=RESPONSE_TOOLS if ask is respond else MESSAGE_TOOLS, **options
        )
        items = answer.output if ask is respond else answer.content
        assert [item.name for item in items if hasattr(item, "name")] == names


def test_structured_output(server, stream):
    shape = {"type": "json_schema", "schema": SCHEMA}
    wrapped = {"type": "json_schema", "json_schema": {"name": "x", "schema": SCHEMA}}
    for text in (
        chat(server, stream, response_format=wrapped).choices[0].message.content,
        respond(server, stream, text={"format": shape | {"name": "x"}}).output_text,
        message(server, stream, output_config={"format": shape}).content[0].text,
    ):
        jsonschema.validate(json.loads(text), SCHEMA)


def test_json_mode_allows_any_object(server, thinker, monkeypatch):
    text = '{"a": [1, {"b": null}]}'
    dictate(monkeypatch, thinker, text[1:])  # the brace is forced
    shape = {"type": "json_object"}
    assert chat(server, False, response_format=shape).choices[0].message.content == text
    assert respond(server, False, text={"format": shape}).output_text == text


def test_stop_strings(server, thinker, stream, monkeypatch):
    dictate(monkeypatch, thinker, "one two END three")
    choice = chat(server, stream, stop=["never", " END"]).choices[0]
    assert (choice.message.content, choice.finish_reason) == ("one two", "stop")
    answer = message(server, stream, stop_sequences=["never", " END"])
    assert (answer.content[0].text, answer.stop_sequence) == ("one two", " END")


def test_choices_differ_and_a_seed_repeats_them(server, library, stream):
    answer = chat(server, stream, n=3, seed=7, max_tokens=8)
    expected = [
        library.chat(HI, max_tokens=8, sampler=Sampler(seed=seed)).result() for seed in (7, 8, 9)
    ]
    assert [choice.message.content for choice in answer.choices] == [r.text for r in expected]
    assert len({result.text for result in expected}) == 3
    assert answer.usage.total_tokens == len(expected[0].prompt_tokens) + 24


def test_log_probabilities(server, library, stream):
    expected = library.chat(HI, max_tokens=5, sampler=GREEDY, logprobs=3).result()
    asked = {"temperature": 0, "top_logprobs": 3}
    for entries in (
        chat(server, stream, max_tokens=5, logprobs=True, **asked).choices[0].logprobs.content,
        respond(server, stream, max_output_tokens=5, **asked).output[0].content[0].logprobs,
    ):
        assert b"".join(bytes(entry.bytes) for entry in entries).decode() == expected.text
        found = [[top.logprob for top in entry.top_logprobs] for entry in entries]
        assert np.allclose(found, [[*entry.top.values()] for entry in expected.logprobs], atol=1e-3)


def test_logit_bias_and_ignore_eos(server, thinker):
    ends = {"logit_bias": {str(thinker.vocab.eos): 100}, "max_tokens": 3}
    assert chat(server, False, **ends).usage.completion_tokens == 0
    assert chat(server, False, **ends, ignore_eos=True).usage.completion_tokens == 3
    assert [block.text for block in message(server, True, **ends).content] == [""]


def test_completions_of_texts_and_tokens(server, library, thinker, stream):
    texts = ["ab", "<|im_start|>cd"]
    ids = [thinker.vocab.tokenize(text, parse_special=True) for text in texts]
    expected = [library.generate(p, max_tokens=16, sampler=GREEDY).result().text for p in ids]
    for prompt, echo in ((texts, False), (ids, False), (texts, True)):
        body = {"prompt": prompt, "temperature": 0, "n": 2, "echo": echo}
        answers = [server.post("/v1/completions", **body)]
        valid(openai.types.Completion, answers[0])
        answers = server.stream("/v1/completions", **body)[:-1] if stream else answers
        found = [""] * 4
        for choice in (choice for answer in answers for choice in answer["choices"]):
            found[choice["index"]] += choice["text"]
        assert (
            found[::2]
            == found[1::2]
            == [t * echo + e for t, e in zip(texts, expected, strict=True)]
        )


@pytest.mark.parametrize("ends", [False, True])
def test_an_echo_scores_the_prompt_as_harnesses_read_it(ends, server, library, thinker, stream):
    tokens = thinker.vocab.tokenize("ab é中 ü")
    body = {"prompt": tokens, "echo": True, "logprobs": 1, "max_tokens": 1}
    body["logit_bias"] = {str(thinker.vocab.eos): 100 if ends else -100}
    answer = (
        server.stream("/completions", **body)[0] if stream else server.post("/completions", **body)
    )
    scores = answer["choices"][0]["logprobs"]
    assert scores["token_logprobs"][0] is scores["top_logprobs"][0] is None
    assert np.allclose(scores["token_logprobs"][1:-1], library.score(tokens), atol=1e-3)
    assert scores["tokens"][-3:-1] == ["bytes:\\xc3", "bytes:\\xbc"]


def test_the_store_forgets(server):
    short = {"max_output_tokens": 1}
    kept, unkept = respond(server, True, **short), respond(server, False, store=False, **short)
    assert server.openai.responses.retrieve(kept.id).output_text == kept.output_text
    assert server.http.delete(f"/v1/responses/{kept.id}").json()["deleted"]
    for gone in (kept, unkept):
        with pytest.raises(openai.NotFoundError, match="is not in the store"):
            server.openai.responses.create(model="any", input="a", previous_response_id=gone.id)


def test_the_store_is_bounded(thinker, monkeypatch):
    monkeypatch.setattr("llamacffi.server._store._BYTES", 20_000)
    with running(create_app(thinker.context(n_ctx=256, n_threads=1))) as server:
        ids = [respond(server, False, max_output_tokens=1).id for _ in range(10)]
        statuses = [server.http.get(f"/v1/responses/{key}").status_code for key in ids]
    assert (statuses[0], statuses[-1]) == (404, 200)


def test_images_come_as_data(tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (24, 24, 3), np.uint8)
    Image.fromarray(pixels).save(file := io.BytesIO(), "PNG")
    data = base64.b64encode(file.getvalue()).decode()
    url, source = f"data:image/png;base64,{data}", {"type": "base64", "data": data}

    def turn(part):
        return [{"role": "user", "content": [part]}]

    path, projector = tiny_models.write(tmp_path / "m"), tiny_models.write_projector(tmp_path / "p")
    with Model(path, mmproj=projector) as model, running(create_app(model)) as server:
        shown = turn({"type": "image", "image": pixels})
        expected = model.context().chat(shown, max_tokens=6, sampler=GREEDY).result().text
        asked = {"temperature": 0, "max_tokens": 6}
        one = chat(
            server, False, messages=turn({"type": "image_url", "image_url": {"url": url}}), **asked
        )
        shown = turn({"type": "input_image", "image_url": url})
        two = respond(server, False, input=shown, temperature=0, max_output_tokens=6)
        three = message(server, False, messages=turn({"type": "image", "source": source}), **asked)
    assert one.choices[0].message.content == two.output_text == three.content[0].text == expected


def test_a_name_chooses_among_models_that_can_serve_a_route(thinker, tiny):
    contexts = {"a": thinker.context(n_ctx=256), "b/c": tiny.context(n_ctx=256)}
    with running(create_app(contexts)) as server:
        for name, context in contexts.items():
            expected = context.chat(HI, max_tokens=4, sampler=GREEDY).result().text
            answer = chat(server, False, model=name, max_tokens=4, temperature=0)
            assert (answer.model, answer.choices[0].message.content) == (name, expected)
            assert server.openai.models.retrieve(name).id == name
        with pytest.raises(openai.NotFoundError, match="choose one of a, b/c"):
            server.openai.chat.completions.create(model="gpt", messages=HI)
        with pytest.raises(openai.BadRequestError, match="none of the served models can embed"):
            server.openai.embeddings.create(model="a", input="x")
