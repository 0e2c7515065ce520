"""`llamacffi diff` and `llamacffi check`, which need no library and no compiler."""

import argparse
import contextlib
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from llamacffi._cli import shared
from llamacffi._utils.files import to_path

if TYPE_CHECKING:
    from llamacffi_gen.model import Api

_HEADERS = "an install prefix, a source tree or a folder of headers"


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "diff", diff)
    for name in ("old", "new"):
        parser.add_argument(name, help=_HEADERS)
    _add_shared(parser)

    parser = shared.add_command(commands, "check", check)
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="a Python file, or a folder")
    parser.add_argument("--against", required=True, metavar="HEADERS", help=_HEADERS)
    parser.add_argument(
        "--baseline", metavar="HEADERS", help="those that it was written for; default: the pin"
    )
    _add_shared(parser)


def _add_shared(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(failure=2)
    parser.add_argument(
        "-I",
        dest="include",
        action="append",
        default=[],
        type=Path,
        metavar="FOLDER",
        help="where else to look for headers, within each tree or anywhere; repeatable",
    )
    parser.add_argument(
        "--header", action="append", default=[], metavar="NAME", help="one more to read; repeatable"
    )
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help="print JSON")
    formats.add_argument("--markdown", action="store_true", help="print Markdown")


def diff(arguments: argparse.Namespace) -> int:
    """Report how two versions of llama.cpp's headers differ.

    Exits with 0 if no change is breaking, 1 if one is, and 2 on an error.
    """
    from llamacffi_gen import diff_report
    from llamacffi_gen.diff import compare

    with _plain_errors():
        changes = compare(_api(arguments.old, arguments), _api(arguments.new, arguments))
    _print(diff_report, changes, arguments)
    return int(any(change.breaking for change in changes))


def check(arguments: argparse.Namespace) -> int:
    """Report the lines of your Python code that other headers would break.

    Exits with 0 if no line breaks, 1 if one does, and 2 on an error.
    """
    from llamacffi._generated.retired import SUCCESSORS
    from llamacffi._loader.declarations import pinned_api
    from llamacffi_gen import check as checking

    with _plain_errors():
        files = list(checking.python_files(Path(source) for source in arguments.sources))
        if not files:
            raise ValueError(f"there is no Python file in {', '.join(arguments.sources)}")
        old = _api(arguments.baseline, arguments) if arguments.baseline else pinned_api()
        findings = checking.check(files, old, _api(arguments.against, arguments), SUCCESSORS)
    _print(checking, findings, arguments)
    return int(any(finding.breaks for finding in findings))


def _api(root: str, arguments: argparse.Namespace) -> "Api":
    from llamacffi_gen.headers import Headers
    from llamacffi_gen.parse import parse

    return parse(Headers.find(to_path(root), arguments.include, arguments.header))


def _print(formats: ModuleType, items: object, arguments: argparse.Namespace) -> None:
    if arguments.json:
        print(formats.as_json(items))
    elif arguments.markdown:
        print(formats.as_markdown(items))
    else:
        print(formats.as_text(items))


@contextlib.contextmanager
def _plain_errors() -> Iterator[None]:
    from llamacffi_gen.errors import GeneratorError

    try:
        yield
    except GeneratorError as error:
        raise ValueError(str(error)) from None
