"""Runs pcpp over the headers, and gives their tokens and macros."""

import copy
import io
import itertools
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import pcpp

from llamacffi_gen import system
from llamacffi_gen.attributes import essence
from llamacffi_gen.conditions import Conditions
from llamacffi_gen.errors import GeneratorError
from llamacffi_gen.headers import Headers
from llamacffi_gen.tokens import DOUBT, Token, depends_on

Line = list[Any]  # of pcpp's tokens

FORK = "llamacffi_fork"  # `FORK("macros")` marks where compilers may part ways, or meet again
_CONDITIONALS = ("if", "ifdef", "ifndef", "elif", "else", "endif")
_CONTINUED = re.compile(r"^(?:.*\\[ \t]*\n)+.*", re.MULTILINE)
_PARTS_OF_ONE = re.compile(r"\.?\d\S* [\w.]+|\.?\d\S*[eEpP] [+-]|\. \d\S*|\.\.? \.")
_NEED_AN_OPERAND = ("if", "ifdef", "ifndef", "elif", "include", "undef")


@dataclass(frozen=True)
class Source:
    tokens: list[Token]
    macros: dict[str, list[Token]]  # object-like macros, fully expanded
    function_macros: list[str]
    hidden: dict[str, str]  # each word that only other compilers see, and their macros
    nameless_macros: list[str]  # the places of bare `#define`s
    macro_places: dict[str, str]


def preprocess(headers: Headers) -> Source:
    preprocessor = _Preprocessor()
    builtin = {*preprocessor.macros, "__FILE__"}
    for folder in headers.folders:
        preprocessor.add_path(str(folder))
    preprocessor.parse("".join(f'#include "{name}"\n' for name in headers.entry_points))
    tokens = preprocessor.placed(list(iter(preprocessor.token, None)))

    defined = {k: m for k, m in preprocessor.macros.items() if k not in builtin}
    return Source(
        tokens=tokens,
        macros={k: preprocessor.expansion(k) for k, m in defined.items() if m.arglist is None},
        function_macros=[k for k, m in defined.items() if m.arglist is not None],
        hidden=preprocessor.conditions.hidden,
        nameless_macros=preprocessor.nameless_macros,
        macro_places={name: _place(macro) for name, macro in defined.items()},
    )


