"""Loads a build in a child process, to learn without dying whether this CPU can run it."""

import functools
import re
import sys
from pathlib import Path

from llamacffi._loader import cache
from llamacffi._loader.locate import Installation
from llamacffi._utils.errors import LibraryError

# ggml's names for the x86 features that it was compiled with, and Linux's for the same.
_FEATURES = {
    "AVX": "avx",
    "AVX2": "avx2",
    "AVX_VNNI": "avx_vnni",
    "AVX512": "avx512f",
    "AVX512_BF16": "avx512_bf16",
    "AVX512_VBMI": "avx512vbmi",
    "AVX512_VNNI": "avx512_vnni",
    "AMX_INT8": "amx_int8",
    "BMI2": "bmi2",
    "F16C": "f16c",
    "FMA": "fma",
}

# Run without cffi or declarations, so that it starts quickly and cannot itself be out of date.
_TRIAL = """
import ctypes, sys
libraries = {file: ctypes.CDLL(file) for file in sys.argv[2:]}
for library in libraries.values():
    if hasattr(library, "ggml_commit"):
        library.ggml_commit.restype = ctypes.c_char_p
        print("commit:", library.ggml_commit().decode())
describe = libraries[sys.argv[1]].llama_print_system_info
describe.restype = ctypes.c_char_p
print(describe().decode())
"""


@functools.cache
def cpu_flags() -> frozenset[str]:
    """This CPU's features, where the system lists them."""
    try:
        with Path("/proc/cpuinfo").open() as lines:
            line = next((line for line in lines if line.startswith(("flags", "Features"))), "")
    except OSError:
        return frozenset()
    return frozenset(line.partition(":")[2].split())


def run(installation: Installation) -> str | None:
    """The commit that the libraries record, or "" for none, or `None` if they did not load.

    Raises if they crash on loading, or use instructions that this CPU lacks.
    """
    files = installation.load_order
    key = (cache.identity([*files, Path(__file__)]), sorted(cpu_flags()))
    try:
        fault, commit = cache.remember("trials", key, lambda: _trial(installation.llama, files))
    except ChildProcessError:  # not remembered, since installing what it lacks will cure it
        return None
    if fault:
        raise LibraryError(
            f"{installation.llama} is present but cannot run here: {fault}. Build llama.cpp on "
            "this machine, or use a build that picks its CPU code at run time."
        )
    return commit


def _trial(llama: Path, files: list[Path]) -> tuple[str, str]:
    """The fault, and the commit."""
    import signal
    import subprocess

    if getattr(sys, "frozen", False) or not sys.executable:
        return "", ""  # there is no interpreter to start
    command = [sys.executable, "-I", "-S", "-c", _TRIAL, str(llama), *map(str, files)]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if result.returncode == -signal.SIGILL:
        return "it uses an instruction that this CPU lacks", ""
    if result.returncode in (-signal.SIGSEGV, -signal.SIGABRT):
        return f"it crashes on loading ({signal.Signals(-result.returncode).name})", ""
    if result.returncode:  # diagnosed better when this process repeats it
        raise ChildProcessError
    used = [name for name in re.findall(r"(\w+) = 1", result.stdout) if name in _FEATURES]
    missing = [name for name in used if cpu_flags() and _FEATURES[name] not in cpu_flags()]
    fault = f"it uses instructions that this CPU lacks: {', '.join(missing)}" if missing else ""
    commit = re.search(r"^commit: (.*)", result.stdout, re.MULTILINE)
    return fault, commit[1] if commit else ""
