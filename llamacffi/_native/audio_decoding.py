"""Decodes audio files with mtmd's helper, and refuses the encoders that mtmd aborts on."""

import math
import re
from typing import Any

import numpy as np

from llamacffi import _interop as interop
from llamacffi import raw
from llamacffi._gguf.reader import Header
from llamacffi._loader import log
from llamacffi._utils import limits
from llamacffi._utils.errors import ModelError

# The helper would hand any other file to ffmpeg.
_KNOWN = re.compile(rb"RIFF....WAVE|(?=.{12})(?:ID3|\xff[\xe0-\xff]|fLaC)", re.DOTALL)
_SHORTEST = 0.25  # seconds; encoders abort on a clip of a few samples
_STREAMING = {"voxtral_rt", "moshi"}
_STACKING = {"ultravox", "voxtral", "meralion"}
_MEL_FRAMES = 3000  # in each chunk for a Whisper encoder, which halves them


def check_usable(header: Header) -> None:
    kinds = {header.get("projector_type"), header.get("audio.projector_type")}
    path = header.files[0]
    if kinds & _STREAMING:
        raise ModelError(f"the projector {path} takes only a live stream, which `raw` offers")
    width = header.get("audio.embedding_length")
    stack = header.get("audio.projector.stack_factor")
    if kinds & _STACKING and width and stack:
        # mtmd counts the rows in two ways, one of which pads with a mask as if by a power of two.
        stride = width * stack
        n_made = ((_MEL_FRAMES // 2 * width + stride - 1) & ~(stride - 1)) // stride
        if stack > 1 and n_made != math.ceil(_MEL_FRAMES / stack) // 2:
            raise ModelError(
                f"llama.cpp cannot run the projector {path}, which stacks {stack} frames of {width}"
            )


def samples(projector: Any, file: bytes) -> interop.Floats:
    """One channel at the projector's rate. The `mtmd_context` must be in use."""
    ffi = raw.ffi
    lib = raw.lib
    if not _KNOWN.match(file):
        raise ValueError("cannot read the audio: it must be WAV, MP3 or FLAC")
    data = ffi.from_buffer("unsigned char[]", file)
    options = lib.mtmd_helper_init_opt_default()
    facts = ffi.new("struct mtmd_helper_media_meta *")
    with log.muted():
        if lib.mtmd_helper_get_media_meta(data, len(file), options, facts) or facts.duration <= 0:
            raise ValueError("cannot read the audio: it is damaged, empty or of unknown length")
        # The helper allocates whatever the header says.
        limits.check("the audio", int(facts.duration), limits.AUDIO, "seconds")
        found = lib.mtmd_helper_bitmap_init_from_buf(projector, data, len(file), False, options)
    if not found.bitmap:
        raise ValueError("cannot read the audio: it is damaged")
    bitmap = ffi.gc(found.bitmap, lib.mtmd_bitmap_free)
    size = lib.mtmd_bitmap_get_n_bytes(bitmap)
    values = np.frombuffer(ffi.buffer(lib.mtmd_bitmap_get_data(bitmap), size), np.float32)
    if not np.isfinite(values).all():
        raise ValueError("cannot read the audio: it has samples that are not finite")
    shortest = int(_SHORTEST * lib.mtmd_get_audio_sample_rate(projector))
    return np.pad(values, (0, max(shortest - len(values), 0)))  # a copy