class _Preprocessor(pcpp.Preprocessor):  # type: ignore[misc]
    """pcpp expands macros and includes files. The lines that it gets are chosen here."""

    def __init__(self) -> None:
        super().__init__()
        self.assume_encoding = "utf-8"
        self.auto_pragma_once_enabled = False
        self.conditions = Conditions(self._body_of)
        self.nameless_macros: list[str] = []
        self._condition_at: dict[str, str] = {}
        self._deprecating: dict[str, str] = {}  # macros' definitions for compilers that can warn
        self._place = ""
        evaluate = vars(self)["evaluator"]
        self.evaluator = lambda tokens, **names: evaluate(self._significant(tokens), **names)
        for name, value in system.macros().items():
            self.define(f"{name} {value}")

    def expansion(self, name: str) -> list[Token]:
        macro = self.macros[name]
        return self.placed(self.expand_macros(self._line(name, macro)))

    def placed(self, line: Line) -> list[Token]:
        places = ((token.value, _place(token)) for token in self._significant(line))
        return [Token(text, place, self._condition_at.get(place, "")) for text, place in places]

    def group_lines(self, text: str, path: str | None) -> Iterator[Line]:
        lines = (self._significant(line) and line for line in super().group_lines(text, path))
        conditions = self.conditions
        outer = self.conditions.places
        hidden: list[str] = []  # the current branch's words
        for line, following in itertools.pairwise([*filter(None, lines), []]):
            first = self._significant(line)[0]
            words = self._words(line)
            self._place = _place(first)
            directive = "".join(words[1:2]) if words[0] == "#" else ""
            if directive in _NEED_AN_OPERAND and len(words) == 2:
                self._fail(f"#{directive} lacks its operand")
            if directive in _CONDITIONALS:
                if essence(hidden)[-1:] not in ((), (";",), ("{",), ("}",)):  # half a declaration
                    yield self._line(_doubt(conditions.unknown), first)
                hidden.clear()
                if not directive.startswith("if") and conditions.places == outer:
                    self._fail(f"#{directive} has no #if")
                unknown = self._follow(directive, line, self._words(following))
                if unknown:
                    yield self._line(f'{FORK}("{unknown}")', first)
            elif words[0] == "#":
                if conditions.is_possible:
                    yield from self._directive(directive, line)
            elif conditions.is_taken:
                self._condition_at[self._place] = conditions.unknown
                yield line
            elif conditions.is_possible:
                conditions.hidden |= dict.fromkeys(words, conditions.unknown)
                hidden += words
        if conditions.places != outer:
            raise GeneratorError(f"{conditions.places[-1]}: this #if has no #endif")

    def _follow(self, directive: str, line: Line, following: list[str]) -> str:
        """Act on a conditional directive, and give the unknown macros that it turns on."""
        conditions = self.conditions
        names = self._words(line)[2:]
        was_taken = conditions.is_taken
        before = conditions.unknown
        if directive == "endif":
            conditions.end()
        else:
            if directive.startswith("if"):
                conditions.begin(self._place)
            is_negative = directive == "ifndef" or names[:2] == ["!", "defined"]
            tested = [name for name in names if name.isidentifier() and name != "defined"]
            if is_negative and following[:2] == ["#", "define"] and following[2:3] == tested:
                names = []  # an include guard, or the default for a setting
            conditions.branch(names, lambda: self._holds(directive, line))
        is_fork = directive in ("elif", "else") or conditions.unknown != before
        is_seen = was_taken or conditions.is_taken
        return max(before, conditions.unknown, key=len) if is_fork and is_seen else ""

    def _holds(self, directive: str, line: Line) -> bool:
        operand = self._significant(line)[2:]
        if directive in ("if", "elif"):
            return bool(self.evalexpr(operand)[0])
        return directive == "else" or (operand[0].value in self.macros) == (directive == "ifdef")

    def _directive(self, directive: str, line: Line) -> Iterator[Line]:
        """For any directive but a conditional, which some compiler may see."""
        conditions = self.conditions
        words = self._words(line)[2:]
        if directive == "define":
            yield from self._define(line, words)
        elif directive == "pragma" and words[:1] == ["pack"]:
            yield self._line(f'_Pragma("{"".join(words)}")', line[0])
        elif directive == "error" and not conditions.unknown:
            self._fail(f"#error {' '.join(words)}")
        elif directive in ("include", "undef") or (directive, words) == ("pragma", ["once"]):
            if directive == "undef":
                conditions.note_macro(words[0], None)
            if conditions.is_taken:
                yield line

    def _define(self, line: Line, words: list[str]) -> Iterator[Line]:
        if not (words and words[0].isidentifier()):
            self.nameless_macros.append(self._place)
            return
        name = words[0]
        conditions = self.conditions
        text = "".join(t.value if t.type not in self.t_COMMENT else " " for t in line)
        takes_arguments = text.partition("define")[2].lstrip().startswith(f"{name}(")
        signature = words[: words.index(")") + 1] if takes_arguments and ")" in words else [name]
        conditions.note_macro(name, words[1:])
        deciders = conditions.deciders(name)
        if deciders:
            text = f"#define {''.join(signature)} {_doubt(deciders)}"
        elif name.endswith("DEPRECATED") and signature[3:6:2] == [",", ")"]:
            text = f"#define {name}(what, hint) what __attribute__((deprecated(hint)))"
        elif "deprecated" in (word.strip("_") for word in words[1:]):
            text = self._deprecating.setdefault(name, text)
        else:
            text = self._deprecating.get(name, text)
        if conditions.is_taken or (deciders and name in self.macros):
            yield self._line(text.strip(), line[0])

    def _body_of(self, name: str) -> list[str] | None:
        macro = self.macros.get(name)
        return macro and [w for w in self._words(macro.value) if w not in (macro.arglist or ())]

    def _line(self, text: str, origin: Any) -> Line:
        line: Line = self.tokenize(f"{text}\n")
        for token in line:
            token.source = origin.source
            token.lineno = origin.lineno
        return line

    def _significant(self, line: Line) -> Line:
        """Without blanks, and with `1ULL`, `1e-5` and `...` whole: pcpp's lexer splits them."""
        blanks = (*self.t_WS, *self.t_COMMENT)
        tokens: Line = []
        last = ""
        for token in line:
            if not token.value or token.type in blanks:
                last = ""
            elif last and _PARTS_OF_ONE.fullmatch(f"{last} {token.value}"):
                tokens[-1] = copy.copy(tokens[-1])
                tokens[-1].value = last = last + token.value
            else:
                tokens.append(token)
                last = token.value
        return tokens

    def _words(self, line: Line) -> list[str]:
        return [token.value for token in self._significant(line)]

    def _fail(self, message: str) -> NoReturn:
        raise GeneratorError(f"{self._place}: {message}")

    def on_file_open(self, is_system_include: bool, includepath: str) -> io.StringIO:
        # Comments are dropped, so their encoding must not matter.
        text = Path(includepath).read_text("utf-8-sig", errors="replace")
        return io.StringIO(_CONTINUED.sub(_spliced, text) + "\n")

    def on_error(self, file: str, line: int, msg: str) -> None:
        raise GeneratorError(f"{Path(file or 'llama.h').name}:{line}: {msg}")

    def on_include_not_found(
        self, is_malformed: bool, is_system_include: bool, curdir: str, includepath: str
    ) -> None:
        if not is_system_include:
            self._fail(f"cannot find {includepath}")
        raise pcpp.OutputDirective(pcpp.Action.IgnoreAndRemove)

    def on_unknown_macro_function_in_expr(self, name: str) -> Any:
        return lambda *_: 0  # such as `__has_attribute`


def _spliced(lines: re.Match[str]) -> str:
    """pcpp would end a `//` comment at a backslash, where compilers go on. Line numbers stay."""
    joined, count = re.subn(r"\\[ \t]*\n", "", lines[0])
    return joined + "\n" * count


def _place(token: Any) -> str:
    return f"{os.path.basename(token.source or '')}:{token.lineno}"  # noqa: PTH119 (for speed)


def _doubt(unknown: str) -> str:
    return f'{DOUBT}("{depends_on(unknown)}")'
