"""Conversion keeps a model as it is, or refuses it."""

import json

import numpy as np
import pytest

from llamacffi import ModelError, convert
from llamacffi._convert import config_patches
from tools import models

IDENTITY = {"activation_function": "torch.nn.modules.linear.Identity", "bias": False}


def sentence_transformer(folder, architecture, kind, config):
    path = f"2_{kind}"
    (folder / path).mkdir()
    (folder / path / "config.json").write_text(json.dumps(config))
    (folder / path / "model.safetensors").touch()
    (folder / "config.json").write_text(json.dumps({"architectures": [architecture]}))
    modules = [("Transformer", ""), (kind, path), ("Normalize", "3_Normalize")]
    entries = [{"type": f"sentence_transformers.models.{k}", "path": p} for k, p in modules]
    (folder / "modules.json").write_text(json.dumps(entries))
    return folder


@pytest.mark.parametrize(
    ("architecture", "kind", "config", "is_kept"),
    [
        ("BertModel", "Pooling", {"pooling_mode_mean_tokens": True, "pooling_mode_x": False}, True),
        ("BertModel", "Pooling", {"pooling_mode": "lasttoken"}, True),
        ("BertModel", "Pooling", {"pooling_mode_max_tokens": True}, False),
        ("BertModel", "Pooling", {"pooling_mode": ["cls", "mean"]}, False),
        ("BertModel", "Dense", IDENTITY, False),
        ("BertModel", "LayerNorm", {}, False),
        ("Gemma3TextModel", "Dense", IDENTITY, True),
        ("Gemma3TextModel", "Dense", IDENTITY | {"bias": True}, False),
        ("Gemma3TextModel", "Dense", IDENTITY | {"activation_function": "Tanh"}, False),
    ],
)
def test_each_module_is_kept_or_refused(architecture, kind, config, is_kept, tmp_path):
    folder = sentence_transformer(tmp_path, architecture, kind, config)
    if is_kept:
        assert bool(config_patches.prepare_model(folder)) == (kind == "Dense")
    else:
        with pytest.raises(ModelError, match=f"{kind}.*2_{kind}"):
            config_patches.prepare_model(folder)


@pytest.mark.parametrize(
    "setting",
    [
        {"use_dora": True},
        {"alpha_pattern": {"q_proj": 4}},
        {"modules_to_save": ["lm_head"]},
        {"bias": "all"},
        {"peft_type": "IA3"},
        {"init_lora_weights": "pissa_niter_4"},
    ],
)
def test_an_adapter_that_is_more_than_lora_is_refused(setting, tmp_path):
    (tmp_path / "adapter_config.json").write_text(json.dumps({"r": 4, "lora_alpha": 8} | setting))
    with pytest.raises(ModelError, match=f"{next(iter(setting))}.*merge_and_unload"):
        config_patches.prepare_adapter(tmp_path)


@pytest.mark.soak
@pytest.mark.parametrize("use_rslora", [False, True])
def test_an_adapter_gives_pefts_log_probabilities(use_rslora, smollm, tmp_path):
    import peft
    import torch
    import transformers

    torch.manual_seed(0)
    base = transformers.AutoModelForCausalLM.from_pretrained(models.SMOLLM, dtype=torch.float32)
    options = {"use_rslora": use_rslora, "init_lora_weights": False}
    config = peft.LoraConfig(r=4, lora_alpha=1, target_modules=["q_proj", "down_proj"], **options)
    reference = peft.get_peft_model(base, config).eval()
    reference.save_pretrained(folder := tmp_path / "adapter")
    saved = (folder / "adapter_config.json").read_text()
    if use_rslora:  # and a base that only its trainer's machine has
        saved = saved.replace(models.SMOLLM, "/absent/base")
        (folder / "adapter_config.json").write_text(saved)
        with pytest.raises(ModelError, match="/absent/base, is not here"):
            convert(folder, tmp_path / "lora.gguf")
    convert(folder, tmp_path / "lora.gguf", base=f"hf:{models.SMOLLM}" if use_rslora else None)
    assert (folder / "adapter_config.json").read_text() == saved

    tokens = smollm.vocab.tokenize("Rivers carve valleys over long ages.")
    rows = reference(torch.tensor([tokens])).logits[0].detach().log_softmax(-1)
    expected = rows[range(len(tokens) - 1), tokens[1:]].numpy()
    with smollm.context(n_ctx=64, type_k="f32", type_v="f32") as context:
        assert np.abs(context.score(tokens) - expected).max() > 0.1
        context.set_loras({smollm.lora(tmp_path / "lora.gguf"): 1})
        np.testing.assert_allclose(context.score(tokens), expected, atol=0.01)
