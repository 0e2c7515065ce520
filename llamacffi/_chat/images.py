"""Turns the image parts of a message into RGB pixels. Nothing is ever fetched."""

import base64
import binascii
import io
import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from llamacffi._base import limits
from llamacffi._base.errors import LibraryError
from llamacffi._base.files import existing_file

_NO_FETCHING = (
    "llamacffi fetches no URL: pass a data: URL, or a part {'type': 'image', 'image': x} with a "
    "path, bytes, a Pillow image or an array"
)


def pixels(part: Mapping[str, Any]) -> NDArray[np.uint8]:
    """`(height, width, 3)` for an `image` or `image_url` part."""
    source = part.get(part["type"])
    if part["type"] == "image_url":
        source = source.get("url") if isinstance(source, Mapping) else source
        if not (isinstance(source, str) and source.startswith("data:")):
            raise ValueError(_NO_FETCHING)
    if isinstance(source, np.ndarray):
        source = _checked(source)
        if source.shape[2:] == (3,):
            return source
    return _decoded(source)


def _checked(array: NDArray[Any]) -> NDArray[np.uint8]:
    if array.dtype != np.uint8 or array.ndim < 2 or array.shape[2:] not in ((), (1,), (3,), (4,)):
        raise ValueError(
            "an image array must be uint8 and (height, width) or (height, width, 1, 3 or 4), "
            f"not {array.dtype} and {array.shape}"
        )
    limits.check("the image", math.prod(array.shape[:2]), limits.PIXELS, "pixels")
    if not array.size:
        raise ValueError("the image is empty")
    return array[:, :, 0] if array.shape[2:] == (1,) else array


def _decoded(source: object) -> NDArray[np.uint8]:
    try:
        from PIL import Image, ImageOps, UnidentifiedImageError
    except ImportError:
        raise LibraryError("reading this image needs Pillow: run `pip install pillow`") from None

    if isinstance(source, np.ndarray):
        source = Image.fromarray(source)
    given = source if isinstance(source, Image.Image) else _file(source)
    try:
        opened = given if isinstance(given, Image.Image) else Image.open(given)
        limits.check("the image", math.prod(opened.size), limits.PIXELS, "pixels")
        image = ImageOps.exif_transpose(opened)
        if image.mode.startswith(("I", "F")):  # Pillow would clip these to 255
            image = Image.fromarray(_in_8_bits(np.asarray(image), image.mode))
        # Over white, as a viewer shows it: transparent pixels often hide black.
        page = Image.new("RGBA", image.size, "white")
        return _checked(
            np.asarray(Image.alpha_composite(page, image.convert("RGBA")).convert("RGB"))
        )
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        reason = "unknown format" if isinstance(error, UnidentifiedImageError) else error
        raise ValueError(f"cannot read the image: {reason}") from None


def _in_8_bits(levels: NDArray[Any], mode: str) -> NDArray[np.uint8]:
    """`I` and `F` have no fixed range, so white is the usual one that fits, or else the maximum."""
    values = np.nan_to_num(levels.astype(np.float64), posinf=0, neginf=0)
    low, high = values.min(initial=0), values.max(initial=0)
    usual = {"F": (1, 255, 65535), "I": (255, 65535)}.get(mode, (65535,))
    white = next((white for white in usual if high <= white), high)
    return np.asarray(np.rint((values - low) * 255 / (white - low)), np.uint8)


def _file(source: object) -> Path | io.BytesIO:
    if isinstance(source, bytes | bytearray | memoryview):
        return io.BytesIO(source)
    if isinstance(source, str) and source.startswith("data:"):
        try:
            return io.BytesIO(base64.b64decode(source.partition(";base64,")[2]))
        except binascii.Error as error:
            raise ValueError(f"the image's data: URL is not valid base64: {error}") from None
    if isinstance(source, str) and "://" in source:
        raise ValueError(_NO_FETCHING)
    if isinstance(source, str | os.PathLike):
        return existing_file(source)
    raise TypeError(
        f"an image must be a path, bytes, a Pillow image or an array, not {type(source).__name__}"
    )
