"""The `llamacffi` command. Results go to stdout; progress and errors go to stderr."""

import argparse
import io
import logging
import os
import signal
import sys
import threading
from collections.abc import Mapping, Sequence

from llamacffi._cli import (
    chat,
    diff,
    doctor,
    embed,
    headers,
    inspect,
    model_files,
    output,
    rpc,
    run,
    serve,
)
from llamacffi._utils.errors import Error

_EXPECTED = (Error, OSError, ValueError, TypeError, MemoryError)
_INTERRUPTED = 130
_PIPE_CLOSED = 141  # as a shell reports SIGINT and SIGPIPE


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="llamacffi", description="Run GGUF models with llama.cpp."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (run, chat, serve, embed, inspect, model_files, rpc, doctor, headers, diff):
        module.register(commands)
    arguments = _parse(parser, commands.choices, sys.argv[1:] if argv is None else argv)
    if sys.stderr is None:
        sys.stderr = io.StringIO()
    if sys.stdout is None:
        output.note("stdout is closed")
        return 1
    if threading.current_thread() is threading.main_thread():  # so that partial files are removed
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    logging.lastResort = output.Notes(logging.WARNING)
    try:
        status: int | None = arguments.command(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes it at exit
        return _PIPE_CLOSED
    except _EXPECTED as error:
        output.note(output.one_line(error))
        return int(getattr(arguments, "failure", 1))
    return status or 0


def _parse(
    parser: argparse.ArgumentParser,
    commands: Mapping[str, argparse.ArgumentParser],
    argv: Sequence[str],
) -> argparse.Namespace:
    """argparse loses an optional positional that follows an option, unless it is intermixed."""
    if argv and argv[0] in commands:
        return commands[argv[0]].parse_intermixed_args(argv[1:])
    return parser.parse_args(argv)
