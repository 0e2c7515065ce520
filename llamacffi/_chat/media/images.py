"""Turns the image parts of a message into RGB pixels. Nothing is ever fetched."""

import contextlib
import functools
import io
import math
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from llamacffi._chat.media import attachments
from llamacffi._utils import limits
from llamacffi._utils.errors import LibraryError

PART_TYPES = ("image", "image_url")
_FORMS = "a Path, bytes, a Pillow image or an array"


def loader(part: Mapping[str, Any]) -> Callable[[], NDArray[np.uint8]]:
    """What gives the `(height, width, 3)` of an `image` or `image_url` part, as it is now.

    An encoded image stays so, since its pixels can be a hundred times as large.
    """
    source = part.get(part["type"])
    if part["type"] == "image_url":
        source = source.get("url") if isinstance(source, Mapping) else source
        if not (isinstance(source, str) and source.startswith("data:")):
            raise attachments.not_fetched("image", _FORMS)
    if isinstance(source, np.ndarray):
        pixels = _checked(source)
        if pixels.shape[2:] == (3,):
            pixels = pixels.copy()
        else:
            pixels = _decoded(_pillow().fromarray(pixels))
        return lambda: pixels
    if isinstance(source, _pillow().Image):
        pixels = _decoded(source)
        return lambda: pixels
    file = attachments.file(source, "image", _FORMS)
    with _explained(), _pillow().open(file) as opened:  # which reads only the header
        limits.check("the image", math.prod(opened.size), limits.PIXELS, "pixels")
        data = file.read_bytes() if isinstance(file, Path) else file.getvalue()
    return functools.partial(_from_bytes, data)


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


def _pillow() -> Any:
    try:
        from PIL import Image
    except ImportError:
        raise LibraryError("reading this image needs Pillow: run `pip install pillow`") from None
    return Image


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    pillow = _pillow()
    try:
        yield
    except (OSError, SyntaxError, pillow.DecompressionBombError) as error:
        reason = "unknown format" if isinstance(error, pillow.UnidentifiedImageError) else error
        raise ValueError(f"cannot read the image: {reason}") from None


def _from_bytes(data: bytes) -> NDArray[np.uint8]:
    with _explained(), _pillow().open(io.BytesIO(data)) as opened:
        return _decoded(opened)


def _decoded(opened: Any) -> NDArray[np.uint8]:
    from PIL import Image, ImageOps

    limits.check("the image", math.prod(opened.size), limits.PIXELS, "pixels")
    with _explained():
        image = ImageOps.exif_transpose(opened)
        if image.mode.startswith(("I", "F")):  # Pillow would clip these to 255
            image = Image.fromarray(_in_8_bits(np.asarray(image), image.mode))
        if image.has_transparency_data:  # over white, as a viewer shows it: it often hides black
            page = Image.new("RGBA", image.size, "white")
            image = Image.alpha_composite(page, image.convert("RGBA"))
        return _checked(np.asarray(image if image.mode == "RGB" else image.convert("RGB")))


def _in_8_bits(levels: NDArray[Any], mode: str) -> NDArray[np.uint8]:
    """`I` and `F` have no fixed range, so white is the usual one that fits, or else the maximum."""
    values = np.nan_to_num(levels.astype(np.float64), posinf=0, neginf=0)
    low = values.min(initial=0)
    high = values.max(initial=0)
    usual = {"F": (1, 255, 65535), "I": (255, 65535)}.get(mode, (65535,))
    white = next((white for white in usual if high <= white), high)
    return np.asarray(np.rint((values - low) * 255 / (white - low)), np.uint8)
