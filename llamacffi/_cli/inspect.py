"""`llamacffi tokenize` and `llamacffi info`, which load no weights."""

import argparse
import dataclasses
import textwrap
import typing

from llamacffi import Vocab, estimate_memory
from llamacffi._cli import output, shared
from llamacffi._cli.text import read_text
from llamacffi._gguf import reader as gguf
from llamacffi._hub import resolve as hub


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "tokenize", tokenize)
    shared.add_model(parser)
    parser.add_argument("text", nargs="?", help="default: all of stdin")
    parser.add_argument("--no-add-special", action="store_true", help="add no boundary tokens")
    parser.add_argument("--parse-special", action="store_true", help="read control tokens' names")
    shared.add_json(parser)

    parser = shared.add_command(commands, "info", info)
    shared.add_model(parser)
    parser.add_argument("--n-ctx", type=int, metavar="N", help="add the memory for this window")
    shared.add_loading(parser)
    shared.add_json(parser)


def tokenize(arguments: argparse.Namespace) -> None:
    """Print the token ids of a text."""
    with Vocab(arguments.model) as vocab:
        tokens = vocab.tokenize(
            read_text("-", verbatim=True) if arguments.text is None else arguments.text,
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
    header = gguf.read(hub.model(arguments.model).path, *typing.get_args(gguf.Kind))
    facts: dict[str, object] = {
        "kind": header.kind,
        "files": [str(file) for file in header.files],
        "bytes": sum(file.stat().st_size for file in header.files),
        "tensors": len(header.tensors),
    }
    if header.tensors:
        facts["quantization"] = header.quantization
    memory: dict[str, int] = {}
    options = shared.given(arguments, "n_ctx", "n_gpu_layers", "n_cpu_moe", "rpc", "n_threads")
    if options:
        estimate = estimate_memory(header.files[0], **options)
        memory = {"total": estimate.total} | dataclasses.asdict(estimate)
    if arguments.json:
        output.write_json(
            facts | ({"memory": memory} if memory else {}) | {"metadata": header.metadata}
        )
        return
    sizes = {
        key: n if key.startswith("n_") else f"{n / 2**20:,.1f} MiB" for key, n in memory.items()
    }
    rows = facts | {f"memory.{key}": size for key, size in sizes.items()} | header.metadata
    width = max(map(len, rows))
    for key, value in rows.items():
        text = ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
        output.write(f"{key:{width}}  {text if key == 'files' else textwrap.shorten(text, 100)}")
