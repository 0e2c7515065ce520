"""Replies as models really write them, which is not always as their templates do."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from llamacffi import parse_reply
from tests.chat.support import (
    CHAT,
    CODER,
    GEMMA,
    LLAMA,
    NEMO,
    OSS,
    QWEN,
    QWEN3,
    QWEN35,
    RENDER_CALLS,
    TEMPLATES,
    as_written,
    model_for,
    sweep,
    tool,
)
from tests.chat.test_round_trip import calls_of, in_pieces
from tests.support import output_of

STRING, INTEGER = {"type": "string"}, {"type": "integer"}
TOOLS = [
    tool("look", ["q"], q=STRING, n={"$ref": "#/$defs/n"}, opt={"type": ["string", "null"]}),
    tool("ping"),
    tool("set", v={"anyOf": [{"type": "object"}, {"type": "boolean"}, STRING]}),
]
TOOLS[0]["function"]["parameters"]["$defs"] = {"n": INTEGER}
LOOK, PING = ("look", {"q": "ice"}), ("ping", {})
JSON = '{"name": "look", "arguments": {"q": "ice"}}'
HERMES = f"<tool_call>\n{JSON}\n</tool_call>"
FUNCTION = "<function=look>\n<parameter=q>\nice\n</parameter>\n</function>"
XML = f"<tool_call>\n{FUNCTION}\n</tool_call>"
ANALYSIS = "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant"
KIMI = "<|tool_call_begin|>functions.look:0<|tool_call_argument_begin|>"
LFM, GLM = "LFM2.5-8B-A1B", "GLM-4.7-Flash"
OPEN = "<think>\n"


def coder(name, **values):
    inner = "".join(f"<parameter={k}>\n{v}\n</parameter>\n" for k, v in values.items())
    return f"<tool_call>\n<function={name}>\n{inner}</function>\n</tool_call>"


def python(calls):
    return f"<|tool_call_start|>[{calls}]<|tool_call_end|>"


# The template, the end of the prompt, the reply, and its reasoning, content and calls.
CASES = [
    (QWEN, "", "  Plain, with <b>tags</b>.\n", None, "  Plain, with <b>tags</b>.\n", []),
    (QWEN, "", f"One moment.\n{HERMES}<|im_end|>", None, "One moment.", [LOOK]),
    (QWEN, "", f"{HERMES}\nDone.", None, "Done.", [LOOK]),
    (QWEN, "", f"<tool_call>{JSON}", None, "", [LOOK]),
    (QWEN, "", '<tool_call>{"arguments":{"q":"ice"},"name":"look"}</tool_call>', None, "", [LOOK]),
    (QWEN, "", "<tool_call>{'name': 'ping', 'parameters': '{}',}</tool_call>", None, "", [PING]),
    (QWEN, "", f'<tool_call>\n{JSON}\n{{"name": "ping"}}\n</tool_call>', None, "", [LOOK, PING]),
    (QWEN, "", HERMES.replace("look", "peek"), None, HERMES.replace("look", "peek"), []),
    (
        QWEN,
        "",
        f"<tool_call>oops</tool_call>\n{HERMES}",
        None,
        "<tool_call>oops</tool_call>",
        [LOOK],
    ),
    (QWEN, "", "<think>Hm.</think>\n\n    code", "Hm.", "    code", []),
    (QWEN3, "", "<think>\n\n</think>\n\nIt ends at </think>.", None, "It ends at </think>.", []),
    (QWEN3, "", f"<think>\nMaybe {HERMES}, no.\n</think>\n\nHi", f"Maybe {HERMES}, no.", "Hi", []),
    (QWEN3, "assistant\n<think>\nSo far", " so good</think>Hi", " so good", "Hi", []),
    (QWEN35, OPEN, "Cut off in the mid", "Cut off in the mid", "", []),
    (QWEN35, OPEN, f"I will look.\n{XML}\n", "I will look.", "", [LOOK]),
    (QWEN35, OPEN, f"<think>\nHm.\n</think>\n\n{XML}", "Hm.", "", [LOOK]),
    (QWEN35, "", "Hm.\n</think>\n\nHi", "Hm.", "Hi", []),
    (QWEN35, "<think>\n\n</think>\n\n", "Hi", None, "Hi", []),
    (CODER, "", f"Sure.\n{FUNCTION}\n</tool_call>", None, "Sure.", [LOOK]),
    (CODER, "", f"{FUNCTION}\n{FUNCTION}", None, "", [LOOK, LOOK]),
    (CODER, "", XML.replace("</parameter>\n", ""), None, "", [LOOK]),
    (CODER, "", XML.replace("</function>\n", ""), None, "", [LOOK]),
    (CODER, "", HERMES, None, "", [LOOK]),
    (CODER, "", coder("look", n=7, q=7), None, "", [("look", {"n": 7, "q": "7"})]),
    (
        CODER,
        "",
        coder("look", q="  a\n", opt="null"),
        None,
        "",
        [("look", {"q": "  a\n", "opt": None})],
    ),
    (CODER, "", coder("look", q="a</parameter>b"), None, "", [("look", {"q": "a</parameter>b"})]),
    (
        CODER,
        "",
        coder("look", q="a", n=1).replace("</parameter>\n", "", 1),
        None,
        "",
        [("look", {"q": "a", "n": 1})],
    ),
    (CODER, "", coder("set", v="{'a': True}"), None, "", [("set", {"v": {"a": True}})]),
    (CODER, "", coder("set", v='{"a": 1}'), None, "", [("set", {"v": {"a": 1}})]),
    (CODER, "", coder("looks", q="ice"), None, coder("looks", q="ice"), []),
    (CODER, "", coder("set", v="{open"), None, "", [("set", {"v": "{open"})]),
    (GLM, "<think>", "Hm.</think><tool_call>ping</tool_call>", "Hm.", "", [PING]),
    (
        GLM,
        "</think>",
        "<tool_call>look\n<arg_key>q</arg_key>\n<arg_value>ice</arg_value>\n</tool_call>",
        None,
        "",
        [LOOK],
    ),
    (OSS, "", f"{ANALYSIS}<|channel|>final<|message|>Hi<|return|>", "Hm.", "Hi", []),
    (OSS, "", "<|channel|>final <|constrain|>json<|message|>{}", None, "{}", []),
    (OSS, "", "<|channel|>final<|message|>Hi<|end|><|start|>assistant", None, "Hi", []),
    (OSS, "", "<|channel|>commentary<|message|>On it", None, "On it", []),
    *(
        (OSS, "", f'{ANALYSIS}{head}<|message|>{{"q":"ice"}}<|call|>', "Hm.", "", [LOOK])
        for head in (
            " to=functions.look<|channel|>commentary json",
            " to=functions.look<|channel|>analysis <|constrain|>json",
            "<|channel|>commentary to=functions.look <|constrain|>json",
            "<|channel|>analysis to=functions.look",
        )
    ),
    (LLAMA, "", '<|python_tag|>{"name": "ping", "parameters": {}}<|eom_id|>', None, "", [PING]),
    (LLAMA, "", '{"type": "function", "name": "ping", "parameters": {}}', None, "", [PING]),
    (LLAMA, "", '{"name": "Ada", "parameters": {}}', None, '{"name": "Ada", "parameters": {}}', []),
    (NEMO, "", f"[TOOL_CALLS] [{JSON}]</s>", None, "", [LOOK]),
    (
        GEMMA,
        "",
        '<|channel>thought\nHm.<|tool_call>call:look{q:<|"|>ice<|"|>}<tool_call|>',
        "Hm.",
        "",
        [LOOK],
    ),
    (GEMMA, "", "<|channel>thought<channel|>Hi<channel|>", None, "Hi", []),
    (
        GEMMA,
        "",
        "<|tool_call>call:set{v:{'a-b':[1.5e3,null]}}<tool_call|>",
        None,
        "",
        [("set", {"v": {"a-b": [1500, None]}})],
    ),
    (LFM, "", python("look(q='ice'), ping()"), None, "", [LOOK, PING]),
    (LFM, "", python("look(q='it's (a), b')"), None, "", [("look", {"q": "it's (a), b"})]),
    (
        LFM,
        "",
        python(r'look(q="a\nb\'", opt=None)'),
        None,
        "",
        [("look", {"q": "a\nb'", "opt": None})],
    ),
    ("LFM2-8B-A1B", "", python('look(q="ice")') + "Wait.", None, "Wait.", [LOOK]),
    (
        "Kimi-K2-Thinking",
        "",
        f'<think>Hm.{KIMI}{{"q": "ice"}}{KIMI}{{"q": "ice"}}',
        "Hm.",
        "",
        [LOOK, LOOK],
    ),
    ("ibm-granite-granite-3.3-2B-Instruct", "", f"<|tool_call|>[{JSON}]", None, "", [LOOK]),
    (
        "ibm-granite-granite-3.3-2B-Instruct",
        "",
        "<think>Hm.</think><response>Hi</response>",
        "Hm.",
        "Hi",
        [],
    ),
    (
        "meetkai-functionary-medium-v3.2",
        ">>>",
        'all\nWait.>>>look\n{"q": "ice"}',
        None,
        "Wait.",
        [LOOK],
    ),
    (
        "muse-spark",
        "",
        " to=commentary<|message|>A<|eom|><|start|>assistant to=user<|message|>B",
        None,
        "A\nB",
        [],
    ),
    (
        "openbmb-MiniCPM5-1B",
        "",
        '<function name="look"><param name="q"><![CDATA[</param>]]></param></function>',
        None,
        "",
        [("look", {"q": "</param>"})],
    ),
]


@pytest.mark.parametrize(("name", "prompt", "reply", "reasoning", "content", "calls"), CASES)
def test_replies(name, prompt, reply, reasoning, content, calls):
    message = parse_reply(reply, template=TEMPLATES[name], tools=TOOLS, prompt=prompt)
    assert (message.get("reasoning_content"), message["content"]) == (reasoning, content)
    assert calls_of(message) == calls
    assert len({call["id"] for call in message.get("tool_calls", [])}) == len(calls)
    whole = in_pieces(name, reply, prompt, TOOLS, [])
    assert in_pieces(name, reply, prompt, TOOLS, range(len(reply))) == whole


@pytest.mark.parametrize("name", [CODER, GLM, GEMMA, LFM, OSS, "meetkai-functionary-medium-v3.2"])
def test_a_name_that_only_starts_like_a_tools_is_no_call(name):
    message = {"role": "assistant", "tool_calls": [{"name": "pings", "arguments": {}}]}
    prompt, reply = as_written(model_for(name), message, TOOLS)
    parsed = parse_reply(reply, template=TEMPLATES[name], tools=TOOLS, prompt=prompt)
    assert (calls_of(parsed), "pings" in json.dumps(parsed)) == ([], True)


@pytest.mark.parametrize("name", sweep(RENDER_CALLS, "slow"))
def test_a_cut_off_call_is_text(name):
    arguments = {"q": "first", "opt": "second"}
    message = {"role": "assistant", "tool_calls": [{"name": "look", "arguments": arguments}]}
    prompt, reply = as_written(model_for(name), message, TOOLS)
    for end in range(len(reply) + 1):
        parsed = parse_reply(reply[:end], template=TEMPLATES[name], tools=TOOLS, prompt=prompt)
        said = parsed["content"] + parsed.get("reasoning_content", "")
        if calls := calls_of(parsed):
            assert calls == [("look", arguments)]
        else:
            assert [value in said for value in arguments.values()] == [
                value in reply[:end] for value in arguments.values()
            ]
    assert calls


@settings(max_examples=300)
@given(st.sampled_from(CASES), st.data())
def test_damage_never_raises_and_loses_no_text(case, data):
    name, prompt, reply = case[:3]
    cuts = st.integers(0, len(reply))
    pieces = data.draw(st.lists(st.tuples(cuts, cuts), max_size=4))
    damaged = "Ж".join(reply[start:end] for start, end in pieces)
    message = parse_reply(damaged, template=TEMPLATES[name], tools=TOOLS, prompt=prompt)
    assert "tool_calls" in message or json.dumps(message, ensure_ascii=False).count(
        "Ж"
    ) == damaged.count("Ж")
    whole = in_pieces(name, damaged, prompt, TOOLS, [])
    assert in_pieces(name, damaged, prompt, TOOLS, range(len(damaged))) == whole


@pytest.mark.parametrize("reply", ["[" * 5000, '{"a":' * 5000, "9" * 5000, '"\\ud800'])
@pytest.mark.parametrize("name", [QWEN, CODER])
def test_extreme_values_never_raise(name, reply):
    text = coder("look", n=reply) if name == CODER else HERMES.replace('"ice"', reply)
    assert parse_reply(text, template=TEMPLATES[name], tools=TOOLS)["role"] == "assistant"


@pytest.mark.parametrize("name", sweep(CHAT, "slow"))
def test_plain_text_is_content_under_every_template(name):
    text = "To sum up: a < b, [x] {y}\n\n- all done"
    assert parse_reply(text, template=TEMPLATES[name]) == {"role": "assistant", "content": text}


def test_it_needs_no_native_library():
    code = "import sys, llamacffi; print(llamacffi.parse_reply(sys.argv[1], template=sys.argv[2]))"
    said = output_of(code, HERMES, TEMPLATES[QWEN], env={"LLAMACFFI_PREFIX": "/absent"})
    assert "'name': 'look'" in said
