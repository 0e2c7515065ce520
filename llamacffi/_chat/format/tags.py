"""How tags pair up, whatever they are named."""

import re

from llamacffi._chat.format.definition import atoms, is_tag

_SIDES = (("start", "end"), ("begin", "end"), ("START", "END"), ("BEGIN", "END"))


def closing_of(tag: str, source: str) -> str | None:
    """The tag that closes `tag`: one that the template spells, or else the one that XML would."""
    if is_closing(tag):
        return None
    bracket, name = re.fullmatch(r"(\W*)(.*)", tag, re.S).groups()  # type: ignore[union-attr]
    slashed = [f"{bracket[:n]}/{bracket[n:]}{name}" for n in range(1, len(bracket) + 1)]
    renamed = [tag.replace(start, end) for start, end in _SIDES if start in tag]
    for candidate in (*slashed, *renamed):
        if candidate in source:
            return candidate
    return slashed[0] if bracket in ("<", "[") else None


def is_closing(tag: str) -> bool:
    return bool(re.match(r"\W*/|\W*end(?![a-z])|.*_end\W", tag, re.I))


def last_tag(text: str) -> str | None:
    """The tag that `text` ends with, apart from white space."""
    last = atoms(text.rstrip()[-200:])[-1:]
    return last[0] if last and is_tag(last[0]) else None


def tags_in(text: str) -> list[str]:
    return list(dict.fromkeys(filter(is_tag, atoms(text))))
