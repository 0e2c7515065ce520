"""Other builds of llama.cpp, from conda-forge."""

import os
import shutil

import pytest

from llamacffi._base.files import cache_folder
from tests.support import BUNDLED, succeed
from tools.staging import lock

KNOWN = "5649 6191 6441 6999 7423 7880 8224 8646 9222"
BUILDS = [int(build) for build in (os.environ.get("COMPAT_BUILDS") or KNOWN).split()]
OLDEST_SAFE = 7880


def installed(build):
    return BUNDLED if build == "pin" else conda_environment(build, f"llama.cpp={build}=cpu*")


def conda_environment(name, *specs, platform=None):
    prefix = cache_folder() / "conda" / str(name)
    with lock(prefix):
        if not (prefix / "complete").exists():
            if not shutil.which("micromamba"):
                pytest.fail("this needs micromamba on the PATH")
            shutil.rmtree(prefix, ignore_errors=True)
            foreign = ["--platform", platform] * bool(platform)
            options = ("-y", "-p", prefix, "--override-channels", "-c", "conda-forge", *foreign)
            env = {"CONDA_OVERRIDE_GLIBC": "2.36"} if platform else {}
            succeed("micromamba", "create", *options, *specs, env=env)
            (prefix / "complete").touch()
    return prefix
