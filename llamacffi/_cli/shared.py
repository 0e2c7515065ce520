"""The arguments and helpers that several commands share."""

import argparse
import contextlib
import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeAlias

from llamacffi import Context, Model, Result, Sampler
from llamacffi._cli import output
from llamacffi._cli.text import read_json, read_text
from llamacffi._config import model_options
from llamacffi._config.model_options import Options

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"  # noqa: SLF001

COMPANIONS = ("mmproj", "image_max_tokens", "draft")
HARDWARE = ("n_threads", "n_gpu_layers", "n_cpu_moe", "rpc")
CACHE_DIR = ("cache_dir", "cache_dir_bytes")
_SAMPLER_FLAGS = {
    "temperature": (float, "0 is greedy"),
    "top_k": (int, "keep this many tokens; 0 keeps all"),
    "top_p": (float, "keep tokens up to this total probability"),
    "min_p": (float, "keep tokens this likely, relative to the best"),
    "repeat_penalty": (float, "1 is off"),
    "seed": (int, "repeat a run"),
}


def add_command(
    commands: Commands, name: str, function: Callable[[argparse.Namespace], int | None]
) -> argparse.ArgumentParser:
    """The function's docstring is the command's help."""
    text = function.__doc__ or ""
    parser = commands.add_parser(name, help=text.partition("\n")[0], description=text)
    parser.set_defaults(command=function)
    return parser


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", help="a GGUF file, or hf:owner/repo[:quant]")


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_loading(parser: argparse.ArgumentParser, key: str = "KEY") -> None:
    parser.add_argument(
        "-o",
        "--option",
        action="append",
        default=[],
        type=_option,
        metavar=f"{key}=VALUE",
        help="any keyword of Model, Model.context, Sampler, chat or embed, such as type_k=q8_0. "
        "The value is JSON, or else text; repeatable",
    )
    group = parser.add_argument_group("hardware")
    group.add_argument("--n-threads", type=int, metavar="N", help="default: the usable cores")
    group.add_argument("--n-gpu-layers", type=int, metavar="N", help="default: as many as fit")
    group.add_argument(
        "--n-cpu-moe", type=int, metavar="N", help="layers whose experts stay behind"
    )
    group.add_argument("--rpc", action="append", metavar="HOST:PORT", help="a worker; repeatable")


def add_companions(group: "argparse._ArgumentGroup") -> None:
    group.add_argument(
        "--draft",
        metavar="SOURCE",
        help="for speculative decoding: auto (the default), lookup, none, a smaller model or heads",
    )
    group.add_argument("--mmproj", metavar="FILE", help="the projector, for images and audio")
    group.add_argument("--image-max-tokens", type=int, metavar="N", help="positions for an image")


def add_cache_dir(group: "argparse._ArgumentGroup") -> None:
    group.add_argument("--cache-dir", metavar="FOLDER", help="keep prefixes there between runs")
    group.add_argument("--cache-dir-bytes", type=int, metavar="N", help="default: 16 GiB")


