"""Mends or refuses, in a staged model, what upstream's converter would change in silence."""

import json
import math
import shutil
from pathlib import Path
from typing import Any

from llamacffi._convert.folders import read_json, rewrite_json
from llamacffi._utils.errors import ModelError

# The converter drops a BERT's pooler, but keeps a head of the same shape under RoBERTa's names.
_BERT_HEAD = {"bert.pooler.dense": "classifier.dense", "classifier": "classifier.out_proj"}
_POOLINGS = ("mean", "cls", "lasttoken", "mean_tokens", "cls_token")
_BEYOND_LORA = (
    *("alpha_pattern", "layer_replication", "lora_bias", "modules_to_save", "target_parameters"),
    *("trainable_token_indices", "use_dora", "use_qalora"),
)
_CHANGING_THE_BASE = ("pissa", "olora", "loftq", "corda", "lora_ga")


def prepare_model(folder: Path) -> list[str]:
    """Gives the arguments that the converter needs for it."""
    config = read_json(folder / "config.json")
    architectures = config.get("architectures") if isinstance(config, dict) else None
    if architectures == ["BertForSequenceClassification"]:
        for file in folder.glob("*.safetensors"):
            _rename_tensors(file)
    if architectures == ["BertModel"] and _has_unigram_tokenizer(folder):
        # XLM-R is the same network with that tokenizer. With no padding its positions start at 0.
        changes = {"architectures": ["XLMRobertaModel"], "pad_token_id": None}
        rewrite_json(folder / "config.json", config | changes)
    keeps_dense = architectures == ["Gemma3TextModel"]
    modules = read_json(folder / "modules.json") if (folder / "modules.json").exists() else []
    for module in modules:
        _check_module(folder, module["type"].rpartition(".")[2], module["path"], keeps_dense)
    return ["--sentence-transformers-dense-modules"] * (keeps_dense and bool(modules))


def prepare_adapter(folder: Path) -> None:
    config = read_json(folder / "adapter_config.json")
    faults = [name for name in _BEYOND_LORA if config.get(name)]
    faults += [f"{name}={config[name]}" for name in _departures(config)]
    if faults:
        raise ModelError(
            f"llama.cpp applies plain LoRA only, and this adapter has {', '.join(faults)}. Merge "
            "it into its base model with PEFT's merge_and_unload(), and convert that."
        )
    if config.get("use_rslora"):  # PEFT then divides by the rank's root, and llama.cpp by the rank
        alpha = config["lora_alpha"] * math.sqrt(config["r"])
        rewrite_json(folder / "adapter_config.json", config | {"lora_alpha": alpha})


def _departures(config: dict[str, Any]) -> list[str]:
    is_odd = {
        "peft_type": config.get("peft_type", "LORA") != "LORA",
        "bias": config.get("bias", "none") != "none",
        "init_lora_weights": str(config.get("init_lora_weights")).startswith(_CHANGING_THE_BASE),
        "rank_pattern": config.get("rank_pattern") and config.get("use_rslora"),
    }
    return [name for name, odd in is_odd.items() if odd]


def _check_module(folder: Path, kind: str, path: str, keeps_dense: bool) -> None:
    """One stage of a sentence-transformers model."""
    if kind == "Pooling":
        config = read_json(folder / path / "config.json")
        flags = [k for k, on in config.items() if k.startswith("pooling_mode_") and on]
        modes = config.get("pooling_mode") or [k.removeprefix("pooling_mode_") for k in flags]
        modes = [modes] if isinstance(modes, str) else modes
        if len(modes) == 1 and modes[0] in _POOLINGS:
            return
        kind = f"Pooling ({' and '.join(modes)})"
    elif kind == "Dense" and keeps_dense and path in ("2_Dense", "3_Dense"):
        config = read_json(folder / path / "config.json")
        is_linear = config["activation_function"].endswith("Identity") and not config["bias"]
        if is_linear and (folder / path / "model.safetensors").exists():
            return
    elif kind in ("Normalize", "Dropout") or (kind == "Transformer" and not path):
        return
    raise ModelError(
        f"llama.cpp cannot run this sentence-transformers model's {kind} module ({path}), and the "
        "embeddings would be others without it"
    )


def _has_unigram_tokenizer(folder: Path) -> bool:
    file = folder / "tokenizer.json"
    return file.exists() and read_json(file).get("model", {}).get("type") == "Unigram"


def _rename_tensors(file: Path) -> None:
    """A safetensors file is its header's length, that header in JSON, and the data."""
    renamed = file.with_suffix(".renamed")
    with file.open("rb") as source, renamed.open("wb") as target:
        try:
            tensors = json.loads(
                source.read(min(int.from_bytes(source.read(8), "little"), 1 << 27))
            )
        except ValueError:
            raise ModelError(f"{file.name} is damaged, or is no safetensors file") from None
        header = json.dumps({_in_head(name): entry for name, entry in tensors.items()}).encode()
        header += b" " * (-len(header) % 8)
        target.write(len(header).to_bytes(8, "little") + header)
        shutil.copyfileobj(source, target)
    renamed.replace(file)


def _in_head(name: str) -> str:
    module, _, part = name.rpartition(".")
    return f"{_BERT_HEAD[module]}.{part}" if module in _BERT_HEAD else name
