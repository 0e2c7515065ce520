"""`llamacffi headers`."""

import argparse

from llamacffi import LibraryError
from llamacffi._base.files import to_path
from llamacffi._cli import common
from llamacffi._loader import locate, trial


def register(commands: common.Commands) -> None:
    parser = common.add_command(commands, "headers", headers)
    parser.add_argument("folder", help="a folder with llama.cpp's libraries")


def headers(arguments: argparse.Namespace) -> None:
    """Fetch the headers for a library that came without them.

    They are those of the commit that the library records, and go into the cache, where loading
    finds them. They come from LLAMACFFI_SOURCE, or else from upstream's repository.
    """
    from llamacffi._loader import commits, declarations

    installation = locate.inspect(to_path(arguments.folder), "the command line")
    commit = commits.recorded(installation, trial.run(installation))
    if not commit:
        raise LibraryError(
            f"{installation.llama} does not record its commit. Set LLAMACFFI_HEADERS to a folder "
            "with the headers that it was built from."
        )
    if commit.is_pin:
        print(declarations.GENERATED)
    else:
        print(commit.fetched_headers() or commits.fetch_headers(commit))
