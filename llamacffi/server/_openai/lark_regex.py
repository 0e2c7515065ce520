"""The regular expression for a Lark grammar that has no recursion.

A custom tool's input is written inside a string, where only a pattern can constrain it.
"""

import json
import re

_LONGEST = 20_000  # characters; rules that use each other can double it at each level
_TOKEN = re.compile(
    r"""\s*("(?:\\.|[^"\\])*"i?|/(?:\\.|[^/\\])+/[is]*|\w+|\.\.|~\s*\d+(?:\s*\.\.\s*\d+)?|"""
    r"""\{\d*,?\d*\}|->\s*\w+|\S)"""
)
_DEFINITION = re.compile(r"[?!]?(\w+)(?:\.-?\d+)?\s*:(.*)", re.DOTALL)
_IMPORT = re.compile(r"%import\s+common(?:\.(\w+)(?:\s*->\s*(\w+))?|\s*\(([\w\s,]+)\))")
_COMMENT = re.compile(r"""("(?:\\.|[^"\\\n])*"|/(?:\\.|[^/\\\n])+/)|(?://|\#).*""")

_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
_COMMON = {
    "DIGIT": "[0-9]",
    "HEXDIGIT": "[0-9a-fA-F]",
    "INT": "[0-9]+",
    "SIGNED_INT": "[+-]?[0-9]+",
    "NUMBER": _NUMBER,
    "SIGNED_NUMBER": f"[+-]?{_NUMBER}",
    "LETTER": "[a-zA-Z]",
    "LCASE_LETTER": "[a-z]",
    "UCASE_LETTER": "[A-Z]",
    "WORD": "[a-zA-Z]+",
    "CNAME": "[a-zA-Z_][a-zA-Z0-9_]*",
    "ESCAPED_STRING": r'"(?:\\.|[^"\\\n])*"',
    "WS_INLINE": r"[ \t]+",
    "WS": r"[ \t\f\r\n]+",
    "CR": r"\r",
    "LF": r"\n",
    "NEWLINE": r"(?:\r?\n)+",
}


def pattern(source: str) -> str:
    """Raises `ValueError` for a grammar that is malformed, or that no pattern can express."""
    try:
        return _Grammar(source).rule("start")
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


class _Grammar:
    def __init__(self, source: str) -> None:
        self._bodies: dict[str, str] = {}
        self._patterns: dict[str, str] = {}
        self._open: set[str] = set()
        self._ignored: list[str] = []
        bare = _COMMENT.sub(lambda match: match[1] or "", source)
        for line in re.sub(r"\n\s*\|", " |", bare).splitlines():
            self._declare(line.strip())

    def rule(self, name: str) -> str:
        if name in self._open:
            raise ValueError(f"its rule {name} is recursive")
        if name not in self._patterns:
            if name not in self._bodies:
                raise ValueError(f"it does not define {name}")
            self._open.add(name)
            self._patterns[name] = self._expression(self._bodies[name], name.islower())
            self._open.remove(name)
        return self._patterns[name]

    def _declare(self, line: str) -> None:
        definition = _DEFINITION.fullmatch(line)
        if definition:
            self._bodies[definition[1]] = definition[2]
        elif imported := _IMPORT.fullmatch(line):
            for name in re.findall(r"\w+", imported[1] or imported[3]):
                if name not in _COMMON:
                    raise ValueError(f"common.{name} cannot be imported")
                self._patterns[imported[2] or name] = f"(?:{_COMMON[name]})"
        elif line.startswith("%ignore "):
            self._ignored.append(line.removeprefix("%ignore "))
        elif line:
            raise ValueError(f"this line cannot be read: {line}")

    def _expression(self, text: str, skips_ignored: bool) -> str:
        """What is ignored may follow each terminal of a rule, but is no part of a terminal."""
        after = ""
        if skips_ignored and self._ignored:
            after = self._expression("|".join(self._ignored), False) + "*"
        tokens = _TOKEN.findall(text)
        parts: list[str] = []
        length = 0
        while tokens:
            token = tokens.pop(0)
            if token[0] == '"' and len(tokens) > 1 and tokens[0] == "..":
                part = f"(?:[{_literal(token)}-{_literal(tokens[1])}]{after})"
                del tokens[:2]
            else:
                part = self._translated(token, after)
            if part[:1] in ("?", "*", "+", "{") and not (parts and parts[-1].endswith((")", ")?"))):
                raise ValueError(f"{token} follows nothing that can be repeated")
            parts.append(part)
            length += len(part)
            if length > _LONGEST:
                raise ValueError("it is too large")
        return f"(?:{''.join(parts)})"

    def _translated(self, token: str, after: str) -> str:
        if token[0] == '"' and len(token) > 1:
            flags = "i" if token.endswith("i") else ""
            return f"(?:(?{flags}:{_literal(token.removesuffix('i'))}){after})"
        if token[0] == "/" and len(token) > 1:
            body, _, flags = token[1:].rpartition("/")
            return f"(?:(?{flags}:{body}){after})"
        if re.fullmatch(r"\w+", token):
            return self.rule(token) if token.islower() else f"(?:{self.rule(token)}{after})"
        if token[0] == "~":
            return "{" + ",".join(re.findall(r"\d+", token)) + "}"
        if token.startswith("->"):  # which names a node of the parse tree
            return ""
        if token in ("|", "?", "*", "+", ")") or (token[0] == "{" and len(token) > 2):
            return token
        if token in ("(", "[", "]"):
            return ")?" if token == "]" else "(?:"
        raise ValueError(f"{token} cannot be read")


def _literal(quoted: str) -> str:
    text = json.loads(re.sub(r"\\(x|\\)", lambda m: r"\u00" if m[1] == "x" else m[0], quoted))
    return "".join(
        c if c.isalnum() or c == " " or ord(c) > 127 else f"\\x{ord(c):02x}" for c in text
    )
