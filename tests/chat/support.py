"""The chat templates in llama.cpp's source, and tiny models that have their markers."""

import bisect
import functools
import os
import re
import tempfile
from pathlib import Path

import pytest

from llamacffi import Model, Sampler
from tests.support import GREEDY, SOURCE
from tests.support import tiny as tiny_models


def _read(folder):
    return {path.stem: path.read_text("utf-8") for path in Path(folder).glob("*.jinja")}


UPSTREAM = _read(SOURCE / "models" / "templates")
OWN = _read(Path(__file__).with_name("templates"))  # one for each way that makers' templates differ
# Any more, such as templates as their makers ship them. The tests of histories take these too.
MORE = _read(folder) if (folder := os.environ.get("MORE_TEMPLATES")) else {}
TEMPLATES = UPSTREAM | OWN | MORE
NOT_FOR_CHAT = {name for name in UPSTREAM if name.endswith("-tts") or "translategemma" in name}
CHAT = sorted(UPSTREAM.keys() - NOT_FOR_CHAT)
WITHOUT_TOOLS = [
    "HuggingFaceTB-SmolLM3-3B",
    "Qwen3-ASR",
    "google-gemma-2-2b-it",
    "llama-cpp-rwkv-world",
    "microsoft-Phi-3.5-mini-instruct",
]
ONLY_LIST_TOOLS = ["LFM2-8B-A1B", "LFM2.5-Instruct", "ibm-granite-granite-3.3-2B-Instruct"]
NEEDS_TOOLS = [name for name in CHAT if name.endswith("tool_use") or "firefunction" in name]
RENDER_CALLS = [name for name in CHAT if name not in WITHOUT_TOOLS + ONLY_LIST_TOOLS]

QWEN, QWEN35, CODER = "Qwen-Qwen2.5-7B-Instruct", "Qwen3.5-4B", "Qwen3-Coder"
QWEN3, GEMMA, OSS = "Qwen-Qwen3-0.6B", "google-gemma-4-31B-it", "openai-gpt-oss-120b"
LLAMA, NEMO = "meta-llama-Llama-3.1-8B-Instruct", "mistralai-Mistral-Nemo-Instruct-2407"

_QUESTION = "A question?"
_MARKER = re.compile(
    r"<\|[^<>\s]+>|<[^<>\s]+\|>|<｜[^<>\s]+｜>|｜DSML｜|\]<\]minimax\[>\[|\[/?[A-Z_]{4,}\]"
    r"|</?(?:think|tool_call|tool_response|arg_key|arg_value|SPECIAL_\d+)>"
)


def sweep(names, rest="soak"):
    """`names` as parameters, of which all but one of each family are marked with `rest`."""
    first = (QWEN, QWEN35, GEMMA, OSS, LLAMA, "LFM2.5-VL")
    return [pytest.param(n, marks=() if n in first else getattr(pytest.mark, rest)) for n in names]


def both_ways(names):
    """`sweep`, with and without tokens for the markers. Without one, U+2581 cannot be dictated."""
    return [
        pytest.param(*case.values, has_markers, marks=case.marks)
        for case in sweep(names)
        for has_markers in (True, False)
        if has_markers or "\u2581" not in TEMPLATES[case.values[0]]
    ]


def user(content):
    return {"role": "user", "content": content}


def tool(name, /, required=None, **properties):
    parameters = {"type": "object", "properties": properties}
    parameters["required"] = list(properties) if required is None else required
    fields = {"name": name, "description": f"Does {name}", "parameters": parameters}
    return {"type": "function", "function": fields}


