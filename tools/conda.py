"""Environments from conda-forge, kept in the cache."""

import os
import shutil
from pathlib import Path

from llamacffi._utils.files import cache_folder
from tools.shell import find, run_logged
from tools.staging import lock


def environment(name: str, *specs: str, platform: str | None = None) -> Path:
    """`platform` is conda's name for another one, such as `win-64`."""
    prefix = cache_folder() / "conda" / name
    with lock(prefix):
        if not (prefix / "complete").exists():
            micromamba = find("micromamba", f"install it, to get {', '.join(specs)}")
            shutil.rmtree(prefix, ignore_errors=True)
            options = ["-y", "--override-channels", "-c", "conda-forge"]
            variables = dict(os.environ)
            if platform:
                options += ["--platform", platform]
                variables["CONDA_OVERRIDE_GLIBC"] = "2.36"
            log = prefix.with_name(f"{name}.log")
            run_logged(log, variables, micromamba, "create", "-p", prefix, *options, *specs)
            (prefix / "complete").touch()
    return prefix
