"""Other builds of llama.cpp, from conda-forge."""

import os

from tests.support import BUNDLED
from tools import conda

KNOWN = "5649 6191 6441 6999 7423 7880 8224 8646 9222"
BUILDS = [int(build) for build in (os.environ.get("COMPAT_BUILDS") or KNOWN).split()]
OLDEST_SAFE = 7880


def installed(build):
    return BUNDLED if build == "pin" else conda.environment(str(build), f"llama.cpp={build}=cpu*")
