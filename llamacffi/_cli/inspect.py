"""`llamacffi tokenize` and `llamacffi info`, which load no weights."""

import argparse
import textwrap

from llamacffi import Vocab
from llamacffi._artifacts import hub
from llamacffi._cli import common, inputs, output
from llamacffi._native import gguf


def register(commands: common.Commands) -> None:
    parser = common.add_command(commands, "tokenize", tokenize)
    common.add_model(parser)
    parser.add_argument("text", nargs="?", help="default: all of stdin")
    parser.add_argument("--no-add-special", action="store_true", help="add no boundary tokens")
    parser.add_argument("--parse-special", action="store_true", help="read control tokens' names")
    common.add_json(parser)

    parser = common.add_command(commands, "info", info)
    common.add_model(parser)
    common.add_json(parser)


def tokenize(arguments: argparse.Namespace) -> None:
    """Print the token ids of a text."""
    with Vocab(arguments.model) as vocab:
        tokens = vocab.tokenize(
            inputs.read_text("-", verbatim=True) if arguments.text is None else arguments.text,
            add_special=not arguments.no_add_special,
            parse_special=arguments.parse_special,
        )
        if arguments.json:
            pieces = [
                vocab.piece(t, special=True).decode(errors="backslashreplace") for t in tokens
            ]
            output.write_json({"tokens": tokens, "pieces": pieces})
        else:
            print(*tokens)


def info(arguments: argparse.Namespace) -> None:
    """Describe a GGUF file."""
    kinds: tuple[gguf.Kind, ...] = ("model", "vocabulary", "adapter", "projector")
    header = gguf.read(hub.model_file(arguments.model), *kinds)
    facts = {
        "kind": header.kind,
        "files": [str(file) for file in header.files],
        "bytes": sum(file.stat().st_size for file in header.files),
        "tensors": len(header.tensors),
    }
    if arguments.json:
        output.write_json(facts | {"metadata": header.metadata})
        return
    rows = facts | header.metadata
    width = max(map(len, rows))
    for key, value in rows.items():
        text = ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
        output.write(f"{key:{width}}  {text if key == 'files' else textwrap.shorten(text, 100)}")
