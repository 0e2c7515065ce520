"""The settings that a line of JSON Lines gives for itself, in place of the command's."""

import dataclasses
from typing import Any

from llamacffi import Sampler

CONSTRAINTS = ("json_schema", "regex", "grammar")
FOR_CHAT = (
    *("tools", "tool_choice", "parallel_tool_calls", "reasoning", "prefill", "show_schema"),
    *("template_vars", "trim"),
)

_OPTIONS = (
    *("max_tokens", "stop", "logprobs", "prompt_logprobs", "cache_salt", "cache_prompt"),
    *CONSTRAINTS,
    *FOR_CHAT,
)
_SAMPLING = {field.name for field in dataclasses.fields(Sampler)} - {"processors"}
# OpenAI's names. Any other key is taken to be the user's own data.
_ALIASES = {"max_completion_tokens": "max_tokens", "chat_template_kwargs": "template_vars"}
_REFUSED = {
    "response_format": 'use "json_schema"',
    "reasoning_effort": 'use "reasoning"',
    "top_logprobs": 'give the number as "logprobs"',
    "max_new_tokens": 'use "max_tokens"',
    "n_predict": 'use "max_tokens"',
    "repetition_penalty": 'use "repeat_penalty"',
}


def applied(options: dict[str, Any], fields: dict[str, Any]) -> dict[str, Any]:
    given = {_ALIASES.get(key, key): value for key, value in fields.items() if value is not None}
    for key, advice in _REFUSED.items():
        if key in given:
            raise ValueError(f'"{key}" is not a setting here: {advice}')
    if given.keys() & CONSTRAINTS:
        options = {name: value for name, value in options.items() if name not in CONSTRAINTS}
    sampling = {name: given[name] for name in _SAMPLING & given.keys()}
    if isinstance(sampling.get("logit_bias"), dict):  # JSON's keys are strings
        sampling["logit_bias"] = {int(key): bias for key, bias in sampling["logit_bias"].items()}
    own = {name: given[name] for name in _OPTIONS if name in given}
    if sampling:
        own["sampler"] = dataclasses.replace(options["sampler"], **sampling)
    return options | own
