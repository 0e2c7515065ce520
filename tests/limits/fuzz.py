"""Each of our parsers as a function of bytes, which raises only for a fault of ours.

`python -m tests.limits.fuzz NAME -max_total_time=60` runs one under atheris.
"""

import contextlib
import functools
import hashlib
import io
import sys
import tempfile
from pathlib import Path

instrumented = contextlib.nullcontext()
if __name__ == "__main__":
    import atheris

    instrumented = atheris.instrument_imports(["llamacffi"])

with instrumented:
    import llamacffi
    from llamacffi._chat.parser import whole  # noqa: F401
    from llamacffi._cli import inputs
    from llamacffi._engine.kv_cache import state_file
    from llamacffi._gguf import reader as gguf
    from llamacffi._gguf import validation
    from llamacffi._grammar import bounds
    from llamacffi._grammar.gbnf import to_lark
    from tests.support import SOURCE, tiny

_scratch = tempfile.TemporaryDirectory()
_FOLDER = Path(_scratch.name)
_CALLS = {
    "Qwen-Qwen3-0.6B": '<think>a</think>b<tool_call>\n{"name": "f", "arguments": {"a": [1]}}',
    "Qwen3.5-4B": "<tool_call>\n<function=f>\n<parameter=a>\n[1]\n</parameter>\n</function>",
    "openai-gpt-oss-120b": '<|channel|>commentary to=functions.f<|message|>{"a": [1]}',
    "google-gemma-4-31B-it": '<|tool_call>call:f{a:[<|"|>b<|"|>]}<tool_call|>',
    "LFM2.5-8B-A1B": "<|tool_call_start|>[f(a=['b\\u00e9'])]<|tool_call_end|>",
}
_TOOLS = [{"name": "f", "parameters": {"properties": {"a": {"type": "array"}}}}]


@functools.cache
def _template(name):
    return (SOURCE / "models" / "templates" / f"{name}.jinja").read_text("utf-8")


def _file(data):
    (path := _FOLDER / "input").write_bytes(data)
    return path


def reply(data):
    for name in _CALLS:
        text = data.decode(errors="replace")
        message = llamacffi.parse_reply(text, template=_template(name), tools=_TOOLS)
        assert {call["function"]["name"] for call in message.get("tool_calls", ())} <= {"f"}


def grammar(data):
    text = data.decode(errors="replace")
    with contextlib.suppress(ValueError):
        bounds.check_lark(text if to_lark.is_lark(text) else to_lark.from_gbnf(text, lambda _: 1))


def header(data):
    with contextlib.suppress(llamacffi.ModelError):
        validation.check(gguf.read(_file(data + bytes(1 << 19)), "model", "adapter", "projector"))


def state(data):
    """With a right checksum, or nothing would get past that."""
    path = _file(data + hashlib.sha256(data).digest())
    with contextlib.suppress(llamacffi.StateError), state_file.read(path) as found:
        assert len(list(found.blocks)) == len(found.prefixes) + len(found.checkpoints)


def lines(data):
    with contextlib.suppress(ValueError), contextlib.redirect_stderr(io.StringIO()):
        for record in inputs.records([], str(_file(data)), None):
            assert isinstance(record.text, str)


@functools.cache
def seeds(name):
    if name == "header":
        paths = [tiny.write(_FOLDER / "m", "qwen35", byte_tokens=False)]
        paths += [tiny.write_projector(_FOLDER / "p", "idefics3"), tiny.write_lora(_FOLDER / "l")]
        return [path.read_bytes()[: tiny.gguf.GGUFReader(path).data_offset] for path in paths]
    if name == "state":
        state_file.write(
            path := _FOLDER / "s", state_file.State({}, {}, [[1, 2]], [], [""], [b"ab"])
        )
        return [path.read_bytes()[:-32]]
    texts = {
        "reply": _CALLS.values(),
        "grammar": ['root ::= ("a" | [^b-c] root){1,3} <x>?\n', 'start: "a"~2 (b | [c])*\nb: /c/'],
        "lines": ['{"text": "a", "id": [1]}\r\n"b"\n', "\ufeffa\n\nb"],
    }
    return [text.encode() for text in texts[name]]


TARGETS = {target.__name__: target for target in (reply, grammar, header, state, lines)}

if __name__ == "__main__":
    (corpus := _FOLDER / "corpus").mkdir()
    for index, seed in enumerate(seeds(sys.argv[1])):
        (corpus / str(index)).write_bytes(seed)
    atheris.Setup([sys.argv[0], str(corpus), *sys.argv[2:]], TARGETS[sys.argv[1]])
    atheris.Fuzz()
