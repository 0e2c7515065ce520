"""Tiny models with random weights, written with upstream's `gguf` package."""

import string
import sys

import numpy as np

from tests.support import BUNDLED, SOURCE

sys.path.append(str(BUNDLED / "converter" / "gguf-py"))
sys.dont_write_bytecode, _usual = True, sys.dont_write_bytecode  # keep the bundle clean
import gguf  # noqa: E402

sys.dont_write_bytecode = _usual

WIDTH, HEADS, HIDDEN, LAYERS = 64, 2, 128, 2
# Gemma 3's sixth layer is its first global one, and older builds abort on a model with none.
_DEPTHS = {"gemma3": 6, "gemma-embedding": 6}
BOS, EOS, IM_START, IM_END = 1, 2, 3, 4
CHATML = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
IMAGE_MARKERS = {"<fake_token_around_image>": True, "<global-img>": True, "\n\n": False}
_CONTROL = ["<unk>", "<s>", "</s>", "<|im_start|>", "<|im_end|>"]
_LETTERS = ["▁", *string.ascii_letters, *string.digits, *"é中", "ab", "cd"]
_ADAPTED = {
    "mamba": ("blk.0.ssm_in", 4 * WIDTH),
    "lfm2": ("blk.0.shortconv.in_proj", 3 * WIDTH),
    "qwen35": ("blk.0.attn_qkv", 3 * WIDTH),
}


def write(
    path,
    architecture="llama",
    *,
    seed=0,
    n_vocab=0,
    n_ctx=1024,
    byte_tokens=True,
    template=CHATML,
    pooling=None,
    markers=None,
    metadata=None,
    tensors=None,
    edit=lambda name, values: None,
    body=None,
    layers=None,
    **writer_options,
):
    """Left alone, the model says only letters: it never ends, and its text is valid UTF-8.

    `markers` adds tokens by name, each with whether it is a control token. `edit` may change each
    tensor in place. `body` gives the tensors of an architecture that is not among those here.
    """
    types = gguf.TokenType
    tokens = [(text, types.CONTROL if i else types.UNKNOWN) for i, text in enumerate(_CONTROL)]
    tokens += [(f"<0x{byte:02X}>", types.BYTE) for byte in range(256 * byte_tokens)]
    n_silent = len(tokens)
    tokens += [(text, types.NORMAL) for text in _LETTERS]
    tokens += [(f"w{number}", types.NORMAL) for number in range(len(tokens), n_vocab)]

    for text, is_control in (markers or {}).items():
        tokens.append((text, types.CONTROL if is_control else types.USER_DEFINED))

    writer = gguf.GGUFWriter(path, architecture, **writer_options)
    writer.add_tokenizer_model("llama")
    writer.add_token_list([text for text, _ in tokens])
    writer.add_token_types([kind for _, kind in tokens])
    writer.add_token_scores([0.0] * len(tokens))
    if template:
        writer.add_chat_template(template)
    _add_dimensions(
        writer,
        n_ctx,
        0 if architecture == "mamba" else HEADS,
        layers or _DEPTHS.get(architecture, LAYERS),
    )
    if pooling:
        writer.add_pooling_type(gguf.PoolingType[pooling])
    for key, value in (metadata or {}).items():
        writer.add_key_value(key, value, gguf.GGUFValueType.get_type(value))

    shapes = {"token_embd.weight": (len(tokens), WIDTH)}
    body = body or _BODIES.get(architecture, _llama)
    shapes |= body(writer, len(tokens), n_ctx) | (tensors or {})
    _add_tensors(writer, shapes, seed, n_silent, edit)
    return finish(writer, path)


def _add_tensors(writer, shapes, seed, n_silent, edit=lambda name, values: None):
    random = np.random.default_rng(seed)
    for name, shape in shapes.items():
        values = random.normal(0, 2 / np.sqrt(shape[-1]), shape).astype(np.float32)
        if name.endswith("norm.weight"):
            values[:] = 1
        elif name.endswith("ssm_a"):
            values = -np.abs(values) / 20  # a slow decay, so that a wrong state shows
        elif name.endswith("ssm_x.weight"):
            values /= 6  # or the scan passes 65,504, and a GPU multiplies in f16
        elif name == "output.weight":
            values[:n_silent] = 0
        edit(name, values)
        writer.add_tensor(name, values)


