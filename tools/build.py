"""Compiles llama.cpp into a cache, once for each source, set of flags, compiler and CPU."""

import functools
import hashlib
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from llamacffi._loader.abi import subprocess_probe
from llamacffi._utils.files import cache_folder
from llamacffi._utils.system import usable_cpus
from llamacffi_gen import commands
from tools import backends, source
from tools.shell import ToolError, find, run_logged, say
from tools.staging import lock, staged
from tools.toolchains import INCLUDE, NATIVE, Toolchain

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
_failed: set[str] = set()  # the CMAKE_ARGS with which the detected backend did not build


def flags(toolchain: Toolchain) -> list[str]:
    """`CMAKE_ARGS` comes last, and so decides."""
    asked = os.environ.get("CMAKE_ARGS", "")
    detected = _detected(asked) if toolchain is NATIVE and asked not in _failed else ()
    sdk = backends.vulkan_flags(asked, toolchain)
    return [*_FLAGS, *toolchain.flags, *detected, *sdk, *commands.split(asked)]


@functools.cache
def _detected(asked: str) -> tuple[str, ...]:
    backend = backends.detect(asked)
    if backend:
        say(backend.reason)
    return backend.flags if backend else ()


def tuned_for(toolchain: Toolchain) -> list[str]:
    """The CPU features that the build may take for granted."""
    return (
        []
        if "-DGGML_CPU_ALL_VARIANTS=ON" in flags(toolchain)
        else sorted(subprocess_probe.cpu_flags())
    )


def install_prefix(checkout: Path, toolchain: Toolchain = NATIVE) -> Path:
    """The installed build of `checkout` as it stands."""
    asked = os.environ.get("CMAKE_ARGS", "")
    try:
        return _install_prefix(checkout, toolchain)
    except ToolError as error:
        if toolchain is not NATIVE or asked in _failed or not _detected(asked):
            raise
        say(f"the build for the GPU failed, so this one is for the CPU: {error}")
    _failed.add(asked)
    return _install_prefix(checkout, toolchain)


def _install_prefix(checkout: Path, toolchain: Toolchain) -> Path:
    variables = [toolchain.environment.get(name) for name in ("CFLAGS", "CXXFLAGS", "LDFLAGS")]
    machine = [platform.system(), platform.machine(), tuned_for(toolchain)]
    compilers = [*_compilers(toolchain), *map(Path.read_text, sorted(INCLUDE.glob("*.h")))]
    key = _hash(source.identity(checkout), flags(toolchain), compilers, variables, machine)
    prefix = cache_folder() / "builds" / key
    with lock(prefix):
        if not prefix.exists():
            # Kept after a failure, so that the next run resumes. CMake ties it to one checkout.
            work = prefix.with_name(f"{key}.work-{_hash(checkout)}")
            _compile(checkout, toolchain, work, prefix)
            shutil.rmtree(work)
    return prefix


def _compile(checkout: Path, toolchain: Toolchain, work: Path, prefix: Path) -> None:
    cmake, ninja = (find(name, f"run `pip install {name}`") for name in ("cmake", "ninja"))
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(usable_cpus())
    generator = [] if toolchain.is_msvc else ["-GNinja", f"-DCMAKE_MAKE_PROGRAM={ninja}"]
    say("compiling llama.cpp, which takes a few minutes")
    if not (work / "build.ninja").exists():  # an interrupted configuration cannot be trusted
        shutil.rmtree(work, ignore_errors=True)
    step = functools.partial(run_logged, work / "build.log", toolchain.environment, cmake)
    step("-S", checkout, "-B", work, *generator, *flags(toolchain))
    step("--build", work, "--config", "Release", "--parallel", jobs)
    with staged(prefix) as folder:
        step("--install", work, "--config", "Release", "--prefix", folder)


def _compilers(toolchain: Toolchain) -> list[str]:
    if toolchain.is_msvc:
        return ["MSVC"]
    versions = []
    for language, (variable, _) in commands.COMPILERS.items():
        name, *options = commands.compiler(language, toolchain.environment)
        packages = " and ".join(toolchain.packages)
        advice = f"Debian's {packages}" if packages else f"a {language} compiler, or set {variable}"
        compiler = find(name, f"install {advice}")
        result = subprocess.run([compiler, *options, "--version"], capture_output=True, check=False)
        versions.append(f"{options} {result.stdout!r}")
    return versions


def _hash(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
