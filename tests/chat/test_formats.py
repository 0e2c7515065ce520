"""What a template offers is found and used, whatever it is named."""

import json

import pytest

from llamacffi import parse_reply
from llamacffi._chat.format import tags
from llamacffi._chat.template.jinja import Template
from tests.chat.support import (
    CHAT,
    OWN,
    TEMPLATES,
    ask,
    model_for,
    named,
    shown,
    sweep,
    tool,
    user,
)

TOOLS = [tool("look", q={"type": "string", "description": "what"})]
LOOK = {"name": "look", "arguments": {"q": "ice"}}
JSON = json.dumps(LOOK)
LISTING = ["example-in-tags", "example-in-a-fence", "example-in-python", "no-example"]
# Only their own wording tells these from a template with no tools.
NEMOTRON_MINI = "{% for t in tools or [] %}<tool> {{ t | tojson }} </tool>{% endfor %}"
NEMOTRON_MINI += "{% for m in messages %}<extra_id_1>{{ m.role }}\n{{ m.content }}\n{% endfor %}"


@pytest.mark.real
@pytest.mark.parametrize("name", LISTING)
def test_a_template_that_lists_tools_gives_the_prompt_that_transformers_does(name):
    from transformers.utils.chat_template_utils import render_jinja_template

    (expected,), _ = render_jinja_template(
        [[user("Hi")]], chat_template=TEMPLATES[name], tools=TOOLS, add_generation_prompt=True
    )
    assert shown(model_for(name), [user("Hi")], tools=TOOLS) == f"<s>{expected}"


@pytest.mark.parametrize(
    ("name", "said", "n_calls"),
    [
        ("example-in-tags", '<invoke>\n{"name": "look", "parameters": {"q": "ice"}}\n</invoke>', 1),
        ("example-in-a-fence", f"```\n[{JSON}, {JSON}]\n```", 2),
        ("example-in-a-fence", f"```json\n[\n  {JSON}\n]\n```", 1),
        ("example-in-a-fence", f"[{JSON}]", 1),
        ("example-in-python", '[look(q="ice"), look(q="ice")]', 2),
        ("no-example", f"<tool_call>{JSON}</tool_call>", 1),
        ("no-example", JSON, 1),
        ("no-example", f"[{JSON}, {JSON}]", 2),
        ("id-names-the-call", '<|invoke|>functions.look:0<|with|>{"q": "ice"}<|done|>', 1),
    ],
)
def test_its_calls_are_read_and_come_back_as_history(name, said, n_calls):
    result = ask(name, said, tools=TOOLS).result()
    assert (named(result.tool_calls), result.message["content"]) == ([LOOK] * n_calls, "")
    assert model_for(name).vocab.detokenize(result.tokens, special=True) == said
    answers = [{"role": "tool", "tool_call_id": c.id, "content": "Cold"} for c in result.tool_calls]
    later = shown(model_for(name), [user("Hi"), result.message, *answers], tools=TOOLS)
    turn = later.partition("<|im_start|>assistant\n")[2].partition("<|im_end|>")[0]
    assert len(parse_reply(turn, template=TEMPLATES[name], tools=TOOLS)["tool_calls"]) == n_calls
    assert (later.count("Cold"), "<tool_response>" in later) == (n_calls, False)


@pytest.mark.parametrize("said", ["```python\nprint([1])\n```", '```\n[{"name": "Ada"}]\n```'])
def test_a_code_fence_alone_starts_no_call(said):
    assert ask("example-in-a-fence", said, tools=TOOLS).result().message["content"] == said


def test_a_call_that_no_template_shows_is_known_by_the_templates_markers():
    message = parse_reply(f" <toolcall> {JSON} </toolcall>", template=NEMOTRON_MINI, tools=TOOLS)
    assert (message["content"], len(message["tool_calls"])) == ("", 1)


def test_ids_that_name_calls_count_through_the_conversation():
    turn = [{"role": "assistant", "tool_calls": [LOOK]}, {"role": "tool", "content": "Cold"}]
    text = shown(model_for("id-names-the-call"), [user("Hi"), *turn, *turn], tools=TOOLS)
    assert [text.count(f"functions.look:{count}") for count in range(3)] == [2, 2, 0]