def add_generation(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("generation")
    group.add_argument("-n", "--max-tokens", type=int, metavar="N", help="default: no limit")
    group.add_argument(
        "--n-ctx", type=int, metavar="N", help="default: what model and memory allow"
    )
    group.add_argument("--stop", action="append", metavar="TEXT", help="end here; repeatable")
    group.add_argument("--system", metavar="TEXT", help="the system message of a chat")
    group.add_argument(
        "--reasoning", metavar="HOW", help="on, off, low, medium, high, or a budget in tokens"
    )
    add_companions(group)
    add_cache_dir(group)
    only_one = group.add_mutually_exclusive_group()
    only_one.add_argument("--json-schema", metavar="FILE", help="make the output fit a schema")
    only_one.add_argument("--regex", metavar="PATTERN", help="make the output match a pattern")
    only_one.add_argument("--grammar", metavar="FILE", help="make the output fit GBNF or Lark")
    group.add_argument(
        "--no-show-schema",
        dest="show_schema",
        action="store_false",
        default=None,
        help="keep the schema out of a chat's prompt",
    )
    group = parser.add_argument_group("sampling")
    for name, (kind, text) in _SAMPLER_FLAGS.items():
        value = getattr(Sampler(), name)
        default = "" if value is None else f" (default: the model's, or {value})"
        group.add_argument(
            f"--{name.replace('_', '-')}", type=kind, metavar="X", help=text + default
        )


def given(arguments: argparse.Namespace, *names: str) -> dict[str, Any]:
    values = {name: getattr(arguments, name, None) for name in names}
    return {name: value for name, value in values.items() if value is not None}


def options_for(task: str, arguments: argparse.Namespace, flags: Options) -> Options:
    """Those of the `flags` and of `--option`, checked before the model is loaded."""
    options = model_options.flattened(flags | given(arguments, *HARDWARE) | dict(arguments.option))
    model_options.check_use("this command", task, options)
    return options


def generation_options(arguments: argparse.Namespace) -> Options:
    names = ("max_tokens", "stop", "regex", "show_schema", "n_ctx")
    flags = given(arguments, *names, *CACHE_DIR, *COMPANIONS, *_SAMPLER_FLAGS)
    if arguments.reasoning is not None:
        flags["reasoning"] = arguments.reasoning
        if arguments.reasoning.isdecimal():
            flags["reasoning"] = int(arguments.reasoning)
    if arguments.json_schema:
        flags["json_schema"] = read_json(arguments.json_schema)
    if arguments.grammar:
        flags["grammar"] = read_text(arguments.grammar)
    options = options_for("generate", arguments, flags)
    Sampler(**model_options.for_sampler(options))  # a bad value fails before the model is loaded
    return options


def opening_messages(system: str | None) -> list[dict[str, Any]]:
    return [{"role": "system", "content": system}] if system else []


def user_message(text: str, attachments: list[tuple[str, str]]) -> dict[str, Any]:
    """Each attachment is a part's type and a file."""
    parts = [{"type": kind, kind: Path(path)} for kind, path in attachments]
    return {"role": "user", "content": [*parts, {"type": "text", "text": text}]}


def note_if_only_thought(what: str, result: Result) -> bool:
    if not result.reasoning or result.message["content"].strip() or result.tool_calls:
        return False
    cause = "ended after its thought: pass"
    if result.finish_reason != "end":
        limit = "--n-ctx" if result.finish_reason == "context" else "--max-tokens"
        cause = f"spent all its tokens on thinking: pass a larger {limit}, or"
    output.note(f"{what} is empty, since the model {cause} --reasoning off")
    return True


def load_model(source: str, options: Options) -> Model:
    with progress_bar("loading") as progress:
        return Model(source, **{"progress": progress, **model_options.for_model(options)})


@contextlib.contextmanager
def open_context(source: str, options: Options) -> Iterator[tuple[Context, Options]]:
    """A context, and the keywords for its `chat` or `generate`."""
    with load_model(source, options) as model:
        options = model_options.with_adapters(model, options)
        keywords = model_options.for_call(Context.chat, options)
        keywords |= model_options.for_call(Context.generate, options)
        keywords["sampler"] = model.sampler(**model_options.for_sampler(options))
        yield model.context(**model_options.for_context(options)), keywords


@contextlib.contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], object] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}% {bar} {remaining}"
    with tqdm(desc=title, total=1, delay=0.5, leave=False, bar_format=layout) as bar:
        yield lambda fraction: bar.update(fraction - bar.n)


def _option(text: str) -> tuple[str, Any]:
    key, has_value, value = text.partition("=")
    if not (key and has_value):
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE")
    scope, colon, name = key.rpartition(":")
    key = scope + colon + name.replace("-", "_")
    try:
        return key, json.loads(value)
    except ValueError:
        return key, value
