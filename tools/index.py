"""Downloads a source distribution from the package index, without running any of it."""

import hashlib
import os
import subprocess
import sys
import tarfile
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from tools.shell import ToolError


def download(requirement: str, sha256: str, target: Path) -> None:
    import httpx2 as httpx
    import unearth

    finder = unearth.PackageFinder(index_urls=_configured_index(), no_binary=[":all:"])
    try:
        best = finder.find_best_match(requirement).best
        if best is None:
            raise ToolError(f"the package index has no source distribution of {requirement}")
        with finder.session.get_stream(best.link.normalized) as response, target.open("wb") as file:
            response.raise_for_status()
            file.writelines(response.iter_bytes())
    except httpx.HTTPError as error:
        raise ToolError(f"cannot download {requirement}: {error}") from None
    with target.open("rb") as stream:
        found = hashlib.file_digest(stream, "sha256").hexdigest()
        if found != sha256:
            raise ToolError(f"{requirement} has SHA-256 {found}, not {sha256}")


def extract(archive: Path, folder: str, wanted: Callable[[str], bool], target: Path) -> None:
    """Copy the wanted plain files out of `folder`, which lies under the archive's top folder."""
    with tarfile.open(archive) as tar:
        for member in tar:
            path = PurePosixPath(member.name.partition("/")[2])
            if not (member.isfile() and path.is_relative_to(folder)) or ".." in path.parts:
                continue
            name = path.relative_to(folder)
            if wanted(str(name)) and (stream := tar.extractfile(member)):
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                (target / name).write_bytes(stream.read())


def _configured_index() -> list[str]:
    url = os.environ.get("PIP_INDEX_URL")
    if url:
        return [url]
    command = [sys.executable, "-m", "pip", "config", "get", "global.index-url"]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.split()
