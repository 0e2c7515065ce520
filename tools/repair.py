"""Gives a wheel the runtime libraries that it needs: `python -m tools.repair WHEEL FOLDER`."""

import os
import sys
import tempfile
from pathlib import Path

from llamacffi._loader.abi import manifest
from tools import toolchains
from tools.project import Project
from tools.shell import run


def repair(wheel: Path, folder: Path, toolchain: toolchains.Toolchain = toolchains.NATIVE) -> Path:
    os.environ["PATH"] += os.pathsep + str(Path(sys.executable).parent)  # patchelf is there
    python = (sys.executable, "-m")
    with tempfile.TemporaryDirectory() as name:
        repaired = Path(name, "repaired")
        unpacked = Path(name, "unpacked")
        run(*python, *_repairer(toolchain), "--wheel-dir", repaired, wheel)
        (wheel,) = repaired.iterdir()
        run(*python, "wheel", "unpack", "--dest", unpacked, wheel)

        # The repair rewrites the libraries, so the manifest has to be made again.
        (root,) = unpacked.iterdir()
        bundled = Project(root).bundled
        seal = manifest.read(bundled)
        manifest.write(bundled, seal["commit"], seal["headers_digest"], seal["cpu_flags"])
        folder.mkdir(parents=True, exist_ok=True)
        run(*python, "wheel", "pack", "--dest-dir", folder, root)
    return folder / wheel.name


def _repairer(toolchain: toolchains.Toolchain) -> list[str]:
    """Vulkan's loader comes with the driver, so the plug-in loads only where there is one."""
    if toolchain.platform.startswith("macosx"):
        return ["delocate.cmd.delocate_wheel"]
    if toolchain.platform.startswith("linux"):
        return ["auditwheel", "repair", "--plat", "auto", "--exclude", "libvulkan.so.1"]
    paths = os.pathsep.join(map(str, toolchain.runtime))
    own = ["--add-path", paths, "--strip"] if paths else []
    return [
        "delvewheel",
        "repair",
        "--analyze-existing",
        "--ignore-existing",
        "--exclude",
        "vulkan-1.dll",
        *own,
    ]


if __name__ == "__main__":
    repair(Path(sys.argv[1]), Path(sys.argv[2]))
