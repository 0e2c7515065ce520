"""Runs other programs, and turns their failures into one-line errors."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

_STEP = re.compile(rb"\[(\d+)/(\d+)] ")  # as ninja counts them
_LAST_LINES = 30


class ToolError(Exception):
    """A failure whose message is all that the user needs."""


def say(message: str) -> None:
    print(f"llamacffi: {message}", file=sys.stderr, flush=True)


def find(program: str, advice: str) -> str:
    """Look beside this Python too, where pip puts cmake and ninja."""
    search = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    path = shutil.which(program, path=search)
    if path:
        return path
    raise ToolError(f"{program} was not found: {advice}")


def run(*command: str | Path) -> None:
    """Run with the output showing, on stderr."""
    status = subprocess.run(command, stdout=2, check=False).returncode
    if status:
        raise ToolError(f"{Path(command[0]).name} failed with status {status}; see above")


def run_logged(log: Path, environment: Mapping[str, str], *command: str | Path) -> None:
    """Run with only the progress showing. A failure shows the end of `log`, which has it all."""
    log.parent.mkdir(parents=True, exist_ok=True)
    tenths = 0
    with (
        log.open("ab", buffering=0) as file,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=environment
        ) as process,
    ):
        for line in process.stdout or ():
            file.write(line)
            step = _STEP.match(line)
            if step and (now := 10 * int(step[1]) // int(step[2])) > tenths:
                tenths = now
                say(f"{10 * tenths}% compiled")
    if process.returncode:
        last = log.read_text(errors="replace").splitlines()[-_LAST_LINES:]
        print(*last, sep="\n", file=sys.stderr)
        raise ToolError(f"{Path(command[0]).name} failed; all of its output is in {log}")
