"""Runs other programs, and turns their failures into one-line errors."""

import os
import shutil
import subprocess
import sys
from pathlib import Path


class ToolError(Exception):
    """A failure whose message is all that the user needs."""


def say(message: str) -> None:
    print(f"llamacffi: {message}", file=sys.stderr, flush=True)


def find(program: str, advice: str) -> str:
    """Look beside this Python too, where pip puts cmake and ninja."""
    search = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    if path := shutil.which(program, path=search):
        return path
    raise ToolError(f"{program} was not found: {advice}")


def git(folder: Path, *arguments: str, timeout: float | None = None) -> str:
    # A git hook exports variables that would redirect these commands to the user's repository.
    inherited = {"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"}
    environment = {k: v for k, v in os.environ.items() if k not in inherited}
    command = [find("git", "install it"), "-C", str(folder), "-c", "core.autocrlf=false"]
    try:
        result = subprocess.run(
            [*command, *arguments],
            capture_output=True,
            text=True,
            errors="replace",
            timeout=timeout,
            env=environment | {"GIT_TERMINAL_PROMPT": "0"},
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise ToolError(f"git {arguments[0]} got no answer in {timeout} s") from None
    if result.returncode:
        reason = result.stderr.strip().partition("\n")[0]
        raise ToolError(f"git {arguments[0]} failed: {reason}")
    return result.stdout.rstrip()


def run(*command: str | Path) -> None:
    """Run with the output showing, on stderr."""
    if status := subprocess.run(command, stdout=2, check=False).returncode:
        raise ToolError(f"{Path(command[0]).name} failed with status {status}; see above")
