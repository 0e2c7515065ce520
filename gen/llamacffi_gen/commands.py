"""Commands that are given in environment variables, such as `CC`."""

import os
import shlex
import sys
from collections.abc import Mapping

COMPILERS = {"C": ("CC", "cc"), "C++": ("CXX", "c++")}  # the variable, and its default


def split(text: str) -> list[str]:
    """As a shell would, but on Windows a backslash belongs to a path."""
    return shlex.split(text.replace("\\", "\\\\") if sys.platform == "win32" else text)


def compiler(language: str, environment: Mapping[str, str] = os.environ) -> list[str]:
    variable, default = COMPILERS[language]
    return split(environment.get(variable) or default)
