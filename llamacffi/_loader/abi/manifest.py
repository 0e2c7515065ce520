"""Ties the bundled libraries to the headers that they were built from."""

import json
import zlib
from pathlib import Path
from typing import TypedDict

from llamacffi._loader.declarations import Declarations
from llamacffi._loader.locate import Installation
from llamacffi._utils.errors import LibraryError


class Manifest(TypedDict):
    commit: str
    headers_digest: str
    cpu_flags: list[str]  # of the CPU that the code was tuned for; empty in a portable build
    checksums: dict[str, int]


def write(prefix: Path, commit: str, headers_digest: str, cpu_flags: list[str]) -> None:
    checksums = {file.name: _checksum(file) for file in sorted((prefix / "lib").iterdir())}
    manifest = Manifest(
        commit=commit, headers_digest=headers_digest, cpu_flags=cpu_flags, checksums=checksums
    )
    (prefix / "manifest.json").write_text(json.dumps(manifest, indent=1))


def read(prefix: Path) -> Manifest:
    try:
        manifest: Manifest = json.loads((prefix / "manifest.json").read_bytes())
    except (OSError, ValueError) as error:
        raise LibraryError(
            f"the bundled build is damaged ({error}). Run `make build`, or reinstall llamacffi."
        ) from None
    return manifest


def check(
    manifest: Manifest, installation: Installation, declarations: Declarations
) -> dict[str, list[str]]:
    stale = manifest["headers_digest"] != declarations.tables.HEADERS_DIGEST
    return {
        "provenance": ["it was built from other headers than `make regen` last read"] * stale,
        "files": [
            f"{file.name} is not the file that was built"
            for file in installation.load_order
            if manifest["checksums"].get(file.name) != _checksum(file)
        ],
    }


def _checksum(file: Path) -> int:
    """A CRC, because this runs at every start and guards against accidents only."""
    checksum = 0
    with file.open("rb") as stream:
        while block := stream.read(1 << 18):
            checksum = zlib.crc32(block, checksum)
    return checksum
