"""Models of real shapes and vocabularies with random weights, which take the time of real ones."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.programs import OUTPUT

WORDS = [
    "river",
    "stone",
    "window",
    "garden",
    "letter",
    "market",
    "silver",
    "winter",
    "bridge",
    "doctor",
    "forest",
    "island",
    "mirror",
    "pencil",
    "summer",
    "ticket",
    "valley",
    "yellow",
]  # each is one token


class Shape(NamedTuple):
    layers: int
    width: int
    feed_forward: int
    heads: int
    kv_heads: int
    type: str


SHAPES = {
    "toy": Shape(2, 64, 128, 2, 2, "Q8_0"),
    "1b": Shape(16, 2048, 8192, 32, 8, "Q8_0"),  # as Llama 3.2 1B
    "8b": Shape(32, 4096, 14336, 32, 8, "Q4_0"),
}
_TEMPLATE = "{% for m in messages %}{{ m.role }}: {{ m.content }}<|eot_id|>{% endfor %}assistant:"
_SPREAD = 4  # the standard deviation of the logits


def prompts(count: int, length: int, seed: int) -> list[str]:
    chosen = np.random.default_rng([count, length, seed]).choice(WORDS, (count, length - 1))
    return [" " + " ".join(words) for words in chosen]


def llama(name: str) -> Path:
    """With Llama 3's vocabulary. Only whole words are likely, so that a reply never ends."""
    return _written(name, "llama", "llama-bpe", lambda *given: _llama(SHAPES[name], *given))


def bert() -> Path:
    """BERT-base, in f16."""
    return _written("bert", "bert", "bert-bge", _bert)


def _written(
    name: str, architecture: str, vocabulary: str, fill: Callable[[Any, list[str]], None]
) -> Path:
    path = OUTPUT / f"random-{name}.gguf"
    if not path.exists():
        from tests.support import SOURCE, tiny

        OUTPUT.mkdir(parents=True, exist_ok=True)
        writer = tiny.gguf.GGUFWriter(partial := path.with_suffix(".partial"), architecture)
        fields = tiny.gguf.GGUFReader(SOURCE / "models" / f"ggml-vocab-{vocabulary}.gguf").fields
        for key, field in fields.items():
            if key.startswith("tokenizer.ggml."):
                writer.add_key_value(key, field.contents(), *field.types)
        fill(writer, fields["tokenizer.ggml.tokens"].contents())
        tiny.finish(writer, partial).rename(path)
    return path


def _llama(shape: Shape, writer: Any, tokens: list[str]) -> None:
    from tests.support.tiny import gguf

    random, kind = np.random.default_rng(0), gguf.GGMLQuantizationType[shape.type]
    writer.add_chat_template(_TEMPLATE)
    _add_sizes(writer, shape, 131072)
    writer.add_head_count_kv(shape.kv_heads)
    writer.add_layer_norm_rms_eps(1e-5)

    def add(name: str, n_rows: int, n_columns: int, spread: float = 1, kept: Any = 1) -> None:
        """Quantizing billions of weights would take minutes, so blocks are drawn from a few."""
        values = random.normal(0, spread / np.sqrt(n_columns), (4096, 32))
        blocks = gguf.quantize(values.astype(np.float32), kind)
        rows = blocks[random.integers(0, len(blocks), (n_rows, n_columns // 32), np.int16)]
        writer.add_tensor(f"{name}.weight", rows.reshape(n_rows, -1) * kept, raw_dtype=kind)

    width, wide = shape.width, shape.feed_forward
    is_word = [token[0] == "Ġ" and token[1:].isascii() and token[1:].isalpha() for token in tokens]
    add("token_embd", len(tokens), width, np.sqrt(width))
    add("output", len(tokens), width, _SPREAD, np.array(is_word, np.uint8)[:, None])
    norms = ["output_norm"]
    kv_width = width // shape.heads * shape.kv_heads
    for layer in range(shape.layers):
        norms += [f"blk.{layer}.attn_norm", f"blk.{layer}.ffn_norm"]
        sizes = {"attn_q": width, "attn_k": kv_width, "attn_v": kv_width, "attn_output": width}
        for name, n_rows in (sizes | {"ffn_gate": wide, "ffn_up": wide}).items():
            add(f"blk.{layer}.{name}", n_rows, width)
        add(f"blk.{layer}.ffn_down", width, wide)
    for name in norms:
        writer.add_tensor(f"{name}.weight", np.ones(width, np.float32))


def _bert(writer: Any, tokens: list[str]) -> None:
    from tests.support.tiny import gguf

    random, shape = np.random.default_rng(0), Shape(12, 768, 3072, 12, 12, "F16")
    _add_sizes(writer, shape, 512)
    writer.add_layer_norm_eps(1e-12)
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    width, wide = shape.width, shape.feed_forward
    tables = {"token_embd": len(tokens), "token_types": 2, "position_embd": 512}
    for name, n_rows in tables.items():
        values = random.normal(0, 0.02, (n_rows, width))
        kind = np.float16 if name == "token_embd" else np.float32
        writer.add_tensor(f"{name}.weight", values.astype(kind))
    parts: dict[str, tuple[int, ...]] = {"token_embd_norm": (width,)}
    for layer in range(shape.layers):
        own = {f"attn_{name}": (width, width) for name in ("q", "k", "v", "output")}
        own |= {"ffn_up": (wide, width), "ffn_down": (width, wide)}
        parts |= {f"blk.{layer}.{name}": size for name, size in own.items()}
        parts |= {f"blk.{layer}.{name}_output_norm": (width,) for name in ("attn", "layer")}
    for name, size in parts.items():
        matrix = random.normal(0, 0.02, size).astype(np.float16)
        writer.add_tensor(f"{name}.weight", matrix if size[1:] else np.ones(size, np.float32))
        writer.add_tensor(f"{name}.bias", np.zeros(size[0], np.float32))


def _add_sizes(writer: Any, shape: Shape, n_ctx: int) -> None:
    writer.add_block_count(shape.layers)
    writer.add_context_length(n_ctx)
    writer.add_embedding_length(shape.width)
    writer.add_feed_forward_length(shape.feed_forward)
    writer.add_head_count(shape.heads)
