"""`llamacffi diff`."""

import argparse

from llamacffi._base.files import to_path
from llamacffi._cli import common


def register(commands: common.Commands) -> None:
    parser = common.add_command(commands, "diff", diff)
    parser.set_defaults(failure=2)
    for name in ("old", "new"):
        parser.add_argument(name, help="an install prefix, a source tree or a folder of headers")
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help="print JSON")
    formats.add_argument("--markdown", action="store_true", help="print Markdown")


def diff(arguments: argparse.Namespace) -> int:
    """Report how two versions of llama.cpp's headers differ.

    Exits with 0 if no change is breaking, 1 if one is, and 2 on an error.
    """
    from llamacffi_gen import diff_report
    from llamacffi_gen.diff import compare
    from llamacffi_gen.errors import GeneratorError
    from llamacffi_gen.headers import Headers
    from llamacffi_gen.parse import parse

    try:
        changes = compare(
            *(parse(Headers.find(to_path(p))) for p in (arguments.old, arguments.new))
        )
    except GeneratorError as error:
        raise ValueError(str(error)) from None
    if arguments.json:
        print(diff_report.as_json(changes))
    elif arguments.markdown:
        print(diff_report.as_markdown(changes))
    else:
        print(diff_report.as_text(changes))
    return int(any(change.breaking for change in changes))
