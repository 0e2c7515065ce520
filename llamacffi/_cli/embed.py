"""`llamacffi embed`."""

import argparse
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from llamacffi import ContextFullError, Model
from llamacffi._cli import batch, common, inputs, output
from llamacffi._cli.inputs import Record
from llamacffi._config import options as sorting

Vectors = NDArray[np.float32]

_READ_AHEAD = 256


def register(commands: common.Commands) -> None:
    parser = common.add_command(commands, "embed", embed)
    common.add_model(parser)
    parser.add_argument("text", nargs="*", help="default: each line of --input or stdin")
    batch.add_inputs(parser)
    common.add_json(parser)
    parser.add_argument("--prompt-name", metavar="NAME", help="one of the model's prompts")
    parser.add_argument("--pooling", choices=("mean", "cls", "last"), help="default: the model's")
    parser.add_argument("--no-normalize", action="store_true", help="keep each vector's length")
    parser.add_argument("--truncate", action="store_true", help="cut a text that is too long")
    common.add_loading(parser)


def embed(arguments: argparse.Namespace) -> int:
    """Print one vector for each text, in order.

    A table or a JSON Lines input has "text", and may have an "id", which --json repeats.
    """

    def write(record: Record, vector: Vectors) -> None:
        numbers = [f"{value:.9g}" for value in vector.tolist()]  # enough for any float32
        if arguments.json:
            output.write_json(record.label | {"embedding": list(map(float, numbers))})
        else:
            print(" ".join(numbers), flush=True)

    records = batch.records(arguments.text, arguments)
    flags = common.given(arguments, "prompt_name", "pooling", "truncate")
    given = common.options_for(
        "embed", arguments, flags | {"normalize": not arguments.no_normalize}
    )
    with common.load_model(arguments.model, given) as model:
        options = sorting.for_call(Model.embed, given)

        def vectors_of(texts: list[str]) -> Vectors:
            return model.embed(texts, **options)

        vectors_of([])  # a model that cannot embed is no fault of an input
        groups = inputs.read_ahead(records, _READ_AHEAD)
        outcomes = (pair for group in groups for pair in _embedded(vectors_of, group))
        return batch.write_all(outcomes, write, arguments)


def _embedded(
    vectors_of: Callable[[list[str]], Vectors], records: list[Record]
) -> Iterator[tuple[Record, Vectors | Exception]]:
    """A group with a fault is halved until that stands alone."""
    outcome = batch.attempt(lambda: vectors_of([record.text for record in records]))
    if not isinstance(outcome, Exception):
        yield from zip(records, outcome, strict=True)
    elif half := len(records) // 2:
        yield from _embedded(vectors_of, records[:half])
        yield from _embedded(vectors_of, records[half:])
    elif isinstance(outcome, ContextFullError):
        counts = f"at least {outcome.needed} tokens, but the model reads {outcome.available}"
        yield (
            records[0],
            inputs.Fault(f"{records[0].place} has {counts}: shorten it, or pass --truncate"),
        )
    else:
        yield records[0], outcome
