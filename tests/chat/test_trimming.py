"""`trim=True` on conversations that go on past the window."""

import random
import statistics

import pytest

from llamacffi import Model
from tests.support import tiny

WORDS = "the river runs past an old stone bridge where children play all summer".split()  # noqa: SIM905


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """With a real vocabulary, since blocks are measured in bytes."""
    path = tmp_path_factory.mktemp("trim") / "m.gguf"
    return Model(tiny.write_with_vocabulary(path, "qwen2", tiny.CHATML))


@pytest.mark.parametrize("words", [WORDS, list("山川日月水火"), list("0123456789")], ids="".join)
def test_a_full_window_is_seldom_read_again(words, model):
    context, chance, n_read = model.context(n_ctx=1024, n_threads=1), random.Random(0), []
    messages = [{"role": "system", "content": "Be brief."}]
    for _ in range(120):
        texts = [" ".join(chance.choices(words, k=chance.randint(5, 25))) for _ in range(2)]
        messages.append({"role": "user", "content": texts[0]})
        result = context.chat(messages, trim=True, max_tokens=1, draft=None).result()
        messages.append({"role": "assistant", "content": texts[1]})
        if result.n_trimmed:
            n_read.append(len(result.prompt_tokens) - result.n_cached)
            assert 256 <= len(result.prompt_tokens) < 1024
    assert len(n_read) > 80
    assert statistics.fmean(n_read) < 150


def test_a_long_tool_loop_keeps_its_request_and_its_last_steps(model):
    def look(page: int) -> str:
        """Read a page."""

    messages = [{"role": "user", "content": text} for text in ("Hello.", "Find the bridge.")]
    messages.insert(1, {"role": "assistant", "content": "Hi."})
    for page in range(60):
        function = {"name": "look", "arguments": {"page": page}}
        call = {"id": f"c{page}", "type": "function", "function": function}
        messages.append({"role": "assistant", "content": "", "tool_calls": [call]})
        messages.append({"role": "tool", "tool_call_id": f"c{page}", "content": f"Page {page}."})
    result = (
        model.context(n_ctx=1024).chat(messages, tools=[look], trim=True, max_tokens=1).result()
    )
    kept = [messages[2], *messages[1 + result.n_trimmed :]]
    assert kept[1]["role"] == "assistant"
    assert result.prompt_tokens == model.chat_tokens(kept, tools=[look])
