"""`llamacffi chat`."""

import argparse
import re
import sys
from collections.abc import Iterator
from typing import Any

from llamacffi import Context, ContextFullError
from llamacffi._cli import inputs, output, shared, text

_HELP = """\
/clear        start over
/image FILE   attach an image to the next message
/audio FILE   attach a recording to it
/exit         quit, as Ctrl-D does
Ctrl-C        stop a reply, and keep the conversation
Alt-Enter     start a new line; a pasted block is one message"""


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "chat", chat)
    shared.add_model(parser)
    shared.add_generation(parser)
    shared.add_loading(parser)


def chat(arguments: argparse.Namespace) -> None:
    """Talk with a model.

    When the context fills, the oldest turns are dropped.
    """
    given = shared.generation_options(arguments)
    interactive = text.stdin().isatty()
    messages = shared.opening_messages(arguments.system)
    attachments: list[tuple[str, str]] = []
    with shared.open_context(arguments.model, given) as (context, options):
        for line in _typed() if interactive else _piped():
            match line.split(maxsplit=1):
                case []:
                    pass
                case ["/help"]:
                    print(_HELP, file=sys.stderr)
                case ["/exit"]:
                    return
                case ["/clear"]:
                    messages = shared.opening_messages(arguments.system)
                    attachments = []
                case ["/image" | "/audio" as command, path] if given.get("mmproj"):
                    unquoted = path.strip().strip("\"'")  # as a dropped file is quoted
                    attachments.append((command.removeprefix("/"), unquoted))
                case ["/image" | "/audio" as command, *_]:
                    output.note(f"{command} needs a file, and --mmproj")
                case [word] if interactive and re.fullmatch(r"/[a-z?]+", word):
                    output.note(f"there is no command {word}; /help lists them")
                case _:
                    asked = [*messages, shared.user_message(line, attachments)]
                    attachments = []
                    try:
                        messages = [*asked, _reply(context, asked, options, interactive)]
                    except (ContextFullError, ValueError, FileNotFoundError) as error:
                        if not interactive:
                            raise
                        output.note(output.one_line(error))


def _typed() -> Iterator[str]:
    from llamacffi._cli import terminal  # imports prompt_toolkit

    print("/help lists the commands, and Ctrl-D quits.", file=sys.stderr)
    return terminal.messages()


def _piped() -> Iterator[str]:
    for record in inputs.records([], "-", "lines"):
        with record.located():
            line = record.text
        yield line


def _reply(
    context: Context, messages: list[dict[str, Any]], options: dict[str, Any], interactive: bool
) -> dict[str, Any]:
    with context.chat(messages, **{"trim": True, **options}) as generation:
        try:
            output.write_stream(generation)
        except KeyboardInterrupt:
            if not interactive:
                raise
    print(flush=True)
    result = generation.result()
    if result.finish_reason != "cancelled":
        shared.note_if_only_thought("the reply", result)
    return result.message
