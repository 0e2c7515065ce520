"""Builds or installs the contenders, and talks to them."""

import contextlib
import functools
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from benchmarks.contenders import Request
from llamacffi._loader.locate import BUNDLED
from llamacffi._utils import system
from llamacffi._utils.files import cache_folder
from tools.shell import run

ROOT = Path(__file__).parent.parent
OUTPUT = ROOT / "build" / "bench"
PEERS = ("llama-cpp-python==0.3.38", "xllamacpp==2026.10.11549", "onnxruntime", "tokenizers>=1")
_MODULES = {
    "llamacffi": "ours",
    "llama-cpp-python": "ctypes_peer",
    "xllamacpp": "server_peer",
    "ONNX Runtime": "onnx_peer",
}


@dataclass(frozen=True)
class Entry:
    """One contender, as set up for one race."""

    program: str  # "C loop", or a key of `_MODULES`
    variant: str = ""
    settings: dict[str, Any] = field(default_factory=dict)  # for the process; files as functions
    options: Request = field(default_factory=dict)  # added to each request

    @property
    def label(self) -> str:
        return f"{self.program}, {self.variant}" if self.variant else self.program


class Process:
    def __init__(self, entry: Entry, process: subprocess.Popen[str]) -> None:
        self._entry, self._process = entry, process

    def time(self, request: Request) -> tuple[float, int]:
        """The seconds that `request` took, and how many tokens or vectors it made."""
        seconds, count, *_ = self._ask(request)
        return float(seconds), int(count)

    def share_outside(self, request: Request) -> float:
        """The part of `request`'s time that is not `llama_decode`'s. Only the C loop tells."""
        seconds, _, inside = self._ask(request)
        return 1 - float(inside) / float(seconds)

    def _ask(self, request: Request) -> list[str]:
        request = request | self._entry.options
        line = json.dumps(request)
        if self._entry.program == "C loop":
            prompts = (number for ids in request["prompts"] for number in (len(ids), *ids))
            line = " ".join(map(str, [request["max_tokens"], int(request["greedy"]), *prompts]))
        assert self._process.stdout
        print(line, file=self._process.stdin, flush=True)
        if not (reply := self._process.stdout.readline().split()):
            raise RuntimeError(f"{self._entry.label} has stopped")
        return reply

    def peak_megabytes(self) -> float:
        return peak_megabytes(Path(f"/proc/{self._process.pid}/status").read_text())


def peak_megabytes(status: str) -> float:
    """From a process's status file, which only Linux has."""
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


@contextlib.contextmanager
def started(entry: Entry, model: Path) -> Iterator[Process]:
    settings = {"path": str(model), "threads": system.default_threads()} | entry.settings
    settings = {
        name: str(value()) if callable(value) else value for name, value in settings.items()
    }
    if entry.program == "C loop":
        defaults = {"n_ctx": 2048, "n_prompts": 1, "cache": "split"}
        names = ("path", "threads", *defaults)
        command = [str(_loop()), *(str((defaults | settings)[name]) for name in names)]
    else:
        module = f"benchmarks.contenders.{_MODULES[entry.program]}"
        command = [python_for(entry.program), "-m", module, json.dumps(settings)]
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, text=True, cwd=ROOT, env=environment()
    ) as process:
        try:
            yield Process(entry, process)
        finally:
            for child in psutil.Process(process.pid).children():
                child.kill()
            process.kill()


def python_for(program: str) -> str:
    return sys.executable if program == "llamacffi" else str(_peers() / "bin" / "python")


def environment() -> dict[str, str]:
    return os.environ | {"LLAMA_CPP_LIB_PATH": str(_libraries())}


@functools.cache
def _libraries() -> Path:
    """The bundled libraries, also under the plain names that a linker and the peer look for."""
    (folder := OUTPUT / "lib").mkdir(parents=True, exist_ok=True)
    for file in (BUNDLED / "lib").iterdir():
        for name in {file.name, file.name.rstrip("0123456789.")}:
            (folder / name).unlink(missing_ok=True)
            (folder / name).symlink_to(file)
    return folder


@functools.cache
def _loop() -> Path:
    source, folder = ROOT / "benchmarks" / "loop.c", _libraries()
    flags = (
        "-O2",
        "-w",
        f"-I{BUNDLED / 'include'}",
        f"-L{folder}",
        f"-Wl,-rpath,{folder}",
        "-lllama",
    )
    run("cc", source, "-o", OUTPUT / "loop", *flags)
    return OUTPUT / "loop"


@functools.cache
def _peers() -> Path:
    folder = cache_folder() / "peers"
    if not (folder / "bin" / "pip").exists():
        run(sys.executable, "-m", "venv", folder)
    # llama-cpp-python runs on our library, so it need not compile its own.
    run("env", "CMAKE_ARGS=-DLLAMA_BUILD=OFF", folder / "bin" / "pip", "install", "-q", *PEERS)
    return folder
