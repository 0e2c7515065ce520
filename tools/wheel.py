"""`make wheel`: a wheel that needs no compiler, and picks its CPU code and GPU at run time."""

import os
import sys
import tempfile
import zipfile
from pathlib import Path

from tools import toolchains
from tools.project import Project
from tools.repair import repair
from tools.shell import ToolError, run, say

_PORTABLE = "-DGGML_NATIVE=OFF -DGGML_BACKEND_DL=ON -DGGML_CPU_ALL_VARIANTS=ON -DGGML_VULKAN=ON"


def build_portable(project: Project, platform: str | None, dist: Path) -> None:
    if sys.platform != "linux":
        raise ToolError("portable wheels are built on Linux only; elsewhere use `pip wheel .`")
    toolchain = toolchains.for_platform(platform)
    os.environ["CMAKE_ARGS"] = f"{_PORTABLE} {os.environ.get('CMAKE_ARGS', '')}"
    os.environ[toolchains.VARIABLE] = toolchain.platform
    build = (sys.executable, "-m", "build", project.root)
    with tempfile.TemporaryDirectory() as name:
        run(*build, "--wheel", "--outdir", name)
        wheel = repair(next(Path(name).iterdir()), dist, toolchain)
    if toolchain is toolchains.NATIVE:
        run(*build, "--sdist", "--outdir", dist)
        _try(wheel)
    say(f"wrote {wheel}")


def _try(wheel: Path) -> None:
    with tempfile.TemporaryDirectory() as root, zipfile.ZipFile(wheel) as archive:
        archive.extractall(root)
        python = ("env", "-u", "LLAMACFFI_PREFIX", f"PYTHONPATH={root}", sys.executable, "-BP")
        run(*python, "-m", "llamacffi", "doctor")
