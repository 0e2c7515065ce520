"""`llamacffi headers`."""

import argparse

from llamacffi import LibraryError
from llamacffi._cli import shared
from llamacffi._loader import locate
from llamacffi._loader.abi import subprocess_probe
from llamacffi._utils.files import to_path


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "headers", headers)
    parser.add_argument("folder", help="a folder with llama.cpp's libraries")


def headers(arguments: argparse.Namespace) -> None:
    """Fetch the headers for a library that came without them.

    They are those of the commit that the library records, and go into the cache, where loading
    finds them. They come from LLAMACFFI_SOURCE, or else from upstream's repository.
    """
    from llamacffi._loader import declarations
    from llamacffi._loader.abi import commits

    installation = locate.inspect(to_path(arguments.folder), "the command line")
    commit = commits.recorded(installation, subprocess_probe.run(installation))
    if not commit:
        raise LibraryError(
            f"{installation.llama} does not record its commit. Set LLAMACFFI_HEADERS to a folder "
            "with the headers that it was built from."
        )
    if commit.is_pin:
        print(declarations.GENERATED)
    else:
        print(commit.fetched_headers() or commits.fetch_headers(commit))
