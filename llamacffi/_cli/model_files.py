"""`llamacffi convert` and `llamacffi quantize`."""

import argparse

import llamacffi
from llamacffi._cli import output, shared
from llamacffi._convert.convert import TYPES


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "convert", convert)
    parser.add_argument("model", help="a folder with safetensors, or hf:owner/repo")
    parser.add_argument("target", help="the GGUF file to write")
    parser.add_argument(
        "--type", choices=TYPES, default="auto", help="default: the model's 16 bits"
    )
    parser.add_argument(
        "--mmproj", action="store_true", help="write the projector for images or audio"
    )
    parser.add_argument("--base", help="an adapter's base model, if it does not name one")

    parser = shared.add_command(commands, "quantize", quantize)
    shared.add_model(parser)
    parser.add_argument("target", help="the GGUF file to write")
    parser.add_argument("--type", default="q4_k_m", help="such as q8_0 (default: %(default)s)")
    parser.add_argument("--imatrix", metavar="FILE", help="an importance matrix from llama-imatrix")
    parser.add_argument("--allow-requantize", action="store_true", help="accept a quantized model")


def convert(arguments: argparse.Namespace) -> None:
    """Convert a Hugging Face model or adapter to GGUF, without running any of its code."""
    llamacffi.convert(
        arguments.model,
        arguments.target,
        type=arguments.type,
        mmproj=arguments.mmproj,
        base=arguments.base,
    )
    output.note(f"wrote {arguments.target}")


def quantize(arguments: argparse.Namespace) -> None:
    """Write a smaller copy of a model."""
    with shared.progress_bar("quantizing") as progress:
        llamacffi.quantize(
            arguments.model,
            arguments.target,
            arguments.type,
            imatrix=arguments.imatrix,
            progress=progress,
            allow_requantize=arguments.allow_requantize,
        )
    output.note(f"wrote {arguments.target}")
