"""`llamacffi chat`."""

import argparse
import contextlib
import sys
from collections.abc import Iterator
from typing import Any

from llamacffi import Context, ContextFullError
from llamacffi._cli import common, inputs, output

_HELP = "/image FILE attaches an image, /clear starts over, Ctrl-C stops a reply, Ctrl-D quits"


def register(commands: common.Commands) -> None:
    parser = common.add_command(commands, "chat", chat)
    common.add_model(parser)
    common.add_generation(parser)
    common.add_loading(parser)


def chat(arguments: argparse.Namespace) -> None:
    """Talk with a model.

    When the context fills, the oldest turns are dropped.
    """
    options, interactive = common.generation_options(arguments), inputs.stdin().isatty()
    messages, images = common.opening_messages(arguments), list[str]()
    with common.open_context(arguments) as context:
        options |= common.model_options(context.model, arguments)
        for line in _typed() if interactive else (r.text for r in inputs.records([], "-", "lines")):
            match line.split(maxsplit=1):
                case []:
                    pass
                case ["/clear"]:
                    messages, images = common.opening_messages(arguments), []
                case ["/image", path] if arguments.mmproj:
                    images.append(path.strip())
                case ["/image", *_]:
                    output.note("/image needs a file, and --mmproj")
                case _:
                    asked = [*messages, common.user_message(line, images)]
                    images = []
                    try:
                        messages = [*asked, _reply(context, asked, options, interactive)]
                    except (ContextFullError, ValueError, FileNotFoundError) as error:
                        if not interactive:
                            raise
                        output.note(output.one_line(error))


def _typed() -> Iterator[str]:
    with contextlib.suppress(ImportError):
        import readline  # noqa: F401 (gives input() its editing keys and history)
    print(_HELP, file=sys.stderr)
    while True:
        try:
            yield input("> ")
        except EOFError:
            print()
            return


def _reply(
    context: Context, messages: list[dict[str, Any]], options: dict[str, Any], interactive: bool
) -> dict[str, Any]:
    with context.chat(messages, trim=True, **options) as generation:
        try:
            output.write_stream(generation)
        except KeyboardInterrupt:
            if not interactive:
                raise
    print(flush=True)
    return generation.result().message
