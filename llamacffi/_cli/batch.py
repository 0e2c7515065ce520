"""What `run` and `embed` share: their inputs' flags, and the progress and failures of many."""

import argparse
import codecs
import contextlib
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from llamacffi._cli import inputs, output
from llamacffi._cli.inputs import Record

T = TypeVar("T")


def add_inputs(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("many inputs")
    group.add_argument("-i", "--input", metavar="FILE", help="one a line or row; - is stdin")
    group.add_argument(
        "--format",
        choices=("lines", "jsonl", "csv", "tsv"),
        help="default: what the file's name or first line says",
    )
    group.add_argument("--column", metavar="NAME", help="default: text or prompt")
    group.add_argument("--encoding", type=_encoding, help="default: UTF-8, UTF-16 or UTF-32")
    group.add_argument("--keep-going", action="store_true", help="report a bad input and go on")


def records(texts: list[str], arguments: argparse.Namespace) -> Iterator[Record]:
    options = (arguments.input, arguments.format, arguments.column, arguments.encoding)
    return inputs.records(texts, *options)


def attempt(function: Callable[[], T]) -> T | Exception:
    """Work is started ahead of the output, where its failure must keep its place."""
    try:
        return function()
    except inputs.FAULTS as error:
        return error


def write_all(
    outcomes: Iterable[tuple[Record, T | Exception]],
    write: Callable[[Record, T], None],
    arguments: argparse.Namespace,
) -> int:
    """Give the exit status. A bad input still gets a line, so that lines and inputs match."""
    n_all = n_failed = 0
    with _counter() as count:
        for record, outcome in outcomes:
            n_all += 1
            if not isinstance(outcome, Exception):
                write(record, outcome)
            elif not arguments.keep_going:
                raise record.blame(outcome)
            else:
                n_failed += 1
                output.note(message := output.one_line(record.blame(outcome)))
                if arguments.json:
                    output.write_json(record.label | {"error": message})
                else:
                    output.write("")
            count()
    if n_failed:
        output.note(f"{n_failed} of {n_all} inputs failed")
    return min(n_failed, 1)


@contextlib.contextmanager
def _counter() -> Iterator[Callable[[], object]]:
    if sys.stdout.isatty() or not sys.stderr.isatty():  # results on a terminal are the progress
        yield lambda: None
        return
    from tqdm import tqdm

    with tqdm(unit=" inputs", delay=0.5) as bar:
        yield bar.update


def _encoding(name: str) -> str:
    try:
        "".encode(codecs.lookup(name).name)  # some codecs are not for text
    except LookupError:
        raise argparse.ArgumentTypeError(f"there is no text encoding {name!r}") from None
    return name
