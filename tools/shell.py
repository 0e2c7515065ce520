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


def run(*command: str | Path) -> None:
    """Run with the output showing, on stderr."""
    if status := subprocess.run(command, stdout=2, check=False).returncode:
        raise ToolError(f"{Path(command[0]).name} failed with status {status}; see above")
