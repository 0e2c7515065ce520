"""The GPU backend of a build: the one that is asked for, or else one for this machine."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from llamacffi._utils import gpus
from tools import conda
from tools.shell import run
from tools.toolchains import NATIVE, Toolchain

# A portable build is not for this machine's GPU either.
_DECIDING = re.compile(r"GGML_(CUDA|HIP|VULKAN|METAL|SYCL|MUSA|OPENCL|CANN|NATIVE)(:\w+)?=")
_VULKAN = re.compile(r"GGML_VULKAN(?::\w+)?=(\w+)")
# A later shaderc comes with a glslang that writes what its own optimizer refuses.
_VULKAN_SDK = (
    "shaderc=2026.2",
    "glslang=16.3",
    "spirv-headers",
    "libvulkan-headers",
    "libvulkan-loader",
)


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
    sdk = conda.environment("vulkan-sdk", *_VULKAN_SDK)
    sdk = sdk / "Library" if sys.platform == "win32" else sdk
    loader = sdk / "lib" / ("vulkan-1.lib" if sys.platform == "win32" else "libvulkan.so")
    paths = {
        "Vulkan_GLSLC_EXECUTABLE": shutil.which("glslc", path=sdk / "bin"),
        "Vulkan_INCLUDE_DIR": sdk / "include",
        "Vulkan_LIBRARY": loader if toolchain is NATIVE else _stub_loader(sdk, toolchain),
        "SPIRV-Headers_DIR": next(sdk.rglob("SPIRV-HeadersConfig.cmake")).parent,
    }
    return [f"-D{name}={Path(str(path)).as_posix()}" for name, path in paths.items()]


def _stub_loader(sdk: Path, toolchain: Toolchain) -> Path:
    """A library with the loader's name and functions, for another platform's linker."""
    is_windows = toolchain.platform.startswith("win")
    name = "vulkan-1.dll" if is_windows else "libvulkan.so.1"
    folder = sdk / "stubs" / toolchain.platform
    folder.mkdir(parents=True, exist_ok=True)
    header = (sdk / "include/vulkan/vulkan_core.h").read_text()
    functions = re.findall(r"VKAPI_CALL (vk\w+)\(", header)
    (folder / "stub.c").write_text("".join(f"void {each}(void) {{}}\n" for each in functions))
    library = folder / ("libvulkan-1.dll.a" if is_windows else name)
    naming = f"-Wl,--out-implib,{library}" if is_windows else f"-Wl,-soname,{name}"
    targets = {flag.partition("TARGET=")[2] for flag in toolchain.flags} - {""}
    compiler = [toolchain.variables["CC"], *(f"--target={target}" for target in targets)]
    run(*compiler, "-shared", "-fPIC", naming, folder / "stub.c", "-o", folder / name)
    return library


def _program(name: str, *homes: str | Path) -> str | None:
    """Look in each home's `bin` too. A `str` names an environment variable."""
    folders = [os.environ.get(home) if isinstance(home, str) else home for home in homes]
    search = [os.environ.get("PATH", ""), *(str(Path(f, "bin")) for f in folders if f)]
    return shutil.which(name, path=os.pathsep.join(search))


def _output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()
