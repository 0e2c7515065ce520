"""The pinned library as a later one may be: with names taken away or changed."""

import re
import shutil

from tests.support import BUNDLED

PLAIN_BATCHES = ("llama_decode", "llama_encode", "llama_batch_get_one")


def without(prefix, *functions):
    """Install the bundled build in `prefix`, with `functions` neither declared nor exported."""
    for part in ("lib", "include"):
        shutil.copytree(BUNDLED / part, prefix / part)
    header, (library,) = prefix / "include" / "llama.h", (prefix / "lib").glob("libllama.*")
    text, image = header.read_text(), library.read_bytes()
    for name in functions:
        text, count = re.subn(
            rf"DEPRECATED\(LLAMA_API [\w ]+ {name}\(.*?\"\);", "", text, flags=re.S
        )
        assert count == 1
        image = image.replace(f"{name}\0".encode(), f"{name.upper()}\0".encode())
    header.write_text(text)
    library.write_bytes(image)
    return prefix
