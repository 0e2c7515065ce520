"""Reads the format of tool calls off what a template makes of a few of them."""

import itertools
import json
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from llamacffi._chat.format.definition import (
    ID,
    INDEX,
    KEY,
    NAME,
    Calls,
    Tagged,
    TemplateCapabilities,
    common_end,
    common_start,
    is_tag,
    words,
)
from llamacffi._chat.format.probe import (
    CONTENT,
    IDS,
    KEYS,
    NAMES,
    OTHER_QUESTION,
    REASON,
    VALUE,
    Probe,
    call,
)

_A, _B = KEYS
_ONE = {_A: VALUE}
_SYNTAXES = {
    "json": rf'\{{\s*"{_A}"\s*:\s*"{VALUE}"\s*\}}()',
    "python": rf"""\({_A}=(['"]){VALUE}\1\)""",
    "quoted": rf"\{{{_A}:(\S+?){VALUE}\1\}}",
}
_NAMING_ID = "functions.{name}:{count}"
_RESULT = {"role": "tool", "content": "a", "tool_call_id": IDS[0], "name": NAMES[0]}
_SAMPLES = {"number": 7531, "boolean": True, "null": None, "array": [7531], "object": {"qz": 7531}}
_SAMPLE = r"""[\[{'"qz: ]*?(?:\[|\{\W+qz\W+)?7531[\]}]?|true|True|null|None"""


