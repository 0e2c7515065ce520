"""Turns the audio parts of a message into encoded files. Nothing is ever fetched."""

import base64
import binascii
import io
import wave
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from llamacffi._chat.media import attachments
from llamacffi._utils import checks, limits

PART_TYPES = ("audio", "input_audio", "audio_url")


def encoded(part: Mapping[str, Any], usual_rate: int) -> bytes:
    """The part's file, as it is now. Samples with no `sample_rate` have `usual_rate`."""
    source = part.get(part["type"])
    if part["type"] == "input_audio":
        return _from_base64(source.get("data") if isinstance(source, Mapping) else source)
    if part["type"] == "audio_url" and isinstance(source, Mapping):
        source = source.get("url")
    if isinstance(source, np.ndarray):
        rate = checks.integer("sample_rate", part.get("sample_rate", usual_rate), 1000, 384_000)
        return _as_wav(source, rate)
    file = attachments.file(source, "audio", "a Path, bytes or an array of samples")
    if isinstance(file, Path):
        limits.check("the audio file", file.stat().st_size, limits.AUDIO_FILE, "bytes")
        return file.read_bytes()
    return file.getvalue()


def _from_base64(data: object) -> bytes:
    try:
        return base64.b64decode(checks.text("the data of input_audio", data).rpartition(",")[2])
    except binascii.Error as error:
        raise ValueError(f"the data of input_audio is not valid base64: {error}") from None


def _as_wav(samples: NDArray[Any], rate: int) -> bytes:
    """As a file, they are resampled just as any other is."""
    if samples.dtype.kind not in "fi" or samples.dtype == np.int64 or samples.ndim not in (1, 2):
        raise ValueError(
            "audio samples must be floats, int16 or int32, with one or two dimensions, "
            f"not {samples.dtype} and {samples.shape}"
        )
    limits.check("the audio", max(samples.shape) // rate, limits.AUDIO, "seconds")
    if not samples.size:
        raise ValueError("the audio is empty")
    values = samples.astype(np.float64)
    if samples.dtype.kind == "i":
        values /= -np.iinfo(samples.dtype).min
    if values.ndim == 2:  # libraries differ on which dimension has the channels
        values = values.mean(axis=int(np.argmin(values.shape)))
    if not np.abs(values).max() <= 2:  # resampling overshoots a little
        raise ValueError("audio samples that are floats must be from -1 to 1")
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 4, rate, 0, "NONE", ""))
        writer.writeframes((values.clip(-1, 1) * (2**31 - 1)).astype(np.int32).tobytes())
    return file.getvalue()
