"""Compiles llama.cpp into a cache, once for each source, set of flags, compiler and CPU."""

import hashlib
import os
import platform
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from llamacffi._base.files import cache_folder
from llamacffi._base.system import usable_cpus
from llamacffi._loader import trial
from tools import source
from tools.shell import find, run, say
from tools.staging import lock, staged

_UNUSED_PARTS = ("APP", "COMMON", "EXAMPLES", "SERVER", "TESTS", "TOOLS")
_FLAGS = (
    "-DCMAKE_BUILD_TYPE=Release",
    "-DBUILD_SHARED_LIBS=ON",
    "-DCMAKE_INSTALL_LIBDIR=lib",
    "-DCMAKE_INSTALL_BINDIR=lib",  # where plug-in backends and Windows DLLs go
    f"-DCMAKE_INSTALL_RPATH={'@loader_path' if sys.platform == 'darwin' else '$ORIGIN'}",
    "-DGGML_RPC=ON",
    "-DGGML_RPC_RDMA=OFF",  # would link libibverbs wherever that happens to be installed
    "-DLLAMA_BUILD_MTMD=ON",
    *(f"-DLLAMA_BUILD_{part}=OFF" for part in _UNUSED_PARTS),
)


def flags() -> list[str]:
    return [*_FLAGS, *shlex.split(os.environ.get("CMAKE_ARGS", ""))]


def tuned_for() -> list[str]:
    """The CPU features that the build may take for granted."""
    return [] if "-DGGML_CPU_ALL_VARIANTS=ON" in flags() else sorted(trial.cpu_flags())


def install_prefix(checkout: Path) -> Path:
    """The installed build of `checkout` as it stands."""
    environment = [os.environ.get(name) for name in ("CFLAGS", "CXXFLAGS", "LDFLAGS")]
    machine = [platform.system(), platform.machine(), tuned_for()]
    key = _hash(source.identity(checkout), flags(), _compilers(), environment, machine)
    prefix = cache_folder() / "builds" / key
    with lock(prefix):
        if not prefix.exists():
            # Kept after a failure, so that the next run resumes. CMake ties it to one checkout.
            work = prefix.with_name(f"{key}.work-{_hash(checkout)}")
            _compile(checkout, work, prefix)
            shutil.rmtree(work)
    return prefix


def _compile(checkout: Path, work: Path, prefix: Path) -> None:
    cmake, ninja = (find(name, f"run `pip install {name}`") for name in ("cmake", "ninja"))
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(usable_cpus())
    say("compiling llama.cpp, which takes a few minutes")
    if not (work / "build.ninja").exists():  # an interrupted configuration cannot be trusted
        shutil.rmtree(work, ignore_errors=True)
    run(cmake, "-S", checkout, "-B", work, "-GNinja", f"-DCMAKE_MAKE_PROGRAM={ninja}", *flags())
    run(cmake, "--build", work, "--parallel", jobs)
    with staged(prefix) as folder:
        run(cmake, "--install", work, "--prefix", folder)


def _compilers() -> list[str]:
    versions = []
    for variable, default, language in (("CC", "cc", "C"), ("CXX", "c++", "C++")):
        name, *options = shlex.split(os.environ.get(variable) or default)
        compiler = find(name, f"install a {language} compiler, or set {variable}")
        result = subprocess.run([compiler, *options, "--version"], capture_output=True, check=False)
        versions.append(f"{options} {result.stdout!r}")
    return versions


def _hash(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
