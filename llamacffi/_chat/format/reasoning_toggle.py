"""Finds the variables by which a template turns reasoning on and off, and sets its effort."""

import functools
import re
from typing import Any

from llamacffi._chat.format import tags
from llamacffi._chat.format.definition import ABOUT_REASONING, ReasoningToggle
from llamacffi._chat.format.probe import QUESTION, USER, Probe

EFFORTS = ("low", "medium", "high")

_SCALE = ("minimal", "low", "medium", "high", "xhigh", "max")
_OFF = ("none", "no_think", "nothink", "disabled", "off", "never", "no", "false", "chat")
_ON = ("enabled", "on", "think", "thinking", "always", "yes", "true", "high")
_IS_NEGATIVE = re.compile("disable|skip|suppress|hide|without|(?<![a-z])no(?![a-z])|not?think")
_UNRELATED = re.compile("verbos|_token$|^(messages|tools|documents|functions|continue_final.*)$")


def derive(probe: Probe) -> ReasoningToggle:
    template = probe.template
    toggle = ReasoningToggle()
    names = sorted(template.inputs - {"add_generation_prompt"})
    variables = [_Variable(probe, name) for name in names if not _UNRELATED.search(name)]
    named = [variable for variable in variables if variable.is_named_for_it]
    others = [variable for variable in variables if not variable.is_named_for_it]
    _add_toggles(toggle, named)
    _add_efforts(toggle, named)
    # Where names say nothing, a variable is known by what it does to the prompt.
    if not toggle.off:
        _add_toggles(toggle, others)
    if not toggle.efforts:
        _add_efforts(toggle, others)
    return toggle


def _add_toggles(toggle: ReasoningToggle, variables: list["_Variable"]) -> None:
    """Add every boolean variable that toggles reasoning, or else one that takes words."""
    variables = [variable for variable in variables if not variable.efforts({})]
    for variable in variables:
        pair = variable.off_and_on([0, -1] if "budget" in variable.name else [False, True])
        if pair:
            toggle.off[variable.name], toggle.on[variable.name] = pair
    for variable in variables:
        if not toggle.off and (pair := variable.off_and_on(variable.words())):
            toggle.off[variable.name], toggle.on[variable.name] = pair


def _add_efforts(toggle: ReasoningToggle, variables: list["_Variable"]) -> None:
    for variable in variables:
        if variable.name in toggle.on or not (efforts := variable.efforts(toggle.on)):
            continue
        toggle.efforts.update({level: {variable.name: value} for level, value in efforts.items()})
        if len(efforts) < len(EFFORTS):  # another flag may be for another level
            continue
        if not toggle.off:
            toggle.off[variable.name] = least = variable.least_effort(efforts["low"])
            if variable.prompts(least) == variable.prompts():
                toggle.on[variable.name] = efforts["high"]
        return


class _Variable:
    def __init__(self, probe: Probe, name: str) -> None:
        self._probe = probe
        self.name = name
        self.is_named_for_it = bool(ABOUT_REASONING.search(name) or "effort" in name)

    def prompts(self, *value: object, beside: dict[str, Any] | None = None) -> tuple[str, ...]:
        """With the variable set to `value`, if given. It is empty if the template refuses that.

        Some templates heed a variable only with tools, and some only without.
        """
        variables = (beside or {}) | dict(zip([self.name], value, strict=False))
        texts = (
            self._probe.whole([QUESTION], prompts=True, **variables),
            self._probe.whole([QUESTION], prompts=True, **variables | {"tools": None}),
        )
        return texts if texts[0] else ()

    def words(self) -> list[object]:
        """The strings that it may be meant to take."""
        template = self._probe.template
        usual = filter(template.names, (*_OFF, *_ON) if self.is_named_for_it else ())
        return list(dict.fromkeys([*template.compared_with(self.name), *usual]))

    def off_and_on(self, values: list[object]) -> tuple[object, object] | None:
        """Two of `values`, by what they and the variable are called, or by how the prompt ends."""
        taken = {value: prompts for value in values if (prompts := self._distinct_prompts(value))}
        if not taken:
            return None
        off = min(taken, key=self._means_on)
        on = max(taken, key=self._means_on)
        if self.is_named_for_it and self._means_on(off) < 0 < self._means_on(on):
            return (off, on) if taken[off] != taken[on] else None
        opens = {value: self._opens(prompts[0]) for value, prompts in taken.items()}
        off = min(opens, key=opens.__getitem__)
        on = max(opens, key=opens.__getitem__)
        return (off, on) if opens[off] != opens[on] else None

    def efforts(self, on: dict[str, Any]) -> dict[str, object]:
        """Its value for each level that it has. One that it refuses gets the nearest."""
        levels = [level for level in EFFORTS if level in self.name.lower()]
        if levels and self.is_named_for_it:  # a flag for one level
            changes_prompt = self.prompts(True, beside=on) not in (
                (),
                self.prompts(False, beside=on),
            )
            return {levels[0]: True} if changes_prompt else {}
        template = self._probe.template
        if not (self.is_named_for_it or any(map(template.names, EFFORTS))):
            return {}
        shown = functools.cache(lambda value: self.prompts(value, beside=on))
        taken = [v for v in _SCALE if (v in EFFORTS or template.names(v)) and shown(v)]
        if not taken:
            return {}
        found = {level: _nearest(level, taken) for level in EFFORTS}
        # Any text would show in a variable that is only printed, but not as its default does.
        has_levels = self.prompts(beside=on) in map(shown, taken) or not shown("qzunknown")
        changes_prompt = len({shown(value) for value in found.values()}) > 1
        return {**found} if changes_prompt and (has_levels or "effort" in self.name) else {}

    def least_effort(self, low: object) -> object:
        """Only a word that it names counts, since some templates would print any at all."""
        named = filter(self._probe.template.names, (*_OFF[:5], "minimal"))
        return next(filter(self.prompts, named), low)

    def _distinct_prompts(self, value: object) -> tuple[str, ...]:
        """The prompts, unless the value is only printed in them."""
        prompts = self.prompts(value)
        usual = self.prompts()
        is_flag = isinstance(value, bool) and prompts and usual
        return (
            () if is_flag and prompts[0].count(str(value)) > usual[0].count(str(value)) else prompts
        )

    def _opens(self, prompt: str) -> int:
        """1 if it ends by opening something that is to be closed, -1 if by closing something."""
        tag = tags.last_tag(prompt.rpartition(USER)[2])
        if tag and tags.is_closing(tag):
            return -1
        return 1 if tag and tags.closing_of(tag, self._probe.template.source) else 0

    def _means_on(self, value: object) -> int:
        if isinstance(value, str):
            return (value in _ON) - (value in _OFF)
        sign = -1 if _IS_NEGATIVE.search(self.name.lower()) else 1
        return sign if value else -sign


def _nearest(level: str, taken: list[str]) -> str:
    """Of two that are as near, the higher."""
    place = _SCALE.index(level)
    return min(reversed(taken), key=lambda value: abs(_SCALE.index(value) - place))
