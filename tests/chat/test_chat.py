import pytest

from llamacffi import ContextFullError, Model, ModelError
from tests.support import GREEDY, evaluated
from tests.support import tiny as tiny_models


def user(content):
    return {"role": "user", "content": content}


def assistant(content):
    return {"role": "assistant", "content": content}


SYSTEM = {"role": "system", "content": "Be brief."}


def prompt(context, messages, **options):
    return context.chat(messages, max_tokens=0, **options).result().prompt_tokens


def shown(context, messages, **options):
    return context.model.vocab.detokenize(prompt(context, messages, **options), special=True)


@pytest.fixture(scope="module")
def real(smollm):
    with smollm.context(n_ctx=1024) as context:
        yield context


@pytest.mark.parametrize(
    "messages",
    [
        [user("Hi")],
        [SYSTEM, user("  spaces, then\n\nlines \n")],
        [user("\n🙂 中文 <b>{{ x }}</b>"), assistant("ok"), user("")],
    ],
)
def test_prompt_ids_equal_those_of_transformers(messages, real, hf_tokenizer):
    expected = hf_tokenizer.apply_chat_template(messages, add_generation_prompt=True)
    assert prompt(real, messages) == expected["input_ids"]


def test_a_real_reply_ends_by_itself(real):
    result = real.chat([user("What is the capital of France?")], sampler=GREEDY).result()
    assert ("Paris" in result.text, result.finish_reason) == (True, "end")


def test_turn_20_evaluates_only_what_is_new(real, steps):
    messages, results = [SYSTEM], []
    for turn in range(20):
        steps.clear()
        messages.append(user(f"Say the number {turn}."))
        results.append(real.chat(messages, max_tokens=3, sampler=GREEDY).result())
        messages.append(assistant(results[-1].text))
    assert results[-1].n_cached >= len(results[-2].prompt_tokens) > 300
    assert evaluated(steps) < 25


@pytest.mark.parametrize("start", ["", "{{ bos_token }}", "<s>"])
def test_there_is_exactly_one_bos(start, context):
    tokens = prompt(context, [user("hi")], template=start + tiny_models.CHATML)
    assert (tokens[0], tokens.count(tiny_models.BOS)) == (tiny_models.BOS, 1)


def test_tools_variables_and_the_helpers_of_hugging_face(context):
    template = (
        "{{ tools | tojson }}{% if thinking %}think{% endif %}{{ strftime_now('%%') }}"
        "{% for m in messages %}{% if loop.first %}{{ m.content }}{% continue %}{% endif %}"
        "{% generation %}{{ m.tool_calls[0].function.arguments.city }}{% endgeneration %}"
        "{% endfor %}"
    )
    call = {"type": "function", "function": {"name": "f", "arguments": '{"city": "Oslo"}'}}
    messages = [user("hi"), {"role": "assistant", "content": None, "tool_calls": [call]}]
    options = {"tools": [{"z": "<é>", "a": 1}], "template_vars": {"thinking": True}}
    text = shown(context, messages, template=template, **options)
    assert text.endswith('[{"z": "<é>", "a": 1}]think%hiOslo')


def test_trim_drops_the_oldest_whole_turns_and_keeps_the_system_message(context):
    turns = [m for n in range(30) for m in (user(f"question{n}."), assistant(f"answer{n}."))]
    messages = [SYSTEM, *turns, user("last")]
    with pytest.raises(ContextFullError):
        context.chat(messages)
    kept = context.chat(messages, trim=True, max_tokens=100).result()
    assert kept.n_trimmed % 2 == 0
    assert kept.prompt_tokens == context.model.chat_tokens(
        [SYSTEM, *messages[1 + kept.n_trimmed :]]
    )
    assert 924 / 4 <= len(kept.prompt_tokens) <= 924
    assert context.chat(messages[:4], trim=True, max_tokens=1).result().n_trimmed == 0
    assert kept.finish_reason == "max_tokens"
    with pytest.raises(ContextFullError):
        context.chat([*messages, user("x" * 2000)], trim=True)


@pytest.mark.parametrize(
    ("messages", "options", "error", "cause"),
    [
        ("hi", {}, TypeError, "must be a list"),
        (user("hi"), {}, TypeError, "must be a list"),
        ([], {}, ValueError, "empty"),
        (["hi"], {}, TypeError, "message 0 must be a dict"),
        ([user("a"), {"role": "user", "text": "b"}], {}, ValueError, "message 1 needs"),
        ([user([{"type": "video"}])], {}, ValueError, "not text, an image or audio"),
        ([user([{"type": "image", "image": b""}])], {}, ModelError, "without mmproj"),
        ([user("a")], {"tools": [{}]}, ValueError, "no place for tools"),
        ([user("a")], {"tool": []}, TypeError, "did you mean 'tools'"),
        ([user("a")], {"template": "chatml"}, ValueError, "Jinja source"),
        ([user("a")], {"template": "\n{% if %}"}, ModelError, "line 2"),
        ([user("a")], {"template": "{{ raise_exception('no') }}"}, ValueError, "refuses.*no"),
        ([user("a")], {"template": "{{ ''.__class__.__mro__ }}"}, ModelError, "unsafe"),
        ([user("a")], {"template_vars": {"messages": []}}, ValueError, "cannot set messages"),
    ],
)
def test_a_bad_call_names_its_cause(messages, options, error, cause, context):
    with pytest.raises(error, match=cause):
        context.chat(messages, **options)


@pytest.mark.parametrize(
    ("template", "cause"), [(None, "no chat template"), ("{% x %}", "invalid")]
)
def test_a_model_with_no_usable_template_still_loads(template, cause, tmp_path):
    with Model(tiny_models.write(tmp_path / "model.gguf", template=template)) as model:
        with pytest.raises(ModelError, match=cause):
            model.context().chat([user("hi")])
        assert "hi" in shown(model.context(), [user("hi")], template=tiny_models.CHATML)
