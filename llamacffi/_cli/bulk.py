"""What `run` and `embed` share: the inputs, results, progress and failures of a bulk job."""

import argparse
import codecs
import contextlib
import json
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from llamacffi._cli import inputs, openai_batch, output, results_file
from llamacffi._cli.inputs import Record

T = TypeVar("T")

# These change no result, and so can differ when a job is resumed.
_INCIDENTAL = (
    *("command", "input", "output", "resume", "keep_going", "encoding", "format"),
    *("n_threads", "n_gpu_layers", "n_cpu_moe", "rpc", "cache_dir", "cache_dir_bytes"),
    *("n_ctx", "draft", "truncate"),
)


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
    group.add_argument("--output", metavar="FILE", help="default: stdout; .jsonl implies --json")
    group.add_argument("--resume", action="store_true", help="skip the inputs that --output has")


def records(texts: list[str], arguments: argparse.Namespace) -> Iterator[Record]:
    options = (arguments.input, arguments.format, arguments.column, arguments.encoding)
    return inputs.records(texts, *options)


def attempt(function: Callable[[], T]) -> T | Exception:
    """Work is started ahead of the output, where its failure must keep its place."""
    try:
        return function()
    except inputs.FAULTS as error:
        return error


class Job:
    """A bulk job. It writes a line for each input, a bad one too, so that the two match."""

    def __init__(
        self,
        arguments: argparse.Namespace,
        todo: Iterator[Record],
        file: results_file.ResultsFile | None,
    ) -> None:
        self.records = todo
        self._arguments = arguments
        self._file = file

    def write_all(
        self,
        outcomes: Iterable[tuple[Record, T | openai_batch.Answer | Exception]],
        shown: Callable[[Record, T], str | dict[str, Any]],
    ) -> int:
        """`shown` gives a result's text, or its fields for JSON. Gives the exit status."""
        n_all = n_failed = 0
        with _progress(self._arguments, self._file.n_done if self._file else 0) as advance:
            for record, outcome in outcomes:
                line, fault = self._line(record, outcome, shown)
                if fault:
                    n_failed += 1
                    output.note(fault)
                text = line if isinstance(line, str) else json.dumps(line, ensure_ascii=False)
                if self._file:
                    self._file.write(record, text)
                else:
                    output.write(text)
                n_all += 1
                advance()
        if n_failed:
            output.note(f"{n_failed} of {n_all} inputs failed")
        return min(n_failed, 1)

    def _line(
        self,
        record: Record,
        outcome: T | openai_batch.Answer | Exception,
        shown: Callable[[Record, T], str | dict[str, Any]],
    ) -> tuple[str | dict[str, Any], str | None]:
        """What to write, and what went wrong."""
        if isinstance(outcome, openai_batch.Answer):  # which has a place for its own failure
            return outcome.line, outcome.fault and f"{record.place}: {outcome.fault}"
        if not isinstance(outcome, Exception):
            line = shown(record, outcome)
            return line if isinstance(line, str) else record.labelled(line), None
        if not self._arguments.keep_going:
            raise record.locate(outcome)
        fault = output.one_line(record.locate(outcome))
        if openai_batch.is_request(record):
            return openai_batch.failure(record, fault), fault
        return record.labelled({"error": fault}) if self._arguments.json else "", fault


@contextlib.contextmanager
def job(texts: list[str], arguments: argparse.Namespace) -> Iterator[Job]:
    todo = records(texts, arguments)
    if not arguments.output:
        if arguments.resume:
            raise ValueError("--resume needs --output")
        yield Job(arguments, todo, None)
        return
    if arguments.output.lower().endswith((".jsonl", ".ndjson")):
        arguments.json = True
    settings = {k: v for k, v in sorted(vars(arguments).items()) if k not in _INCIDENTAL}
    settings["model"] = Path(arguments.model).name
    with results_file.opened(
        arguments.output, arguments.input, todo, repr(settings), resume=arguments.resume
    ) as file:
        yield Job(arguments, todo, file)


@contextlib.contextmanager
def _progress(arguments: argparse.Namespace, n_done: int) -> Iterator[Callable[[], object]]:
    shows_results = sys.stdout.isatty() and not arguments.output  # which are the progress
    if shows_results or not sys.stderr.isatty():
        yield lambda: None
        return
    from tqdm import tqdm

    def count() -> None:
        with contextlib.suppress(*inputs.FAULTS):  # the job reports it when it gets there
            bar.total = sum(1 for _ in records([], arguments))

    with tqdm(unit=" inputs", initial=n_done, delay=0.5, smoothing=0.05) as bar:
        if arguments.input and Path(arguments.input).is_file():  # a pipe can be read only once
            threading.Thread(target=count, daemon=True).start()
        yield bar.update


def _encoding(name: str) -> str:
    try:
        "".encode(codecs.lookup(name).name)  # some codecs are not for text
    except LookupError:
        raise argparse.ArgumentTypeError(f"there is no text encoding {name!r}") from None
    return name
