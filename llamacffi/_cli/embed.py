"""`llamacffi embed`."""

import argparse
import functools
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from llamacffi import ContextFullError
from llamacffi._cli import common, inputs, output
from llamacffi._cli.inputs import Record

_READ_AHEAD = 256


def register(commands: common.Commands) -> None:
    parser = common.add_command(commands, "embed", embed)
    common.add_model(parser)
    parser.add_argument("text", nargs="*", help="default: each line of --input or stdin")
    common.add_inputs(parser)
    common.add_json(parser)
    parser.add_argument("--pooling", choices=("mean", "cls", "last"), help="default: the model's")
    parser.add_argument("--no-normalize", action="store_true", help="keep each vector's length")
    parser.add_argument("--truncate", action="store_true", help="cut a text that is too long")
    common.add_loading(parser)


def embed(arguments: argparse.Namespace) -> None:
    """Print one vector for each text, in order.

    A JSON Lines input has "text", and may have an "id", which --json repeats.
    """

    def with_text(record: Record) -> tuple[Record, str]:
        with record.blamed():
            return record, record.text

    records = inputs.records(arguments.text, arguments.input, arguments.format)
    with common.load_model(arguments) as model:
        vectors_of = functools.partial(
            model.embed,
            normalize=not arguments.no_normalize,
            **common.given(arguments, "pooling", "truncate", "n_threads"),
        )
        for batch in inputs.read_ahead(map(with_text, records), _READ_AHEAD):
            for (record, _), vector in zip(batch, _vectors(vectors_of, batch), strict=True):
                numbers = [f"{value:.9g}" for value in vector.tolist()]  # enough for any float32
                if arguments.json:
                    output.write_json(record.label | {"embedding": list(map(float, numbers))})
                else:
                    print(" ".join(numbers), flush=True)


def _vectors(
    vectors_of: Callable[[list[str]], NDArray[np.float32]], batch: list[tuple[Record, str]]
) -> Iterator[NDArray[np.float32]]:
    try:
        yield from vectors_of([text for _, text in batch])
    except (ContextFullError, ValueError):
        for record, text in batch:  # one by one, to give those before the fault, and its line
            with record.blamed():
                try:
                    yield from vectors_of([text])
                except ContextFullError as error:
                    reason = (
                        str(error).removeprefix("text 0 ").replace("truncate=True", "--truncate")
                    )
                    raise ValueError(f"it {reason}") from None
