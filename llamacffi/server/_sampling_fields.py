"""A request's sampling fields: those of `Sampler`, under the names that other servers use too."""

import dataclasses
import functools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias

from pydantic import AliasChoices, Field, create_model, model_validator

from llamacffi import Sampler
from llamacffi.server._bodies import Body, Settings
from llamacffi.server._errors import RequestError
from llamacffi.server._wire import Json

_ALIASES = {"repeat_penalty": ["repetition_penalty"], "typical_p": ["typ_p"]}

# llama.cpp's names for the stages, in our order, each with the settings that turn it off.
_STAGES: dict[str, Json] = {
    "penalties": {"repeat_penalty": 1, "frequency_penalty": 0, "presence_penalty": 0},
    "dry": {"dry_multiplier": 0},
    "top_n_sigma": {"top_n_sigma": -1},
    "top_k": {"top_k": 0},
    "typ_p": {"typical_p": 1},
    "top_p": {"top_p": 1},
    "min_p": {"min_p": 0},
    "xtc": {"xtc_probability": 0},
    "infill": {},
    "temperature": {"temperature": 1},
}

# Other servers' settings that we lack, each with the values at which it does nothing.
_INACTIVE: dict[str, tuple[object, ...]] = {
    **dict.fromkeys(("dynatemp_range", "top_a", "min_tokens", "n_probs", "n_indent"), (0,)),
    **dict.fromkeys(("tfs_z", "dynatemp_exponent", "length_penalty"), (1,)),
    **dict.fromkeys(("use_beam_search", "include_stop_str_in_output", "penalize_nl"), (False,)),
    **dict.fromkeys(("transforms", "bad_words", "preserved_tokens", "grammar_triggers"), ([],)),
    **dict.fromkeys(("t_max_predict_ms", "n_keep"), (0, -1)),
    "min_keep": (0, 1),
    "adaptive_target": (-1,),
    "skip_special_tokens": (True,),
    "reasoning_format": ("auto", "deepseek"),
}

_Token: TypeAlias = Annotated[int, Field(ge=0, le=2**31)]
# DRY reads the whole vocabulary for each of its sequence breakers.
_Texts: TypeAlias = Annotated[list[Annotated[str, Field(max_length=64)]], Field(max_length=32)]
_TYPES: dict[object, Any] = {
    int: int,
    int | None: int,
    float: float,
    bool: bool,
    Sequence[str]: _Texts,
}
_DERIVED: dict[str, Any] = {
    field.name: (
        _TYPES[field.type] | None,
        Field(None, validation_alias=AliasChoices(field.name, *_ALIASES.get(field.name, ()))),
    )
    for field in dataclasses.fields(Sampler)
    if field.name not in ("logit_bias", "processors")
}

if TYPE_CHECKING:
    _SamplerFields = Body
else:
    _SamplerFields = create_model("SamplerFields", __base__=Body, **_DERIVED)


class Adapter(Settings):
    """One of the model's `loras`, by its place among them."""

    id: Annotated[int, Field(ge=0)]
    scale: float


class Sampled(_SamplerFields):
    harmless = Body.harmless - {"cache_prompt", "cache_salt"}

    logit_bias: (
        dict[Annotated[str, Field(pattern=r"^[0-9]{1,10}$")], float]
        | list[Annotated[tuple[_Token, float | Literal[False]], Field(strict=False)]]
        | None
    ) = None
    samplers: list[str] | None = None
    ignore_eos: bool = False
    lora: list[Adapter] = Field(default_factory=list)
    stream: bool = False
    cache_prompt: bool | None = None
    cache_salt: Annotated[str, Field(min_length=1, max_length=1024)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _without_inactive(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        inactive = {name for name in _INACTIVE if data.get(name) in _INACTIVE[name]}
        for names in _synonyms(cls):  # some clients send a value under each of its names
            first, *others = [name for name in names if data.get(name) is not None] or [""]
            inactive.update(name for name in others if data[name] == data[first])
        return {name: value for name, value in data.items() if name not in inactive}

    def caching(self, client: str, defaults: Json) -> Json:
        """The library's keywords that keep one client from learning another's prompt."""
        salt = self.cache_salt or defaults.get("cache_salt")
        usual = defaults.get("cache_prompt", True if self.cache_salt else "blocks")
        return {
            "cache_salt": f"{client}:{salt or ''}" if client or salt else None,
            "cache_prompt": False if self.cache_prompt is False else usual,
        }

    def sampling(self) -> Json:
        """The keywords for `Sampler` that were given."""
        given = {name: getattr(self, name) for name in self.model_fields_set & _DERIVED.keys()}
        if self.logit_bias:  # llama.cpp's server takes pairs too, where false bans a token
            given["logit_bias"] = {
                int(token): -math.inf if bias is False else bias
                for token, bias in dict(self.logit_bias).items()
            }
        return given if self.samplers is None else given | _only_stages(self.samplers)


@functools.cache
def _synonyms(body: type[Sampled]) -> list[list[str]]:
    aliases = (field.validation_alias for field in body.model_fields.values())
    groups = [alias.choices for alias in aliases if isinstance(alias, AliasChoices)]
    return [list(map(str, names)) for names in groups if len(names) > 1]


def _only_stages(stages: list[str]) -> Json:
    if stages != [stage for stage in _STAGES if stage in stages]:
        raise RequestError(f"it must be some of {', '.join(_STAGES)}, in that order", "samplers")
    settings: Json = {"infill": "infill" in stages}
    for stage in _STAGES.keys() - stages:
        settings |= _STAGES[stage]
    return settings