def write_with_vocabulary(path, name, template):
    """A model with one of the real vocabularies in llama.cpp's source."""
    writer = gguf.GGUFWriter(path, "llama")
    fields = gguf.GGUFReader(SOURCE / "models" / f"ggml-vocab-{name}.gguf").fields
    for key, field in fields.items():
        if key.startswith("tokenizer.ggml."):
            writer.add_key_value(key, field.contents(), *field.types)
    writer.add_chat_template(template)
    _add_dimensions(writer, 16384, HEADS)
    n_vocab = len(fields["tokenizer.ggml.tokens"].data)
    shapes = {"token_embd.weight": (n_vocab, WIDTH), "output_norm.weight": (WIDTH,)}
    _add_tensors(writer, shapes | _layers(_BLOCK | _ATTENTION), seed=0, n_silent=0)
    return finish(writer, path)


def _add_dimensions(writer, n_ctx, heads, layers=LAYERS):
    writer.add_context_length(n_ctx)
    writer.add_embedding_length(WIDTH)
    writer.add_block_count(layers)
    writer.add_feed_forward_length(HIDDEN)
    writer.add_head_count(heads)
    writer.add_layer_norm_rms_eps(1e-5)


def write_lora(path, *, seed=1, width=WIDTH, architecture="llama", invocation=None):
    writer = gguf.GGUFWriter(path, architecture)
    if invocation:
        writer.add_array("adapter.alora.invocation_tokens", invocation)
    writer.add_type("adapter")
    writer.add_string("adapter.type", "lora")
    writer.add_float32("adapter.lora.alpha", 4)
    random = np.random.default_rng(seed)
    name, height = _ADAPTED.get(architecture, ("blk.0.attn_v", width))
    for part, shape in (("a", (4, width)), ("b", (height, 4))):
        values = random.normal(0, 0.3, shape).astype(np.float32)
        writer.add_tensor(f"{name}.weight.lora_{part}", values)
    return finish(writer, path)


def write_projector(path, kind="gemma4uv"):
    """Gemma 4's images attend both ways and Qwen's have two-dimensional positions, and both take
    more positions as they grow. Idefics 3 cuts an image into tiles.
    """
    inner, patch = 32, 2
    writer = gguf.GGUFWriter(path, "clip")
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type(kind)
    sizes = {"embedding_length": inner, "feed_forward_length": inner, "attention.head_count": 1}
    sizes |= {"projection_dim": WIDTH, "image_size": 16, "patch_size": patch}
    sizes["block_count"] = int(kind != "gemma4uv")
    if kind == "idefics3":
        sizes |= {"projector.scale_factor": 2, "preproc_image_size": 32}
    for key, value in sizes.items():
        writer.add_uint32(f"clip.vision.{key}", value)
    writer.add_vision_attention_layernorm_eps(1e-6)
    writer.add_vision_image_mean([0.5] * 3)
    writer.add_vision_image_std([0.5] * 3)

    square, values, kernel = (inner, inner), 3 * (3 * patch) ** 2, (inner, 3, patch, patch)
    layers = {"v.patch_embd": kernel, "v.post_ln": (inner,)}  # each with a bias
    layers |= {f"v.blk.0.{name}": square for name in ("attn_out", "ffn_up", "ffn_down")}
    layers |= {f"v.blk.0.ln{number}": (inner,) for number in (1, 2)}
    shapes = {"v.position_embd.weight": (64, inner)}
    if kind == "gemma4uv":
        layers = {"v.patch_embd": (inner, values), "v.patch_norm.1": (values,)}
        layers |= {f"v.patch_norm.{number}": (inner,) for number in (2, 3)}
        shapes["v.position_embd.weight"] = (2, 1200, inner)
        shapes["mm.input_projection.weight"] = (WIDTH, inner)
    elif kind == "idefics3":
        layers |= {f"v.blk.0.attn_{name}": square for name in "qkv"}
        shapes["mm.model.fc.weight"] = (WIDTH, 4 * inner)
    else:
        layers |= {"mm.0": (4 * inner, 4 * inner), "mm.2": (WIDTH, 4 * inner)}
        layers["v.blk.0.attn_qkv"] = (3 * inner, inner)
        shapes["v.patch_embd.weight.1"] = kernel
    for name, shape in layers.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    _add_tensors(writer, shapes, seed=0, n_silent=0)
    return finish(writer, path)


def finish(writer, path):
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


