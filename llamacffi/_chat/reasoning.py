"""What `reasoning=` asks of a template and of a reply."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from llamacffi._chat.format.definition import ReasoningToggle
from llamacffi._utils import checks

# For templates that have no setting for effort.
_BUDGETS = {"low": 1024, "medium": 4096, "high": None}


class Reasoning(NamedTuple):
    is_on: bool | None = None  # `None` leaves it to the template
    budget: int | None = None
    variables: dict[str, Any] = {}  # noqa: RUF012


def resolve(
    asked: object,
    toggle: ReasoningToggle,
    template_vars: Mapping[str, Any],
    *,
    is_constrained: bool,
) -> Reasoning:
    if asked is None:
        known = {*toggle.on, *toggle.off, *(name for v in toggle.efforts.values() for name in v)}
        if is_constrained and not known.intersection(template_vars):
            return Reasoning(False, None, toggle.off)
        return Reasoning()
    if isinstance(asked, str):
        if asked not in _BUDGETS:
            kinds = 'True, False, "low", "medium", "high" or a number of tokens'
            raise checks.at("reasoning", ValueError(f"reasoning must be {kinds}, not {asked!r}"))
        if asked in toggle.efforts:
            return Reasoning(True, None, toggle.on | toggle.efforts[asked])
        return Reasoning(True, _BUDGETS[asked], toggle.on)
    if asked is True:
        return Reasoning(True, None, toggle.on)
    budget = 0 if asked is False else checks.integer("reasoning", asked)
    return Reasoning(budget > 0, budget, toggle.on if budget else toggle.off)
