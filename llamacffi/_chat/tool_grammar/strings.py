"""A string's schema as a Lark terminal, for formats that write strings without JSON's quotes."""

import re

from llamacffi._chat.tool_grammar.lark import ANY_TEXT
from llamacffi._grammar.json_schema.options import Schema

_DATE = (
    r"[1-9][0-9]{3}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)"
    r"|20([02468][048]|[13579][26])-02-29"
)
_TIME = (
    r"([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\.[0-9]{1,9})?(Z|[+-]([01][0-9]|2[0-3]):[0-5][0-9])"
)
_FORMATS = {
    "date": _DATE,
    "time": _TIME,
    "date-time": f"({_DATE})T{_TIME}",
    "uuid": r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
    "email": r"[a-zA-Z0-9_+-]+(\.[a-zA-Z0-9_+-]+)*@[a-zA-Z0-9]+([.-][a-zA-Z0-9]+)+",
    "uri": r"[a-zA-Z][a-zA-Z0-9+.-]*:([a-zA-Z0-9._~:/?@!$&'()*+,;=-]|%[0-9a-fA-F]{2})*"
    r"(#[a-zA-Z0-9._~/-]*)?",
}


def terminal(schema: Schema) -> str | None:
    """`None` if its format is unknown."""
    regexes = []
    if (name := schema.get("format")) is not None:
        if name not in _FORMATS:
            return None
        regexes.append(_FORMATS[name])
    if "minLength" in schema or "maxLength" in schema:
        regexes.append(f"(?s:.){{{schema.get('minLength', 0)},{schema.get('maxLength', '')}}}")
    if isinstance(pattern := schema.get("pattern"), str):
        start = "" if pattern.startswith("^") else "(?s:.*)"
        end = "" if re.search(r"(?<!\\)\$\Z", pattern) else "(?s:.*)"
        if "|" in pattern and not (start and end):  # an anchor may belong to one side alone
            start = end = ""
        regexes.append(f"{start}({pattern}){end}")
    return " & ".join(f"/{_escaped(regex)}/" for regex in regexes) or ANY_TEXT


def _escaped(regex: str) -> str:
    slashes = re.sub(r"\\.|/", lambda found: r"\/" if found[0] == "/" else found[0], regex)
    return slashes.replace("\n", r"\n")
