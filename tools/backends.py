"""The GPU backend of a build: the one that is asked for, or else the one that this machine suits."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from llamacffi._base import gpus
from tools import conda
from tools.toolchains import NATIVE, Toolchain

# A portable build is not for this machine's GPU either.
_DECIDING = re.compile(r"GGML_(CUDA|HIP|VULKAN|METAL|SYCL|MUSA|OPENCL|CANN|NATIVE)(:\w+)?=")
_VULKAN = re.compile(r"GGML_VULKAN(?::\w+)?=(\w+)")


class Backend(NamedTuple):
    flags: tuple[str, ...]
    reason: str  # for the user


def detect(asked: str, root: Path = Path("/")) -> Backend | None:
    """`asked` is `CMAKE_ARGS`. There is nothing to say if that decides, or if there is no GPU."""
    found = [] if _DECIDING.search(asked) else gpus.present(root)
    if not found:
        return None
    by_toolkit = {gpu.toolkit: gpu.name for gpu in found}
    cuda_folders = ("CUDA_PATH", "CUDA_HOME", root / "usr/local/cuda", root / "opt/cuda")
    if "CUDA" in by_toolkit and (nvcc := _program("nvcc", *cuda_folders)):
        flags = ("-DGGML_CUDA=ON", f"-DCMAKE_CUDA_COMPILER={nvcc}")
        return Backend(flags, f"building with CUDA, for {by_toolkit['CUDA']}")
    if "HIP" in by_toolkit and (config := _program("hipconfig", "ROCM_PATH", root / "opt/rocm")):
        compiler = f"-DCMAKE_HIP_COMPILER={_output(config, '--hipclangpath')}/clang"
        prefix = f"-DCMAKE_PREFIX_PATH={_output(config, '--rocmpath')}"
        return Backend(
            ("-DGGML_HIP=ON", compiler, prefix), f"building with HIP, for {by_toolkit['HIP']}"
        )
    if _program("glslc", "VULKAN_SDK"):
        return Backend(("-DGGML_VULKAN=ON",), f"building with Vulkan, for {found[0].name}")
    advice = gpus.INSTALLING[found[0].toolkit]
    return Backend((), f"building for the CPU. To use {found[0].name}, {advice}, and build again")


def vulkan_flags(asked: str, toolchain: Toolchain) -> list[str]:
    """Where to find conda-forge's Vulkan SDK, for a build that asks for one and has no other."""
    has_own = toolchain is NATIVE and _program("glslc", "VULKAN_SDK")
    value = ["OFF", *_VULKAN.findall(asked)][-1]
    if has_own or "Vulkan_" in asked or value.upper() not in ("ON", "1", "TRUE", "YES"):
        return []
    host = conda.environment("vulkan", "shaderc", "spirv-headers", "libvulkan-headers")
    host = host / "Library" if sys.platform == "win32" else host
    loader = conda.environment(
        f"vulkan-{toolchain.platform}", "libvulkan-loader", platform=toolchain.conda_platform
    )
    libraries = [loader / "lib/libvulkan.so", loader / "Library/lib/vulkan-1.lib"]
    paths = {
        "Vulkan_GLSLC_EXECUTABLE": shutil.which("glslc", path=host / "bin"),
        "Vulkan_INCLUDE_DIR": host / "include",
        "Vulkan_LIBRARY": next(filter(Path.exists, libraries)),
        "SPIRV-Headers_DIR": next(host.rglob("SPIRV-HeadersConfig.cmake")).parent,
    }
    return [f"-D{name}={Path(str(path)).as_posix()}" for name, path in paths.items()]


def _program(name: str, *homes: str | Path) -> str | None:
    """Look in each home's `bin` too. A `str` names an environment variable."""
    folders = [os.environ.get(home) if isinstance(home, str) else home for home in homes]
    search = [os.environ.get("PATH", ""), *(str(Path(f, "bin")) for f in folders if f)]
    return shutil.which(name, path=os.pathsep.join(search))


def _output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()
