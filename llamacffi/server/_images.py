"""A client's images, which come as data alone."""

import base64
import binascii
import io
import math

from PIL import Image

from llamacffi.server._wire import Json

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP")  # some of Pillow's others run outside programs
_PIXELS = 120_000_000  # in one request, since a few kilobytes can unpack to that many


def part(url: str) -> Json:
    return {"type": "image_url", "image_url": url}


def decoded(messages: list[Json]) -> list[Json]:
    """`messages`, with the file's bytes for each `part`."""
    n_pixels = 0

    def open_part(given: Json) -> Json:
        nonlocal n_pixels
        if given["type"] != "image_url":
            return given
        data, size = _open(given["image_url"])
        n_pixels += math.prod(size)
        if n_pixels > _PIXELS:
            raise ValueError(f"the images have more than {_PIXELS:,} pixels")
        return {"type": "image", "image": data}

    return [
        message | {"content": list(map(open_part, message["content"]))}
        if isinstance(message["content"], list)
        else message
        for message in messages
    ]


def _open(url: str) -> tuple[bytes, tuple[int, int]]:
    head, _, data = url.partition(",")
    if not (head.startswith("data:") and head.endswith(";base64")):
        raise ValueError("an image must be a base64 data: URL, since the server fetches nothing")
    try:
        file = base64.b64decode(data)
        return file, Image.open(io.BytesIO(file), formats=_FORMATS).size
    except (binascii.Error, OSError, Image.DecompressionBombError):
        raise ValueError(f"an image must be {', '.join(_FORMATS)}, in base64") from None
