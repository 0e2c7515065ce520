"""Finds the variables by which a template turns reasoning on and off."""

from llamacffi._chat.format.model import Switch
from llamacffi._chat.format.probe import QUESTION, Probe

EFFORTS = ("low", "medium", "high")

# With their values for off and on.
_SWITCHES = {
    "enable_thinking": (False, True),
    "thinking": (False, True),
    "reasoning": (False, True),
    "disable_reasoning": (True, False),
    "thinking_mode": ("disabled", "enabled"),
    "thinking_budget": (0, -1),
}
_DIALS = ("reasoning_effort", "thinking_effort", "reasoning_strength")
_NO_EFFORT = ("none", "no_think", "minimal")


def derive(probe: Probe) -> Switch:
    def shown(**variables: object) -> str:
        return probe.whole([QUESTION], prompts=True, **variables)

    template, switch = probe.template, Switch()
    for name in sorted(template.variables & _SWITCHES.keys()):
        off, on = _SWITCHES[name]
        if "" != shown(**{name: off}) != shown(**{name: on}) != "":
            switch.off[name], switch.on[name] = off, on
    for name in template.variables.intersection(_DIALS):
        prompts = {value: shown(**switch.on, **{name: value}) for value in (*_NO_EFFORT, *EFFORTS)}
        if not "" != prompts["low"] != prompts["high"] != "":
            continue
        for effort in EFFORTS:
            switch.efforts[effort] = {name: effort if prompts[effort] else "high"}
        if not switch.off:  # some templates would print any word at all
            known = (v for v in _NO_EFFORT if prompts[v] and template.names(v))
            switch.off[name] = least = next(known, "low")
            if prompts[least] == shown():
                switch.on[name] = "high"
    return switch
