"""The GPUs that this machine has a driver for, whatever llama.cpp was built with."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

Toolkit: TypeAlias = Literal["CUDA", "HIP", "Vulkan"]

INSTALLING: dict[Toolkit, str] = {
    "CUDA": "install NVIDIA's CUDA toolkit",
    "HIP": "install ROCm",
    "Vulkan": "install the Vulkan SDK",
}
_PCI_VENDORS = {"0x1002": "an AMD GPU", "0x8086": "an Intel GPU", "0x10de": "an NVIDIA GPU"}


class Gpu(NamedTuple):
    name: str
    toolkit: Toolkit  # that suits it best


def present(root: Path = Path("/")) -> list[Gpu]:
    """Apple's are left out, since every build for a Mac has Metal."""
    found = [Gpu(name, "CUDA") for name in _nvidia_names()]
    for node in sorted(root.glob("dev/dri/renderD*")):  # a container has only those it may use
        file = root / "sys/class/drm" / node.name / "device/vendor"
        name = _PCI_VENDORS.get(file.read_text().strip()) if file.exists() else None
        if name == "an AMD GPU" and (root / "dev/kfd").exists():
            found.append(Gpu(name, "HIP"))
        elif name:
            found.append(Gpu(name, "Vulkan"))
    if sys.platform == "win32" and Path(os.environ["SYSTEMROOT"], "System32/vulkan-1.dll").exists():
        found.append(Gpu("a GPU with a Vulkan driver", "Vulkan"))
    return found


def _nvidia_names() -> list[str]:
    program = shutil.which("nvidia-smi")
    if not program:
        return []
    command = [program, "--query-gpu=name", "--format=csv,noheader"]
    try:
        result = subprocess.run(command, capture_output=True, text=True, timeout=20, check=True)
    except (OSError, subprocess.SubprocessError):  # the driver is not running
        return []
    return result.stdout.splitlines()