class CallProbe:
    """Finds the shape in which the template takes calls, and then renders them in it."""

    def __init__(self, probe: Probe) -> None:
        self._probe = probe
        prints_calls = False
        # Where only the id is shown, that has to hold the name.
        ways = itertools.product((None, _NAMING_ID), ("", None, " "), (False, True))
        for id_form, no_content, as_text in ways:
            self.capabilities = TemplateCapabilities(
                arguments_as_text=as_text, no_content=no_content, id_form=id_form
            )
            text = self.render(_ONE)
            prints_calls |= VALUE in text
            if _is_clean(text):
                self.capabilities = replace(self.capabilities, renders_calls=True, knows_calls=True)
                break
        else:
            self.capabilities = TemplateCapabilities()
        self.capabilities = replace(self.capabilities, prints_calls=prints_calls)

    def render(
        self, *arguments: Any, call_id: str | None = None, later: Any = (), **fields: Any
    ) -> str:
        """With slots for the names, ids and numbers of the calls. `later` has more messages."""
        if self.capabilities.arguments_as_text:
            arguments = tuple(map(json.dumps, arguments))
        calls = [call(index, each, call_id) for index, each in enumerate(arguments)]
        form = self.capabilities.id_form
        if form:
            for count, each in enumerate(calls):
                each["id"] = form.format(name=each["function"]["name"], count=count)
        fields = {"content": self.capabilities.no_content, **fields}
        text = self._probe.reply(*later, **fields, tool_calls=calls)
        text = re.sub("|".join(IDS), ID, re.sub("|".join(NAMES), NAME, text))
        return re.sub(r'(?<=[":])[012](?=["<])', INDEX, text)

    def with_capabilities(self, reasoning: dict[str, Any]) -> TemplateCapabilities:
        """`reasoning` has the fields that carry a thought."""
        if not self.capabilities.renders_calls:
            return self.capabilities
        both = self.render(_ONE, **{"content": CONTENT} | reasoning)
        excludes_thought = not both and REASON in self.render(_ONE, **reasoning)
        is_a_thought = CONTENT in self.render(_ONE, content=CONTENT, later=[_RESULT])
        takes_any_id = self.render(_ONE, call_id="call_" + 24 * "a")
        return replace(
            self.capabilities,
            one_call_each=self.render(_ONE, _ONE).count(VALUE) < 2,
            content_is_apart=not (is_a_thought if excludes_thought else self._shows_content()),
            content_excludes_thought=excludes_thought,
            id_form=self.capabilities.id_form or (None if takes_any_id else "{digest}"),
        )

    def _shows_content(self) -> bool:
        """Whether the template shows content beside calls.

        Some do only in the first such message, or until the user speaks.
        """
        arguments = json.dumps(_ONE) if self.capabilities.arguments_as_text else _ONE
        again = {"role": "assistant", "content": CONTENT, "tool_calls": [call(0, arguments)]}
        sequel = [_RESULT, again, _RESULT, {"role": "assistant", "content": "a"}, OTHER_QUESTION]
        text = self.render(_ONE, content=CONTENT, later=sequel)
        if text:
            return text.count(CONTENT) >= 2 and text.count(VALUE) >= 2
        text = self.render(_ONE, content=CONTENT)
        return CONTENT in text and VALUE in text

    def unescaped(self) -> str:
        """The characters that need a backslash in a Python string, and are not given one."""

        def is_raw(character: str, quote: str) -> bool:
            value = VALUE + character + VALUE
            return quote + value + quote in self.render({_A: value})

        backslash = "\\" if is_raw("\\", '"') or is_raw("\\", "'") else ""
        quote = '"' if is_raw('"', '"') else ""
        return backslash + quote

    def calls(self, without_prefix: Callable[[str], str], ending: str) -> Calls | None:
        """`without_prefix` takes off all that comes before the first call."""
        one = self.render(_ONE)
        for syntax, pattern in _SYNTAXES.items():
            found = re.search(pattern, one)
            if found:
                chat_format = Calls("", None, "", syntax=syntax, quote=found[1])  # type: ignore[arg-type]
                chat_format = replace(
                    chat_format, separators=self._separators(syntax), indents="\n" in found[0]
                )
                break
        else:
            tags = self._tags()
            if not tags:
                return None
            inner = (
                tags.key_open + KEY + dict(tags.value_opens)["string"] + VALUE + tags.value_close
            )
            pattern = re.escape(inner.replace(KEY, _A))
            chat_format = Calls("", None, "", syntax="tagged", tags=tags)

        first, *_, last = _split(pattern, one)
        again = None
        two = _split(pattern, self.render(_ONE, _ONE))
        if len(two) == 3:
            _, again, last = two
        first = without_prefix(first)
        if NAME not in first:
            return None
        own_last = last.removesuffix(common_end(last, ending))
        final = [word for word in words(ending) if is_tag(word)][-1:]
        if final:
            own_last = own_last.partition(final[0])[0]
        own_last = own_last.rstrip()
        ending = markers_of(last[len(own_last) :])
        return replace(chat_format, first=first, again=again, last=own_last, ending=ending)

    def _separators(self, syntax: str) -> tuple[str, str]:
        text = self.render({_A: VALUE, _B: VALUE})
        is_compact = syntax == "quoted" or f'"{VALUE}","{_B}":"' in text
        if syntax == "python" and f",{_B}=" in text:
            return ",", ": "
        return (",", ":") if is_compact else (", ", ": ")

    def _tags(self) -> Tagged | None:
        def two(value: object) -> str:
            return self.render({_A: VALUE, _B: value})

        found = re.search(
            f"{NAME}([^{NAME}]*?){_A}(.*?){VALUE}(.*){_B}\\2{VALUE}(.*)", two(VALUE), re.S
        )
        if not found:
            return None
        after_name, string_open, between, after = found.groups()
        between = between.replace(_A, KEY)
        after = after.replace(_B, KEY)
        close = common_start(between, after)
        if KEY in close:  # a tag named for its key, and then perhaps the next tag's prefix
            close = close[: close.index(">", close.index(KEY)) + 1]
        key_open = between[len(close) :]
        if not (words(close) and words(key_open) and after_name.endswith(key_open)):
            return None
        nests = f"{key_open}qz{string_open}" in two(_SAMPLES["object"])
        opens = {"string": string_open}
        for kind, sample in _SAMPLES.items():
            found = re.search(f"{_B}(.*?)(?:{_SAMPLE}){re.escape(close[:2])}", two(sample), re.S)
            opens[kind] = _opening(found[1], string_open) if found and not nests else string_open
        head = NAME + after_name.removesuffix(key_open)
        nothing = self.render({}).rpartition(head)[2].removesuffix(after[len(close) :])
        return Tagged(
            key_open,
            tuple(opens.items()),
            close,
            nothing=nothing if nothing.isspace() else "",
            nests=nests,
            wraps_cdata="<![CDATA[" in two("<"),
        )


def markers_of(ending: str) -> str:
    """Some templates follow a turn's end with instructions."""
    return re.sub(r"(?s)\w+ .*", "", ending)


def _opening(found: str, string_open: str) -> str:
    """`found` may have run on into the value."""
    end = string_open[-2:]
    return found[: found.rindex(end) + 2] if end in found else string_open


def _is_clean(text: str) -> bool:
    """Arguments of the wrong type show as a Python dict, or as JSON inside a JSON string."""
    return NAME in text and VALUE in text and f"'{_A}'" not in text and f'\\"{_A}' not in text


def _split(pattern: str, text: str) -> list[str]:
    """`re.split`, without the groups."""
    return re.sub(pattern, "\0", text).split("\0")
