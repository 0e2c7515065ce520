"""Runs pcpp over the headers, leaving C that pycparser can read.

No compiler is named (`__GNUC__`, `_MSC_VER` and `_WIN32` stay undefined), so the headers drop
their own attributes and export markers.
"""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pcpp

from llamacffi_gen.errors import GeneratorError
from llamacffi_gen.headers import Headers

# A deprecated declaration is followed by a variable of this name that holds its hint.
HINT_VARIABLE = "llamacffi_deprecation_hint"


@dataclass(frozen=True)
class Source:
    text: str
    macros: dict[str, str]  # object-like macros, fully expanded
    function_macros: list[str]


def preprocess(headers: Headers) -> Source:
    preprocessor = _Preprocessor()
    builtin = set(preprocessor.macros)
    for folder in headers.folders:
        preprocessor.add_path(str(folder))
    preprocessor.parse("".join(f'#include "{name}"\n' for name in headers.entry_points))
    text = io.StringIO()
    preprocessor.write(text)

    defined = {k: m for k, m in preprocessor.macros.items() if k not in builtin | {"__FILE__"}}
    return Source(
        text=text.getvalue(),
        macros={k: preprocessor.expansion(k) for k, m in defined.items() if m.arglist is None},
        function_macros=[k for k, m in defined.items() if m.arglist is not None],
    )


class _Preprocessor(pcpp.Preprocessor):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.assume_encoding = "utf-8"

    def expansion(self, name: str) -> str:
        return "".join(token.value for token in self.expand_macros(self.tokenize(name))).strip()

    def on_file_open(self, is_system_include: bool, includepath: str) -> io.StringIO:
        # Comments are dropped, so their encoding must not matter.
        text = Path(includepath).read_text("utf-8-sig", errors="replace")
        return io.StringIO(text + "\n")

    def on_error(self, file: str, line: int, msg: str) -> None:
        raise GeneratorError(f"{Path(file or 'llama.h').name}:{line}: {msg}")

    def on_include_not_found(
        self, is_malformed: bool, is_system_include: bool, curdir: str, includepath: str
    ) -> None:
        if not is_system_include:
            directive = self.lastdirective
            self.on_error(directive.source, directive.lineno, f"cannot find {includepath}")
        raise pcpp.OutputDirective(pcpp.Action.IgnoreAndRemove)

    def on_directive_handle(
        self, directive: Any, toks: list[Any], ifpassthru: bool, precedingtoks: list[Any]
    ) -> bool:
        self.lastdirective = directive
        words = [token.value for token in toks if token.value.strip()]
        wraps_a_declaration = words[1:2] == ["("] and words[3:6:2] == [",", ")"]
        if directive.value == "define" and wraps_a_declaration and words[0].endswith("DEPRECATED"):
            self.define(f"{words[0]}(what, hint) what; static const char * {HINT_VARIABLE} = hint")
            raise pcpp.OutputDirective(pcpp.Action.IgnoreAndRemove)
        return True

    def on_directive_unknown(
        self, directive: Any, toks: list[Any], ifpassthru: bool, precedingtoks: list[Any]
    ) -> bool:
        text = "".join(token.value for token in toks).strip()
        if directive.value == "error" or (directive.value == "pragma" and text.startswith("pack")):
            message = f"cannot handle #{directive.value} {text}"
            self.on_error(directive.source, directive.lineno, message)
        return True
