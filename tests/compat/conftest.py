"""Other builds of llama.cpp, from conda-forge."""

import os
import shutil

import pytest

from llamacffi._base.files import cache_folder
from tests.support import BUNDLED, run
from tools.staging import lock

KNOWN = "5649 6191 6441 6999 7423 7880 8224 8646 9222"
BUILDS = [int(build) for build in (os.environ.get("COMPAT_BUILDS") or KNOWN).split()]
OLDEST_SAFE = 7880


def installed(build):
    if build == "pin":
        return BUNDLED
    prefix = cache_folder() / "conda" / str(build)
    with lock(prefix):
        if not (prefix / "complete").exists():
            _create(prefix, build)
    return prefix


def _create(prefix, build):
    if not shutil.which("micromamba"):
        pytest.fail("`make compat` needs micromamba on the PATH")
    shutil.rmtree(prefix, ignore_errors=True)
    channel = ("--override-channels", "-c", "conda-forge")
    command = ("micromamba", "create", "-y", "-p", prefix, *channel, f"llama.cpp={build}=cpu*")
    result = run(*command, timeout=800)
    assert result.returncode == 0, result.stderr
    (prefix / "complete").touch()
