"""Reads what is typed into a chat, with editing keys and history."""

import os
from collections.abc import Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.output import create_output


def messages() -> Iterator[str]:
    """Until Ctrl-D. Ctrl-C drops only what is being typed."""
    os.environ.setdefault("PROMPT_TOOLKIT_NO_CPR", "1")  # it is for menus, and can go unanswered
    session = PromptSession[str](key_bindings=_keys(), output=create_output(always_prefer_tty=True))
    while True:
        try:
            yield session.prompt("> ").strip("\n")
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


def _keys() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter")
    def send(event: KeyPressEvent) -> None:
        # Most terminals mark a paste. In the others, more keys have come with this one.
        if event.key_processor.input_queue:
            event.current_buffer.insert_text("\n")
        else:
            event.current_buffer.validate_and_handle()

    @keys.add("escape", "enter")
    def break_line(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text("\n")

    return keys
