"""Every chat template in llama.cpp's source, against transformers' renderer."""

import pytest

from llamacffi import ModelError, Vocab
from llamacffi._api.handle import unwrap
from llamacffi._chat.prompt import ChatPrompt
from tests.chat.support import UPSTREAM
from tests.support import SOURCE

MESSAGES = [
    {"role": "user", "content": "first question"},
    {"role": "assistant", "content": "an answer"},
    {"role": "user", "content": "second question"},
]
PARAMETERS = {
    "type": "object",
    "properties": {"city": {"type": "string", "description": "where"}},
    "required": ["city"],
}
TOOL = {"name": "get_weather", "description": "Looks outside", "parameters": PARAMETERS}
TOOLS = [{"type": "function", "function": TOOL}]
THOUGHT = [MESSAGES[0], MESSAGES[1] | {"reasoning_content": "hmm"}, MESSAGES[2]]
# docs/limits.md lists both of these tables.
NEEDS = {
    "CohereForAI-c4ai-command-r-plus-tool_use": {"tools": TOOLS},
    "NousResearch-Hermes-2-Pro-Llama-3-8B-tool_use": {"tools": TOOLS},
    "NousResearch-Hermes-3-Llama-3.1-8B-tool_use": {"tools": TOOLS},
    "fireworks-ai-llama-3-firefunction-v2": {"template_vars": {"functions": "[]", "datetime": ""}},
    "IFM-K2-Horizon": {"messages": THOUGHT},
}
FAILS = {
    "google-translategemma-4b-it": "source_lang_code",
    "MiniMaxAI-MiniMax-Music3-tts": "Lyrics",
    "Zyphra-ZONOS3-Mini-tts": "tts_norm_sub",
    "hexgrad-Kokoro-82M-tts": "tts_dict",
    "n4ze3m-tiny-voca-tts": "tts_norm_sub",
}


@pytest.fixture(scope="module")
def vocab():
    with Vocab(SOURCE / "models" / "ggml-vocab-gpt-2.gguf") as vocab:
        yield vocab


def rendered(vocab, name, messages=MESSAGES, **options):
    tokens = (
        ChatPrompt(unwrap(vocab), None, messages, {"template": UPSTREAM[name], **options})
        .whole()
        .tokens
    )
    return vocab.detokenize(tokens, special=True)


def test_all_are_found():
    assert len(UPSTREAM) >= 82


@pytest.mark.parametrize("name", sorted(UPSTREAM.keys() - FAILS))
@pytest.mark.real
def test_renders_as_in_transformers(name, vocab):
    from transformers.utils.chat_template_utils import render_jinja_template

    options = NEEDS.get(name, {})
    (expected,), _ = render_jinja_template(
        [options.get("messages", MESSAGES)],
        chat_template=UPSTREAM[name],
        tools=options.get("tools"),
        add_generation_prompt=True,
        **dict.fromkeys(["bos_token", "eos_token"], "<|endoftext|>"),
        **options.get("template_vars", {}),
    )
    assert "second question" in expected
    assert rendered(vocab, name, **options) == expected


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in NEEDS | FAILS if name != "IFM-K2-Horizon"])
def test_the_rest_raise_with_the_templates_own_reason(name, vocab):
    with pytest.raises((ModelError, ValueError), match=f"chat template.*{FAILS.get(name, '')}"):
        rendered(vocab, name)
