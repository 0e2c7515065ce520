"""What reading a chat's reply costs, for each token."""

import time
from collections.abc import Iterator

from benchmarks.programs import ROOT
from benchmarks.timing import Spread
from llamacffi._chat.format.derive import format_of
from llamacffi._chat.parser.reply_parser import ReplyParser
from llamacffi._chat.parser.start import Start
from llamacffi._chat.template import jinja

_TEMPLATES = ROOT / "vendor" / "llama.cpp" / "source" / "models" / "templates"
_PROSE = "If a < b, then the (second) list [of two] is longer; so we look it up.\n" * 40
_QUOTED = _PROSE.replace("\n", "\\n")
_REPLIES = {
    "Qwen-Qwen3-0.6B": f'<tool_call>\n{{"name": "f", "arguments": {{"a": "{_QUOTED}"}}}}',
    "Qwen3.5-4B": f"<tool_call>\n<function=f>\n<parameter=a>\n{_PROSE}</parameter>\n</function>",
}
_TOKEN = 4  # characters


def parsing() -> Iterator[tuple[str, str]]:
    for name, call in _REPLIES.items():
        chat_format = format_of(jinja.of_source((_TEMPLATES / f"{name}.jinja").read_text()))
        reply = f"<think>\n{_PROSE}</think>\n\n{_PROSE}{call}"
        pieces = [reply[at : at + _TOKEN] for at in range(0, len(reply), _TOKEN)]
        costs = []
        for _ in range(21):
            parser = ReplyParser(chat_format, Start(), {"f": {}}, {})
            began = time.perf_counter()
            parts = [part for piece in pieces for part in parser.feed(piece)] + parser.finish()
            costs.append(1e6 * (time.perf_counter() - began) / len(pieces))
            assert parts[-1].call
        yield (
            f"Parsing a thought, an answer and a call: {name}",
            f"{Spread.of(costs):.1f} µs a token",
        )
