"""Runs git."""

import os
from pathlib import Path

MIRROR = "mirror"  # an origin that is no repository
# For Windows: headers are compared as bytes, and some of llama.cpp's paths are very long.
_SETTINGS = ("-c", "core.autocrlf=false", "-c", "core.longpaths=true")


class GitError(Exception):
    """Its message is one line."""


def chosen_origin() -> str | None:
    """The llama.cpp repository that the user has named, if any."""
    origin = os.environ.get("LLAMACFFI_SOURCE")
    if origin and origin != MIRROR and (path := Path(origin).expanduser()).exists():
        return path.resolve().as_uri()
    return origin or None


def run(folder: Path, *arguments: str, timeout: float | None = None) -> str:
    return output(folder, *arguments, timeout=timeout).decode(errors="replace").rstrip()


def output(folder: Path, *arguments: str, timeout: float | None = None) -> bytes:
    import subprocess

    # A git hook exports variables that would redirect these commands to the user's repository.
    inherited = {"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"}
    environment = {k: v for k, v in os.environ.items() if k not in inherited}
    try:
        result = subprocess.run(
            ["git", "-C", str(folder), *_SETTINGS, *arguments],
            capture_output=True,
            timeout=timeout,
            env=environment | {"GIT_TERMINAL_PROMPT": "0"},
            check=False,
        )
    except FileNotFoundError:
        raise GitError("git was not found: install it") from None
    except subprocess.TimeoutExpired:
        raise GitError(f"git {arguments[0]} got no answer in {timeout} s") from None
    if result.returncode:
        reason = result.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise GitError(f"git {arguments[0]} failed: {reason}")
    return result.stdout