@pytest.mark.parametrize("system", [[], [{"role": "system", "content": "Be brief."}]])
def test_tools_are_described_where_the_template_drops_a_system_message(system):
    text = shown(model_for("no-system"), [*system, user("Hi")], tools=TOOLS)
    assert ("Does look" in text, "Be brief." in text) == (True, bool(system))


@pytest.mark.parametrize(
    ("name", "options", "said"),
    [
        ("thought-tag", {}, "Hm.\n</thought>\n\nHi"),
        ("odd-names", {}, "Hm.</pad>Hi"),
        ("none-or-high", {}, "<draft>Hm.</draft>Hi"),
        ("IFM-K2-Horizon", {"reasoning": "low"}, "Hm.</ifm|think_faster>Hi"),
        ("IFM-K2-Horizon", {"reasoning": "medium"}, "Hm.</ifm|think_fast>Hi"),
    ],
)
def test_a_thought_is_found_whatever_its_tag(name, options, said):
    result = ask(name, said, **options).result()
    assert (result.reasoning, result.message["content"]) == ("Hm.", "Hi")
    prompt = model_for(name).vocab.detokenize(result.prompt_tokens, special=True)
    assert parse_reply(said, template=TEMPLATES[name], prompt=prompt) == result.message


@pytest.mark.parametrize(
    ("name", "reasoning", "expected"),
    [
        ("thought-tag", False, "<thought>\n</thought>\n\n"),
        ("odd-names", False, "<pad></pad>"),
        ("odd-names", "low", "Depth: medium. Style: <"),
        ("odd-names", "high", "Depth: xhigh. Style: <"),
        ("none-or-high", True, "Effort: high"),
        ("none-or-high", "low", "Effort: high"),
        ("none-or-high", False, "Effort: none"),
        ("ibm-granite-granite-3.3-2B-Instruct", True, "write down your thoughts"),
    ],
)
def test_reasoning_reaches_a_setting_whatever_its_name(name, reasoning, expected):
    assert expected in shown(model_for(name), [user("Hi")], reasoning=reasoning)


def test_a_thought_that_a_template_asks_for_in_prose_is_found():
    words = "Begin with 'Here is my thought process:', and then 'Here is my response:'."
    template = words + "{% for m in messages %}<{{ m.role }}>{{ m.content }}{% endfor %}"
    said = "Here is my thought process:\nHm.\n\nHere is my response:\nHi"
    message = parse_reply(said, template=template)
    assert (message["reasoning_content"], message["content"]) == ("Hm.", "Hi")


@pytest.mark.parametrize(
    ("tag", "source", "closing"),
    [
        ("<plan>", "", "</plan>"),
        ("[PLAN]", "", "[/PLAN]"),
        ("<|plan|>", "a <|/plan|> b", "<|/plan|>"),
        ("<|START_PLAN|>", "a <|END_PLAN|> b", "<|END_PLAN|>"),
        ("<|plan|>", "", None),
        ("</plan>", "</plan>", None),
    ],
)
def test_a_closing_tag_is_the_templates_or_else_xmls(tag, source, closing):
    assert tags.closing_of(tag, source) == closing


def test_an_earlier_thought_goes_in_the_field_that_the_template_reads():
    earlier = {"role": "assistant", "content": "Yes.", "reasoning_content": "Hm."}
    assert "<pad>Hm.</pad>Yes." in shown(model_for("odd-names"), [user("a"), earlier, user("b")])


def test_a_template_that_reads_the_tool_choice_is_given_it():
    model = model_for("Kimi-K3")
    texts = [shown(model, [user("Hi")], tools=TOOLS, tool_choice=c) for c in ("auto", "required")]
    assert ["tool_choice=required" in text for text in texts] == [False, True]


@pytest.mark.parametrize("name", [*sweep(CHAT), *OWN])
def test_a_known_template_renders_a_request_once(name, monkeypatch):
    def chat(word):
        call = {"role": "assistant", "content": "", "tool_calls": [LOOK]}
        result = {"role": "tool", "content": f'{{"found": "{word}"}}'}
        return [{"role": "system", "content": "Be brief."}, user(word), call, result, user("So?")]

    model, renders, render = model_for(name), [], Template.render
    model.chat_tokens(chat("Cold"), tools=TOOLS)
    monkeypatch.setattr(Template, "render", lambda *given: renders.append(1) or render(*given))
    model.chat_tokens(chat("Warm"), tools=TOOLS)
    assert len(renders) == 1
