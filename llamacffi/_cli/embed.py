"""`llamacffi embed`."""

import argparse
import functools
import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from llamacffi import ContextFullError, Model
from llamacffi._cli import bulk, inputs, openai_batch, shared
from llamacffi._cli.inputs import Record
from llamacffi._config import model_options

Vectors = NDArray[np.float32]

_READ_AHEAD = 256
_REQUESTS_AT_ONCE = 32


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "embed", embed)
    shared.add_model(parser)
    parser.add_argument("text", nargs="*", help="default: each line of --input or stdin")
    bulk.add_inputs(parser)
    shared.add_json(parser)
    parser.add_argument("--prompt-name", metavar="NAME", help="one of the model's prompts")
    parser.add_argument("--pooling", choices=("mean", "cls", "last"), help="default: the model's")
    parser.add_argument("--no-normalize", action="store_true", help="keep each vector's length")
    parser.add_argument("--truncate", action="store_true", help="cut a text that is too long")
    shared.add_loading(parser)


def embed(arguments: argparse.Namespace) -> int:
    """Print one vector for each text, in order.

    A table or a JSON Lines input has "text", and --json repeats its other columns. JSON Lines can
    also be requests in OpenAI's batch format.
    """

    def shown(record: Record, vector: Vectors) -> str | dict[str, Any]:
        numbers = [f"{value:.9g}" for value in vector.tolist()]  # enough for any float32
        return {"embedding": list(map(float, numbers))} if arguments.json else " ".join(numbers)

    flags = shared.given(arguments, "prompt_name", "pooling", "truncate")
    given = shared.options_for(
        "embed", arguments, flags | {"normalize": not arguments.no_normalize}
    )
    with (
        bulk.job(arguments.text, arguments) as job,
        shared.load_model(arguments.model, given) as model,
    ):
        options = model_options.for_call(Model.embed, given)

        def vectors_of(texts: list[str]) -> Vectors:
            return model.embed(texts, **options)

        vectors_of([])  # a model that cannot embed is no fault of an input
        requests = openai_batch.Requests(model, options, _REQUESTS_AT_ONCE)

        def outcomes() -> Iterator[tuple[Record, Any]]:
            for group in inputs.read_ahead(job.records, _READ_AHEAD):
                for are_requests, records in itertools.groupby(group, openai_batch.is_request):
                    if are_requests:
                        yield from _answered(requests, list(records))
                    else:
                        yield from _embedded(vectors_of, list(records))

        return job.write_all(outcomes(), shown)


def _answered(
    requests: openai_batch.Requests, records: list[Record]
) -> Iterator[tuple[Record, openai_batch.Answer | Exception]]:
    started = [bulk.attempt(functools.partial(requests.start, record)) for record in records]
    for record, work in zip(records, started, strict=True):
        yield record, work if isinstance(work, Exception) else bulk.attempt(work.result)


def _embedded(
    vectors_of: Callable[[list[str]], Vectors], records: list[Record]
) -> Iterator[tuple[Record, Vectors | Exception]]:
    """A group with a fault is halved until that stands alone."""
    outcome = bulk.attempt(lambda: vectors_of([record.text for record in records]))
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
