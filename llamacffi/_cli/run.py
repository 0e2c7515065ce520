"""`llamacffi run`."""

import argparse
import dataclasses
import sys
from typing import Any

from llamacffi import Context, Generation, Result
from llamacffi._artifacts import hub
from llamacffi._cli import batch, common, inputs, output, row_settings, text
from llamacffi._cli.inputs import Record
from llamacffi._config import options as sorting

_ESCAPES = str.maketrans({"\\": r"\\", "\n": r"\n", "\r": r"\r"})


def register(commands: common.Commands) -> None:
    parser = common.add_command(commands, "run", run)
    common.add_model(parser)
    parser.add_argument("prompt", nargs="?", help="default: one for each line of --input or stdin")
    batch.add_inputs(parser)
    common.add_json(parser)
    parser.add_argument("--chat", action="store_true", help="send each prompt as a user message")
    parser.add_argument("--image", action="append", metavar="FILE", help="show this with each")
    common.add_generation(parser)
    common.add_loading(parser)


def run(arguments: argparse.Namespace) -> int:
    """Continue one prompt, or many at once.

    Many prompts give one line each, in order, with line breaks escaped. A table or a JSON Lines
    input has "prompt" or "text", and may have an "id", which --json repeats. JSON Lines can also
    have "messages", and settings such as "max_tokens". Text that is piped in goes before a PROMPT.
    """
    given = common.generation_options(arguments)
    single = arguments.prompt is not None
    records = batch.records([_with_piped(arguments)] if single else [], arguments)
    if arguments.image and hub.is_name(arguments.model):
        given.setdefault("mmproj", True)

    with common.open_context(arguments.model, given) as (context, options):
        if single and not arguments.json:
            generation = _start(context, next(records), arguments, options)
            output.write_stream(generation)
            print()
            _warn_if_cut("the output", generation.result(), options)
            return 0

        def start(record: Record) -> tuple[Record, Generation | Exception]:
            return record, batch.attempt(lambda: _start(context, record, arguments, options))

        def write(record: Record, result: Result) -> None:
            if arguments.json:
                output.write_json(record.label | dataclasses.asdict(result))
            else:
                output.write(result.message["content"].translate(_ESCAPES))
                own = row_settings.applied(options, record.fields)
                _warn_if_cut(f"the output for {record.place}", result, own)

        outcomes = (
            (record, job if isinstance(job, Exception) else batch.attempt(job.result))
            for group in inputs.read_ahead(map(start, records), 2 * context.n_seq_max)
            for record, job in group
        )
        return batch.write_all(outcomes, write, arguments)


def _with_piped(arguments: argparse.Namespace) -> str:
    prompt: str = arguments.prompt
    if arguments.input or sys.stdin is None or sys.stdin.isatty():
        return prompt
    piped = text.read_text("-", encoding=arguments.encoding).rstrip("\n")
    return "\n\n".join(filter(None, [piped if piped.strip() else "", prompt]))


def _start(
    context: Context, record: Record, arguments: argparse.Namespace, options: dict[str, Any]
) -> Generation:
    options = row_settings.applied(options, record.fields)
    system = record.fields.get("system", arguments.system)
    if "messages" in record.fields:
        messages = record.fields["messages"]
        if not isinstance(messages, list):
            raise ValueError('"messages" must be a list')
        if arguments.image:
            raise ValueError('--image cannot be added to "messages": put an image part in them')
    elif arguments.chat or system or arguments.image:
        messages = [common.user_message(record.text, arguments.image or [])]
    elif for_chat := options.keys() - sorting.for_call(Context.generate, options) - {"sampler"}:
        name = min(for_chat)
        is_flag = name not in record.fields and name == "reasoning"
        raise ValueError(f"{'--' if is_flag else ''}{name} needs --chat")
    else:
        return context.generate(record.text, **options)
    messages = common.opening_messages(system) + messages
    return context.chat(messages, **options)


def _warn_if_cut(what: str, result: Result, options: dict[str, Any]) -> None:
    constrained = options.keys() & sorting.CONSTRAINTS
    if result.finish_reason == "context" or (constrained and result.finish_reason != "end"):
        output.note(f"{what} was cut short ({result.finish_reason})")
