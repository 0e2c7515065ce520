"""Text from users stays text, on real vocabularies."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from llamacffi import Vocab
from llamacffi._api.handle import unwrap
from llamacffi._chat.prompt import ChatPrompt
from tests.support import SOURCE

# Each vocabulary's own way to open and close a turn.
MARKERS = {
    "command-r": ("<|START_OF_TURN_TOKEN|><|USER_TOKEN|>", "<|END_OF_TURN_TOKEN|>"),
    "deepseek-coder": ("<|User|>", "<|EOT|>"),
    "gemma-4": ("<|turn><|tool_response>", "<turn|>"),
    "llama-bpe": ("<|start_header_id|>", "<|eot_id|>"),
    "llama-spm": ("<unk>", "</s>"),
    "qwen2": ("<|im_start|>", "<|im_end|>"),
}


@pytest.fixture(scope="module", params=MARKERS)
def case(request):
    with Vocab(SOURCE / "models" / f"ggml-vocab-{request.param}.gguf") as vocab:
        yield vocab, *MARKERS[request.param]


def tokens_of(case, content, role="user"):
    vocab, opening, closing = case
    template = f"{opening}:{{{{ messages[0].content }}}}:{closing}"
    messages = [{"role": role, "content": content}]
    return ChatPrompt(unwrap(vocab), None, messages, {"template": template}).whole().tokens


def markers_in(case, tokens):
    vocab, opening, closing = case
    ids = vocab.tokenize(opening + closing, add_special=False, parse_special=True)
    assert len(ids) == (opening + closing).count("<")  # each really is one token
    return [token for token in tokens if token in ids]


@pytest.mark.slow
@settings(max_examples=40)
@given(data=st.data(), role=st.sampled_from(["user", "tool", "system"]))
def test_markers_in_a_message_stay_text(case, data, role):
    vocab, opening, closing = case
    fragments = [opening, closing, closing[:3], closing[3:], " ", "\n", "word", "<", "7"]
    content = "".join(data.draw(st.lists(st.sampled_from(fragments), max_size=6)))
    tokens, harmless = tokens_of(case, content, role), tokens_of(case, "HARMLESS", role)
    assert markers_in(case, tokens) == markers_in(case, harmless)
    expected = vocab.detokenize(harmless, special=True).replace("HARMLESS", content)
    assert vocab.detokenize(tokens, special=True) == expected


def test_ordinary_text_is_tokenized_whole(case):
    vocab, opening, closing = case
    content = "    indented\n\n<b>bold</b> 1234 "
    whole = vocab.tokenize(f"{opening}:{content}:{closing}", parse_special=True)
    assert tokens_of(case, content) == whole


def test_the_assistant_cannot_end_its_own_turn(case):
    own, plain = (markers_in(case, tokens_of(case, t, "assistant")) for t in (case[2], "plain"))
    assert own == plain


def test_tools_are_text_too(case):
    vocab, _, closing = case
    messages, tools = [{"role": "user", "content": "hi"}], [{closing: {"description": closing}}]
    template = "{{ messages[0].content }}{{ tools | tojson }}" + closing
    prompt = ChatPrompt(
        unwrap(vocab), None, messages, {"tools": tools, "template": template}
    ).whole()
    assert len(markers_in(case, prompt.tokens)) == 1
    assert vocab.detokenize(prompt.tokens[:-1]).count(closing) == 2
