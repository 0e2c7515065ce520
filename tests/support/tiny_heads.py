"""Tiny models with draft heads.

Their layers add little to a token's embedding and the heads pass that on, so that the heads are
often right, and sometimes wrong.
"""

import numpy as np

from tests.support import tiny
from tests.support.tiny import HEADS, HIDDEN, WIDTH

KINDS = ("qwen35", "qwen35moe", "glm4moe", "gemma4")

_NEXTN = {
    "nextn.eh_proj.weight": (WIDTH, 2 * WIDTH),
    "nextn.enorm.weight": (WIDTH,),
    "nextn.hnorm.weight": (WIDTH,),
}
_NARROW = WIDTH // 2  # of Gemma's heads


def write(path, architecture, *, agree=True, alone=False):
    """Heads that do not `agree` are random. `alone` writes only them, as Gemma's always are."""

    def edit(name, values):
        if agree and name.endswith(("eh_proj.weight", "pre_projection.weight")):
            values[:] = 0.02 * values + np.eye(*values.shape)
        elif agree and any(part in name for part in ("_down", "attn_output", "ssm_out")):
            values *= 0.012

    if architecture == "gemma4" and alone:
        sizes = {"token_embd.weight": (len(_tokens(path)), _NARROW)}
        return tiny.write(path, "gemma4-assistant", body=_assistant, tensors=sizes, edit=edit)
    if architecture == "gemma4":
        return tiny.write(path, architecture, body=_gemma4, edit=edit)

    def body(writer, n_vocab, n_ctx):
        writer.add_nextn_predict_layers(1)
        shapes = _BODIES[architecture](writer, n_vocab, n_ctx)
        last = {name[6:]: shape for name, shape in shapes.items() if name.startswith("blk.1.")}
        return shapes | tiny._layers(last | _NEXTN, [2])

    tiny.write(path, architecture, body=body, layers=3, edit=edit)
    return _only_heads(path) if alone else path


def _tokens(path):
    return tiny.gguf.GGUFReader(tiny.write(path)).fields["tokenizer.ggml.tokens"].data


def _only_heads(path):
    reader = tiny.gguf.GGUFReader(path)
    architecture = reader.fields["general.architecture"].contents()
    writer = tiny.gguf.GGUFWriter(target := path.with_suffix(".heads"), architecture)
    for key, field in reader.fields.items():
        if not key.startswith(("GGUF.", "general.architecture")):
            writer.add_key_value(key, field.contents(), *field.types)
    for tensor in reader.tensors:
        if not tensor.name.startswith(("blk.0.", "blk.1.")):
            writer.add_tensor(tensor.name, np.array(tensor.data))
    return tiny.finish(writer, target)


def _with_experts(writer, shapes, *extras):
    writer.add_expert_count(4)
    writer.add_expert_used_count(2)
    writer.add_expert_feed_forward_length(HIDDEN)
    changed = {}
    for name, shape in shapes.items():
        if name.endswith(("ffn_gate.weight", "ffn_up.weight", "ffn_down.weight")):
            changed[name.replace(".weight", "_exps.weight")] = (4, *shape)
            changed[name.replace(".weight", "_shexp.weight")] = shape
        else:
            changed[name] = shape
    return changed | tiny._layers({"ffn_gate_inp.weight": (4, WIDTH), **dict(extras)})


def _qwen35moe(writer, n_vocab, n_ctx):
    writer.add_expert_shared_feed_forward_length(HIDDEN)
    shapes = tiny._qwen35(writer, n_vocab, n_ctx)
    return _with_experts(writer, shapes, ("ffn_gate_inp_shexp.weight", (WIDTH,)))


def _glm4moe(writer, n_vocab, n_ctx):
    writer.add_expert_shared_count(1)
    shapes = tiny._llama(writer, n_vocab, n_ctx)
    shapes = {name.replace("ffn_norm", "post_attention_norm"): s for name, s in shapes.items()}
    return _with_experts(writer, shapes, ("exp_probs_b.bias", (4,)))


def _gemma_attention(writer):
    writer.add_sliding_window(16)
    writer.add_sliding_window_pattern([True, False])
    for name in ("key_length", "value_length", "key_length_swa", "value_length_swa"):
        writer.add_uint32(f"{writer.arch}.attention.{name}", WIDTH // HEADS)
    return {"rope_freqs.weight": (WIDTH // HEADS // 2,)}


def _gemma4(writer, n_vocab, n_ctx):
    writer.add_embedding_length_per_layer_input(0)
    norms = {f"{name}_norm.weight": (WIDTH,) for name in ("post_attention", "post_ffw")}
    block = tiny._BLOCK | tiny._ATTENTION | tiny._HEAD_NORMS | norms
    return tiny._head(n_vocab) | _gemma_attention(writer) | tiny._layers(block)


def _assistant(writer, n_vocab, n_ctx):
    writer.kv_data[0][f"{writer.arch}.embedding_length"].value = _NARROW
    writer.add_embedding_length_out(WIDTH)
    writer.add_nextn_predict_layers(2)
    norms = ("attn", "ffn", "post_attention", "post_ffw")
    block = {f"{name}_norm.weight": (_NARROW,) for name in norms} | {
        "attn_q.weight": (WIDTH, _NARROW),
        "attn_q_norm.weight": (WIDTH // HEADS,),
        "attn_output.weight": (_NARROW, WIDTH),
        "layer_output_scale.weight": (1,),
        "ffn_gate.weight": (HIDDEN, _NARROW),
        "ffn_up.weight": (HIDDEN, _NARROW),
        "ffn_down.weight": (_NARROW, HIDDEN),
    }
    own = {
        "output_norm.weight": (_NARROW,),
        "nextn.pre_projection.weight": (_NARROW, 2 * WIDTH),
        "nextn.post_projection.weight": (WIDTH, _NARROW),
    }
    return own | _gemma_attention(writer) | tiny._layers(block)


_BODIES = {"qwen35": tiny._qwen35, "qwen35moe": _qwen35moe, "glm4moe": _glm4moe}
