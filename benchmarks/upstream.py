"""Builds llama.cpp's own programs from the pin, with the flags of the bundled library."""

import functools
from pathlib import Path

from benchmarks.programs import ROOT
from llamacffi._utils.system import usable_cpus
from tools import build
from tools.shell import find, run_logged, say
from tools.toolchains import NATIVE

_SOURCE = ROOT / "vendor" / "llama.cpp" / "source"
_PROGRAMS = ("llama-server", "llama-batched-bench")
_FLAGS = (
    *(f"-DLLAMA_BUILD_{part}=ON" for part in ("COMMON", "TOOLS", "SERVER")),
    *(f"-DLLAMA_{part}=OFF" for part in ("OPENSSL", "USE_PREBUILT_UI")),  # these need a network
)


def program(name: str) -> Path:
    return _built() / "bin" / name


@functools.cache
def _built() -> Path:
    library = build.install_prefix(_SOURCE)
    work = library.with_name(f"{library.name}-programs")
    if not all((work / "bin" / name).exists() for name in _PROGRAMS):
        say(f"compiling {' and '.join(_PROGRAMS)}, which takes several minutes")
        cmake, ninja = (find(name, f"run `pip install {name}`") for name in ("cmake", "ninja"))
        step = functools.partial(run_logged, work / "build.log", NATIVE.environment, cmake)
        flags = ["-GNinja", f"-DCMAKE_MAKE_PROGRAM={ninja}", *build.flags(NATIVE), *_FLAGS]
        step("-S", _SOURCE, "-B", work, *flags)
        step("--build", work, "--parallel", str(usable_cpus()), "--target", *_PROGRAMS)
    return work
