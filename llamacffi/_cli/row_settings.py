"""The settings that a line of JSON Lines gives for itself, in place of the command's."""

import dataclasses
from typing import Any

from llamacffi import Context
from llamacffi._config import model_options

_NOT_FOR_ROWS = ("template", "draft", "loras", "processors")  # these load files or run code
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
    given = {name: value for name, value in given.items() if name not in _NOT_FOR_ROWS}
    given.pop("prediction", None)  # a usual name for a column of the user's own
    sampling = model_options.for_sampler(given)
    if isinstance(sampling.get("logit_bias"), dict):  # JSON's keys are strings
        sampling["logit_bias"] = {int(key): bias for key, bias in sampling["logit_bias"].items()}
    own = model_options.for_call(Context.chat, given)
    if sampling:
        own["sampler"] = dataclasses.replace(options["sampler"], **sampling)
    return model_options.overridden(options, own)
