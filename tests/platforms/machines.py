"""Other platforms on a Debian x86-64 machine: Wine, QEMU, and Mesa's software Vulkan device."""

import os
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path

from tests.compat.conftest import installed
from tests.support import ROOT, run, succeed
from tools import conda, toolchains

_PYTHON = "3.12"
_ARM_ROOT = "/usr/aarch64-linux-gnu"


@dataclass
class Machine:
    command: list  # that starts its Python
    env: dict = field(default_factory=dict)
    folder: Path = ROOT  # with the tests

    def python(self, *arguments):
        # Wine needs all three streams to be pipes.
        return run(*self.command, *arguments, env=self.env, cwd=self.folder, input="", timeout=5400)


def windows(folder):
    _debian("wine", "wine64")
    python = conda.environment("win-64", f"python={_PYTHON}", platform="win-64")
    shutil.rmtree(python / "lib", ignore_errors=True)  # it would hide `Lib`
    (python / "DLLs" / "_wmi.pyd").unlink(missing_ok=True)  # Wine 8 aborts in WMI
    site = _install("win_amd64", ["win_amd64"], folder)
    _forward_process_prng(python)
    env = {
        "WINEPREFIX": folder / "wine",
        "WINEDEBUG": "-all",
        # No dialogs, and the real C runtime, which numpy needs.
        "WINEDLLOVERRIDES": "mscoree=;mshtml=;winedbg.exe=d;ucrtbase=n,b",
        "HF_HUB_DISABLE_SYMLINKS": 1,  # Wine 8 reports a link as made, and makes none
        "PYTHONPATH": site,
    }
    succeed("wine", "winecfg", "-v", "win10", env=env, input="")
    return Machine(["wine", python / "python.exe"], env, _without_the_package(folder))


def arm(folder):
    _debian("qemu-user-static", "libc6-arm64-cross")
    specs = (f"python={_PYTHON}", "libstdcxx")
    python = conda.environment("linux-aarch64", *specs, platform="linux-aarch64")
    tags = ["manylinux2014_aarch64", *(f"manylinux_2_{n}_aarch64" for n in range(17, 37))]
    site = _install("linux_aarch64", tags, folder)
    # It passes itself off as the interpreter, so that child processes are emulated too.
    launcher = folder / "python"
    launcher.write_text(
        f"#!/bin/sh\nexec qemu-aarch64-static -L {_ARM_ROOT} -cpu neoverse-n1 -0 {launcher} "
        f'-E LD_LIBRARY_PATH={python}/lib {python}/bin/python{_PYTHON} "$@"\n'
    )
    launcher.chmod(0o755)
    env = {"PYTHONHOME": python, "PYTHONPATH": site, "CC": "aarch64-linux-gnu-gcc"}
    return Machine([launcher], env, _without_the_package(folder))


def vulkan(folder):
    """conda-forge's build for the CPU has the Vulkan backend too."""
    # Debian 12's Mesa 22 is many times slower, and corrupts the heap in some batches.
    mesa = conda.environment("lavapipe", "mesa-lavapipe=26")
    (driver,) = mesa.glob("share/vulkan/icd.d/*.json")
    env = {"VK_DRIVER_FILES": driver, "GGML_VK_VISIBLE_DEVICES": 0, "XDG_RUNTIME_DIR": folder}
    # Its imitation of matrix cores gives NaN for long prompts.
    env |= {"GGML_VK_DISABLE_COOPMAT": 1, "GGML_VK_DISABLE_COOPMAT2": 1}
    return Machine([sys.executable], env | {"LLAMACFFI_PREFIX": installed(9222)})


def _debian(*packages):
    if run("dpkg", "--status", *packages).returncode:
        apt = [*["sudo"] * bool(os.getuid()), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
        succeed(*apt, "update")
        succeed(*apt, "install", "--yes", "--no-install-recommends", *packages)


def _install(platform, tags, folder):
    _debian("clang", *toolchains.CROSS[platform].packages)
    dist, site = folder / "dist", folder / "site"
    succeed(
        sys.executable, "-m", "tools", "wheel", "--platform", platform, "--into", dist, cwd=ROOT
    )
    foreign = ["--python-version", _PYTHON, *(f"--platform={tag}" for tag in tags)]
    pip = (sys.executable, "-m", "pip", "install", "--no-compile", "--only-binary=:all:")
    wanted = ("--group", "tests", "pillow", "colorama")  # pip reads markers as this machine's
    succeed(*pip, "--target", site, *foreign, *dist.iterdir(), *wanted, cwd=ROOT)
    return site


def _forward_process_prng(python):
    """Rust's libraries import it from a DLL that Wine 8 lacks."""
    (exports := python / "prng.def").write_text("EXPORTS\nProcessPrng=advapi32.SystemFunction036\n")
    compiler = toolchains.CROSS["win_amd64"].variables["CC"]
    succeed(compiler, "-shared", exports, "-o", python / "bcryptprimitives.dll")


def _without_the_package(folder):
    """A copy of the tests, which can import only the installed wheel."""
    (copy := folder / "checkout").mkdir()
    shutil.copy(ROOT / "pyproject.toml", copy)
    for name in ("tests", "tools", "docs"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    (copy / "vendor").symlink_to(ROOT / "vendor")
    return copy
