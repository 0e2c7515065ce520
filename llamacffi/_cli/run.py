"""`llamacffi run`."""

import argparse
import dataclasses
import sys
from typing import Any

from llamacffi import Context, Generation, Result
from llamacffi._cli import bulk, inputs, openai_batch, output, row_settings, shared, text
from llamacffi._cli.inputs import Record
from llamacffi._config import model_options
from llamacffi._hub import resolve as hub

_ESCAPES = str.maketrans({"\\": r"\\", "\n": r"\n", "\r": r"\r"})


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "run", run)
    shared.add_model(parser)
    parser.add_argument("prompt", nargs="?", help="default: one for each line of --input or stdin")
    bulk.add_inputs(parser)
    shared.add_json(parser)
    parser.add_argument("--chat", action="store_true", help="send each prompt as a user message")
    for kind in ("image", "audio"):
        parser.add_argument(f"--{kind}", action="append", metavar="FILE", help="send with each")
    shared.add_generation(parser)
    shared.add_loading(parser)


def run(arguments: argparse.Namespace) -> int:
    """Continue one prompt, or many at once.

    Many prompts give one line each, in order, with line breaks escaped. A table or a JSON Lines
    input has "prompt" or "text", and --json repeats its other columns. JSON Lines can also have
    "messages" and settings such as "max_tokens", or be requests in OpenAI's batch format. Text that
    is piped in goes before a PROMPT.
    """
    given = shared.generation_options(arguments)
    texts = [] if arguments.prompt is None else [_with_piped(arguments)]
    if _attachments(arguments) and hub.is_name(arguments.model):
        given.setdefault("mmproj", True)

    with (
        bulk.job(texts, arguments) as job,
        shared.open_context(arguments.model, given) as (context, options),
    ):
        if texts and not (arguments.json or arguments.output):
            generation = _start(context, next(job.records), arguments, options)
            output.write_stream(generation)
            print()
            _explain("the output", generation.result(), context, options)
            return 0
        n_ahead = 2 * context.n_seq_max
        defaults = {"cache_prompt": True, **model_options.for_call(Context.chat, options)}
        requests = openai_batch.Requests(
            context, defaults | {"sampler": options["sampler"]}, n_ahead
        )

        def start(record: Record) -> tuple[Record, Any]:
            if openai_batch.is_request(record):
                return record, bulk.attempt(lambda: requests.start(record))
            return record, bulk.attempt(lambda: _start(context, record, arguments, options))

        def shown(record: Record, result: Result) -> str | dict[str, Any]:
            if arguments.json:
                return dataclasses.asdict(result)
            own = row_settings.applied(options, record.fields)
            _explain(f"the output for {record.place}", result, context, own)
            return str(result.message["content"]).translate(_ESCAPES)

        outcomes = (
            (record, work if isinstance(work, Exception) else bulk.attempt(work.result))
            for group in inputs.read_ahead(map(start, job.records), n_ahead)
            for record, work in group
        )
        return job.write_all(outcomes, shown)


def _attachments(arguments: argparse.Namespace) -> list[tuple[str, str]]:
    return [(kind, path) for kind in ("image", "audio") for path in getattr(arguments, kind) or ()]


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
    attachments = _attachments(arguments)
    if "messages" in record.fields:
        messages = record.fields["messages"]
        if not isinstance(messages, list):
            raise ValueError('"messages" must be a list')
        for kind, _ in attachments:
            raise ValueError(f'--{kind} cannot be added to "messages": put an {kind} part in them')
    elif arguments.chat or system or attachments:
        messages = [shared.user_message(record.text, attachments)]
    elif (
        for_chat := options.keys() - model_options.for_call(Context.generate, options) - {"sampler"}
    ):
        name = min(for_chat)
        is_flag = name not in record.fields and name == "reasoning"
        raise ValueError(f"{'--' if is_flag else ''}{name} needs --chat")
    else:
        return context.generate(record.text, **options)
    messages = shared.opening_messages(system) + messages
    return context.chat(messages, **options)


def _explain(what: str, result: Result, context: Context, options: dict[str, Any]) -> None:
    """Say why an output is cut short or empty."""
    constrained = options.keys() & model_options.CONSTRAINTS
    if shared.note_if_only_thought(what, result):
        return
    if result.finish_reason == "context" or (constrained and result.finish_reason != "end"):
        output.note(f"{what} was cut short ({result.finish_reason})")
    elif result.finish_reason == "end" and not result.text.strip():
        advice = ""
        is_instruct = "tokenizer.chat_template" in context.model.metadata
        if is_instruct and not any(map(context.model.vocab.is_eog, result.prompt_tokens[1:])):
            advice = ". It is an instruct model, so pass --chat to ask it a question"
        output.note(f"{what} is empty, since the model ended the text at once{advice}")
