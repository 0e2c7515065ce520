"""Reads the settings of a staged model that upstream's converter has no place for."""

from pathlib import Path
from typing import Any

from llamacffi._convert.folders import read_json
from llamacffi._gguf import own_keys
from llamacffi._utils.errors import ModelError


def metadata(folder: Path) -> dict[str, Any]:
    config = _optional(folder / "config.json")
    found = _end_tokens(config, _optional(folder / "generation_config.json"))
    architectures = config.get("architectures") or []
    is_reranker = any(name.endswith("ForSequenceClassification") for name in architectures)
    if is_reranker or (folder / "modules.json").exists():
        found |= _reading(folder) | _prompts(folder)
    return found


def is_bert_embedder(folder: Path) -> bool:
    """In bf16, the vectors of these stay within a cosine of 0.9999 of those in float32."""
    config = _optional(folder / "config.json")
    return config.get("architectures") == ["BertModel"] and (folder / "modules.json").exists()


def _end_tokens(config: dict[str, Any], generation: dict[str, Any]) -> dict[str, Any]:
    """transformers stops at those of the first of these places that has any."""
    for place in (generation, config, config.get("text_config") or {}):
        given = place.get("eos_token_id")
        ids = given if isinstance(given, list) else [given]
        ids = [token for token in ids if isinstance(token, int) and token >= 0]
        if ids:
            return {own_keys.END_TOKENS: ids}
    return {}


def _reading(folder: Path) -> dict[str, Any]:
    settings = _optional(folder / "sentence_bert_config.json")
    tokenizer = _optional(folder / "tokenizer_config.json")
    found: dict[str, Any] = {}
    length = settings.get("max_seq_length") or tokenizer.get("model_max_length")
    if isinstance(length, int) and 0 < length < 2**31:  # a huge one stands for no limit
        found[own_keys.MAX_SEQ_LENGTH] = length
    if settings.get("do_lower_case"):
        found[own_keys.LOWER_CASE] = True
    return found


def _prompts(folder: Path) -> dict[str, Any]:
    settings = _optional(folder / "config_sentence_transformers.json")
    prompts = settings.get("prompts") or {}
    found = {own_keys.PROMPT + name: text or "" for name, text in prompts.items()}
    default = settings.get("default_prompt_name")
    if default is not None:
        if default not in prompts:
            raise ModelError(f"the model's default prompt, {default!r}, is not among its prompts")
        found[own_keys.DEFAULT_PROMPT] = default
    poolings = map(_optional, folder.glob("*_Pooling/config.json"))
    if any(prompts.values()) and any(own.get("include_prompt") is False for own in poolings):
        raise ModelError(
            "llama.cpp cannot leave a prompt out of the pooling, as this model's "
            "include_prompt=false asks, and the embeddings would be others with it"
        )
    return found


def _optional(file: Path) -> dict[str, Any]:
    value = read_json(file) if file.exists() else {}
    return value if isinstance(value, dict) else {}
