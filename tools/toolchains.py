"""What compiles llama.cpp: this machine's compilers, or Debian's for another platform."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from packaging import tags

from tools.shell import ToolError

VARIABLE = "LLAMACFFI_PLATFORM"  # takes `make wheel`'s choice to the build hook
INCLUDE = Path(__file__).with_name("include")  # corrections to the compiler's own headers


@dataclass(frozen=True)
class Toolchain:
    platform: str  # as in a wheel's name
    packages: tuple[str, ...] = ()  # Debian's
    variables: Mapping[str, str] = field(default_factory=dict)
    flags: tuple[str, ...] = ()
    runtime: tuple[Path, ...] = ()  # folders with libraries that the platform lacks
    licences: tuple[Path, ...] = ()  # of those

    @property
    def environment(self) -> dict[str, str]:
        folders = filter(None, [str(INCLUDE), os.environ.get("CPLUS_INCLUDE_PATH")])
        return {**os.environ, **self.variables, "CPLUS_INCLUDE_PATH": os.pathsep.join(folders)}

    @property
    def is_msvc(self) -> bool:
        """CMake finds it by itself, and it takes none of `cc`'s flags."""
        return sys.platform == "win32" and not self.environment.get("CC")


# Not sysconfig's platform, which on a Mac is that of the machine that built Python. Only auditwheel
# can vouch for a manylinux or musllinux tag.
NATIVE = Toolchain(next(t for t in tags.platform_tags() if not t.startswith(("many", "musl"))))

_UNALIGNED = "-Wa,-muse-unaligned-vector-move"  # GCC does not align Windows' stack for AVX
_NO_AMX = "-U__AMX_INT8__"  # GCC's intrinsics for it take `long` to have 64 bits
_THROTTLING = (  # MinGW's headers have only the same struct for a process
    "-DTHREAD_POWER_THROTTLING_STATE=PROCESS_POWER_THROTTLING_STATE",
    "-DTHREAD_POWER_THROTTLING_CURRENT_VERSION=PROCESS_POWER_THROTTLING_CURRENT_VERSION",
    "-DTHREAD_POWER_THROTTLING_EXECUTION_SPEED=PROCESS_POWER_THROTTLING_EXECUTION_SPEED",
)
_WINDOWS = Toolchain(
    "win_amd64",
    ("g++-mingw-w64-x86-64-posix",),
    {
        "CC": "x86_64-w64-mingw32-gcc-posix",
        "CXX": "x86_64-w64-mingw32-g++-posix",
        "CFLAGS": " ".join([_UNALIGNED, *_THROTTLING]),
        "CXXFLAGS": f"{_UNALIGNED} {_NO_AMX}",
        "LDFLAGS": "-s",
    },
    ("-DCMAKE_SYSTEM_NAME=Windows", "-DCMAKE_SYSTEM_PROCESSOR=AMD64", "-DGGML_OPENMP=OFF"),
    (*Path("/usr/lib/gcc/x86_64-w64-mingw32").glob("*-posix"), Path("/usr/x86_64-w64-mingw32/lib")),
    tuple(
        Path("/usr/share/doc", p, "copyright") for p in ("gcc-mingw-w64-base", "mingw-w64-common")
    ),
)
# clang, because GCC before 14 cannot compile ggml's variants for SME.
_ARM = Toolchain(
    "linux_aarch64",
    ("clang", "g++-aarch64-linux-gnu"),
    {"CC": "clang", "CXX": "clang++", "LDFLAGS": "-s"},
    (
        *("-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64", "-DGGML_OPENMP=OFF"),
        *(f"-DCMAKE_{language}_COMPILER_TARGET=aarch64-linux-gnu" for language in ("C", "CXX")),
    ),
)
CROSS = {toolchain.platform: toolchain for toolchain in (_WINDOWS, _ARM)}


def for_platform(name: str | None) -> Toolchain:
    """`None` is this machine's. The manylinux version follows from the compiler."""
    if not name or (name := name.removeprefix("many")) == NATIVE.platform:
        return NATIVE
    if name not in CROSS:
        known = ", ".join(dict.fromkeys([NATIVE.platform, *CROSS]))
        raise ToolError(f"there is no platform {name!r}: choose from {known}")
    return CROSS[name]