def _layers(shapes, layers=range(LAYERS)):
    return {f"blk.{layer}.{name}": shape for layer in layers for name, shape in shapes.items()}


def _head(n_vocab):
    return {"output_norm.weight": (WIDTH,), "output.weight": (n_vocab, WIDTH)}


_ATTENTION = {f"attn_{name}.weight": (WIDTH, WIDTH) for name in ("q", "k", "v", "output")}
_HEAD_NORMS = {f"attn_{name}_norm.weight": (WIDTH // HEADS,) for name in "qk"}
_BLOCK = {
    "attn_norm.weight": (WIDTH,),
    "ffn_norm.weight": (WIDTH,),
    "ffn_gate.weight": (HIDDEN, WIDTH),
    "ffn_up.weight": (HIDDEN, WIDTH),
    "ffn_down.weight": (WIDTH, HIDDEN),
}


def _llama(writer, n_vocab, n_ctx):
    return _head(n_vocab) | _layers(_BLOCK | _ATTENTION)


def _sliding_window(writer, n_vocab, n_ctx, layers=range(LAYERS)):
    writer.add_sliding_window(16)
    norms = {"post_attention_norm.weight": (WIDTH,), "post_ffw_norm.weight": (WIDTH,)}
    return {"output_norm.weight": (WIDTH,)} | _layers(_BLOCK | _ATTENTION | norms, layers)


def _gemma3(writer, n_vocab, n_ctx):
    layers = range(_DEPTHS["gemma3"])
    return _sliding_window(writer, n_vocab, n_ctx, layers) | _layers(_HEAD_NORMS, layers)


def _qwen35(writer, n_vocab, n_ctx):
    """A gated delta net, then gated attention."""
    conv, state = 4, WIDTH // HEADS
    writer.add_rope_dimension_sections([6, 5, 5, 0])
    writer.add_ssm_conv_kernel(conv)
    writer.add_ssm_inner_size(WIDTH)
    writer.add_ssm_state_size(state)
    writer.add_ssm_time_step_rank(HEADS)
    writer.add_ssm_group_count(HEADS)
    writer.add_uint32(f"{writer.arch}.full_attention_interval", 2)
    block = {name.replace("ffn_norm", "post_attention_norm"): s for name, s in _BLOCK.items()}
    delta_net = {
        "attn_qkv.weight": (3 * WIDTH, WIDTH),
        "attn_gate.weight": (WIDTH, WIDTH),
        "ssm_conv1d.weight": (3 * WIDTH, conv),
        "ssm_dt.bias": (HEADS,),
        "ssm_a": (HEADS,),
        "ssm_alpha.weight": (HEADS, WIDTH),
        "ssm_beta.weight": (HEADS, WIDTH),
        "ssm_norm.weight": (state,),
        "ssm_out.weight": (WIDTH, WIDTH),
    }
    attention = _ATTENTION | _HEAD_NORMS | {"attn_q.weight": (2 * WIDTH, WIDTH)}
    return _head(n_vocab) | _layers(block | delta_net, [0]) | _layers(block | attention, [1])


def _recurrent(writer, n_vocab, n_ctx):
    inner, conv, state, rank = 2 * WIDTH, 4, 16, 4
    writer.add_ssm_conv_kernel(conv)
    writer.add_ssm_inner_size(inner)
    writer.add_ssm_state_size(state)
    writer.add_ssm_time_step_rank(rank)
    block = {
        "attn_norm.weight": (WIDTH,),
        "ssm_in.weight": (2 * inner, WIDTH),
        "ssm_conv1d.weight": (inner, conv),
        "ssm_conv1d.bias": (inner,),
        "ssm_x.weight": (rank + 2 * state, inner),
        "ssm_dt.weight": (inner, rank),
        "ssm_dt.bias": (inner,),
        "ssm_a": (inner, state),
        "ssm_d": (inner,),
        "ssm_out.weight": (WIDTH, inner),
    }
    return _head(n_vocab) | _layers(block)


def _hybrid(writer, n_vocab, n_ctx):
    writer.add_head_count_kv([0, HEADS])
    writer.add_shortconv_l_cache(3)
    convolution = {
        "shortconv.conv.weight": (WIDTH, 3),
        "shortconv.in_proj.weight": (3 * WIDTH, WIDTH),
        "shortconv.out_proj.weight": (WIDTH, WIDTH),
    }
    head = {"token_embd_norm.weight": (WIDTH,), "output.weight": (n_vocab, WIDTH)}
    attention = _ATTENTION | _HEAD_NORMS
    return head | _layers(_BLOCK | convolution, [0]) | _layers(_BLOCK | attention, [1])


def _learned_positions(writer, n_vocab, n_ctx):
    writer.add_layer_norm_eps(1e-5)
    weights = {
        "attn_norm": (WIDTH,),
        "attn_qkv": (3 * WIDTH, WIDTH),
        "attn_output": (WIDTH, WIDTH),
        "ffn_norm": (WIDTH,),
        "ffn_up": (HIDDEN, WIDTH),
        "ffn_down": (WIDTH, HIDDEN),
    }
    block = {f"{name}.weight": shape for name, shape in weights.items()}
    block |= {f"{name}.bias": shape[:1] for name, shape in weights.items()}
    extra = {"position_embd.weight": (n_ctx, WIDTH), "output_norm.bias": (WIDTH,)}
    return _head(n_vocab) | extra | _layers(block)


def _bidirectional(writer, n_vocab, n_ctx):
    """EmbeddingGemma, whose files do not say that it attends both ways."""
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    return _gemma3(writer, n_vocab, n_ctx)


def _qwen3(writer, n_vocab, n_ctx):
    return _llama(writer, n_vocab, n_ctx) | _layers(_HEAD_NORMS)


def _latent_attention(writer, n_vocab, n_ctx):
    """DeepSeek's, which caches one short vector for each token."""
    rank, rope, head = 32, 16, 32
    writer.add_head_count_kv(1)
    writer.add_leading_dense_block_count(LAYERS)
    writer.add_q_lora_rank(0)
    writer.add_kv_lora_rank(rank)
    writer.add_key_length(rank + rope)
    writer.add_value_length(rank)
    writer.add_key_length_mla(head)
    writer.add_value_length_mla(head)
    writer.add_rope_dimension_count(rope)
    writer.add_expert_feed_forward_length(HIDDEN)
    writer.add_expert_shared_count(0)
    attention = {
        "attn_q.weight": (HEADS * head, WIDTH),
        "attn_kv_a_mqa.weight": (rank + rope, WIDTH),
        "attn_kv_a_norm.weight": (rank,),
        "attn_k_b.weight": (HEADS, rank, head - rope),
        "attn_v_b.weight": (HEADS, head, rank),
        "attn_output.weight": (WIDTH, HEADS * head),
    }
    return _head(n_vocab) | _layers(_BLOCK | attention)


def _experts(writer, n_vocab, n_ctx):
    count = 4
    writer.add_expert_count(count)
    writer.add_expert_used_count(2)
    writer.add_expert_feed_forward_length(HIDDEN)
    block = {
        name.replace(".", "_exps.") if len(shape) > 1 else name: (count,) * (len(shape) - 1) + shape
        for name, shape in _BLOCK.items()
    }
    router = {"ffn_gate_inp.weight": (count, WIDTH)}
    return _head(n_vocab) | _layers(block | router | _ATTENTION | _HEAD_NORMS)


def _bert(writer, n_vocab, n_ctx):
    writer.add_layer_norm_eps(1e-5)
    writer.add_causal_attention(False)
    writer.add_token_type_count(2)
    parts = ("weight", "bias")
    norms = {f"{name}_output_norm.{part}": (WIDTH,) for name in ("attn", "layer") for part in parts}
    block = (
        _ATTENTION | norms | {name: _BLOCK[name] for name in ("ffn_up.weight", "ffn_down.weight")}
    )
    block |= {name.replace("weight", "bias"): (WIDTH,) for name in _ATTENTION}  # for older builds
    tables = {"token_types.weight": (2, WIDTH), "position_embd.weight": (n_ctx, WIDTH)}
    return tables | {f"token_embd_norm.{part}": (WIDTH,) for part in parts} | _layers(block)


_BODIES = {
    "bert": _bert,
    "deepseek2": _latent_attention,
    "gemma-embedding": _bidirectional,
    "qwen3": _qwen3,
    "qwen3moe": _experts,
    "gemma2": _sliding_window,
    "gemma3": _gemma3,
    "qwen35": _qwen35,
    "mamba": _recurrent,
    "lfm2": _hybrid,
    "gpt2": _learned_positions,
}
