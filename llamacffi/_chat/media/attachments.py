"""The file that an image or audio part gives. Nothing is ever fetched."""

import base64
import binascii
import io
import os
from pathlib import Path

from llamacffi._utils.files import existing_file


def file(source: object, kind: str, forms: str) -> Path | io.BytesIO:
    """`kind` is the part's type, and `forms` says what it takes."""
    if isinstance(source, bytes | bytearray | memoryview):
        return io.BytesIO(source)
    if isinstance(source, os.PathLike):
        return existing_file(source)
    if not isinstance(source, str):
        raise TypeError(f"an {kind} must be {forms}, not {type(source).__name__}")
    if source.startswith("data:"):
        try:
            return io.BytesIO(base64.b64decode(source.partition(";base64,")[2]))
        except binascii.Error as error:
            raise ValueError(f"the {kind}'s data: URL is not valid base64: {error}") from None
    if "://" in source:
        raise not_fetched(kind, forms)
    raise ValueError(  # a message may come from a client, or from a tool's result
        f"a str names no {kind} file, since anybody may have written it: pass a pathlib.Path, "
        "or a data: URL"
    )


def not_fetched(kind: str, forms: str) -> ValueError:
    return ValueError(
        "llamacffi fetches no URL: pass a data: URL, or a part "
        f"{{'type': '{kind}', '{kind}': x}} with {forms}"
    )