@functools.cache
def model_for(name, *, has_markers=True):
    """Markers with a bar are control tokens, and the others user-defined, as they often are."""
    found = set(_MARKER.findall(TEMPLATES[name])) - {"<|im_start|>", "<|im_end|>"}
    if "<|calls|>" in found:  # only with this does llama.cpp let a reply go on after <|end|>
        found.add("<|flush|>")
    markers = {text: "|" in text and name != OSS for text in sorted(found) if has_markers}
    with tempfile.TemporaryDirectory() as folder:
        path = tiny_models.write(
            f"{folder}/model.gguf",
            n_ctx=16384,
            template=TEMPLATES[name],
            markers=markers,
            metadata={"tokenizer.ggml.add_space_prefix": False},
        )
        return Model(path)


def shown(model, messages, **options):
    return model.vocab.detokenize(model.chat_tokens(messages, **options), special=True)


def common_start(one, two):
    return os.path.commonprefix([one, two])  # noqa: RUF071


def ask(name, said=None, *, has_markers=True, **options):
    """A chat in which the model with that template tries to say `said`."""
    model = model_for(name, has_markers=has_markers)
    options.setdefault("sampler", GREEDY if said is None else dictating(model, said))
    options.setdefault("max_tokens", 600)
    return model.context(n_threads=1, n_ctx=16384).chat([user(_QUESTION)], **options)


def named(calls):
    return [{"name": call.name, "arguments": call.arguments} for call in calls]


def reply_with(name, calls, tools):
    """What a model would write for `calls`, when it is asked with `reasoning=True`."""
    model = model_for(name)
    message = {"role": "assistant", "reasoning_content": "Um hm.", "tool_calls": calls}
    _, reply = as_written(model, message, tools)
    opened = shown(model, [user(_QUESTION)], tools=tools, reasoning=True)
    if opened.rstrip().endswith("<think>") and "</think>" not in reply:
        reply = "</think>" + reply
    if reply.endswith("<｜tool▁call▁end｜>"):  # one template leaves out the last marker
        reply += "<｜tool▁calls▁end｜>"
    return reply


def as_written(model, message, tools):
    """`(prompt, reply)`: the template's text for `message`, cut where a model would take over."""
    options = {"tools": tools, "reasoning": True}
    closed = {"template_vars": {"add_generation_prompt": False}}
    prompt = shown(model, [user(_QUESTION)], **options)
    whole = shown(model, [user(_QUESTION), message], **options, **closed)
    if (
        bare := shown(model, [user(_QUESTION)], **options, **closed)
    ) == prompt or "Action:" in bare:
        always = common_start(bare[::-1], whole[::-1])[::-1]  # it follows any turn
        whole = whole.removesuffix(always[always.find("<") :] * ("<" in always))
    # Some templates render the start of a conversation differently once it has gone on.
    prompt, whole = (text[text.index(_QUESTION) :] for text in (prompt, whole))
    cut = len(common_start(prompt, whole))
    if cut < len(prompt):
        cut = len(re.sub(r"<[^<>]*\Z", "", whole[:cut]))
    # One template takes a final message to be an unfinished thought.
    if "</think>" not in re.split("<tool_call>|<TOOLCALL>", whole)[0]:
        return whole[:cut].removesuffix("<think>\n"), whole[cut:]
    return whole[:cut], whole[cut:]


def dictating(model, text):
    """A sampler that makes a model write `text`, as far as its constraints allow, and then end."""
    vocab, first = model.vocab, []

    def dictate(tokens, logits):
        first.append(first[0] if first else len(tokens))
        written = vocab.detokenize(tokens[first[0] :], special=True)
        # Whatever was forced may or may not be in the text.
        done = bisect.bisect(range(len(text) + 1), False, key=lambda n: text[:n] not in written) - 1
        if not (done and written.endswith(text[:done])):  # it was forced to differ, and went on
            ends = (written[-n:] for n in range(min(len(written), 40), 5, -1))
            end = next((end for end in ends if end in text[done:]), "")
            done = text.index(end, done) + len(end)
        rest = vocab.tokenize(text[done : done + 64], add_special=False, parse_special=True)
        logits[rest[0] if rest else vocab.eos] += 1e6

    return Sampler(temperature=0, processors=[dictate])
