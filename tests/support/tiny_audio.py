"""Audio projectors in Ultravox's layout: a Whisper encoder, and a random head for a tiny model."""

import io
import wave

import numpy as np

from tests.support.tiny import WIDTH, finish, gguf

RATE, STACK, MELS = 16000, 4, 80


def head(width, stack=STACK):
    random = np.random.default_rng(1)
    shapes = {"linear_1": (64, stack * width), "linear_2": (WIDTH, 32)}
    tensors = {name: random.normal(0, shape[1] ** -0.5, shape) for name, shape in shapes.items()}
    return tensors | {"ln_pre": np.ones(stack * width), "ln_mid": np.ones(32)}


def random_encoder(width=16):
    """With transformers' names."""
    random = np.random.default_rng(0)
    layers = {"conv1": (width, MELS, 3), "conv2": (width, width, 3), "layer_norm": (width,)}
    layers |= {f"layers.0.{name}_layer_norm": (width,) for name in ("self_attn", "final")}
    names = ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj", "self_attn.out_proj")
    layers |= {f"layers.0.{name}": (width, width) for name in (*names, "fc1", "fc2")}
    shapes = {f"{name}.weight": shape for name, shape in layers.items()}
    shapes |= {f"{name}.bias": shape[:1] for name, shape in layers.items() if "k_proj" not in name}
    shapes["embed_positions.weight"] = (1500, width)
    return {name: random.normal(0, 0.3, shape) for name, shape in shapes.items()}


def write_projector(path, encoder=None, n_heads=1, kind="ultravox", stack=STACK):
    encoder = encoder or random_encoder()
    n_layers = sum(name.endswith("fc1.weight") for name in encoder)
    n_hidden, width = encoder["layers.0.fc1.weight"].shape
    writer = gguf.GGUFWriter(path, "clip")
    writer.add_clip_has_audio_encoder(True)
    writer.add_clip_projector_type(kind)
    sizes = {"embedding_length": width, "feed_forward_length": n_hidden, "block_count": n_layers}
    sizes |= {"attention.head_count": n_heads, "projection_dim": WIDTH, "num_mel_bins": MELS}
    for key, value in (sizes | {"projector.stack_factor": stack}).items():
        writer.add_uint32(f"clip.audio.{key}", value)
    writer.add_audio_attention_layernorm_eps(1e-5)

    tensors = {f"audio_tower.{name}": values for name, values in encoder.items()}
    tensors |= {
        f"audio.multi_modal_projector.{n}.weight": v for n, v in head(width, stack or 1).items()
    }
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.MMPROJ, 8)
    for name, values in tensors.items():
        kind = np.float16 if values.ndim == 3 else np.float32
        values = values[:, None] if "conv" in name and values.ndim == 1 else values
        writer.add_tensor(names.get_name(name, (".weight", ".bias")), values.astype(kind))
    return finish(writer, path)


def chirp(seconds, rate=RATE, pitch=300):
    times = np.arange(int(seconds * rate)) / rate
    return 0.5 * np.sin(2 * np.pi * pitch * times * (1 + times % 1)) * np.sin(3 * times)


def wav(samples, rate=RATE, n_channels=1):
    with wave.open(file := io.BytesIO(), "wb") as writer:
        writer.setparams((n_channels, 2, rate, 0, "NONE", ""))
        writer.writeframes(np.rint(samples * 32768).astype(np.int16).repeat(n_channels).tobytes())
    return file.getvalue()
