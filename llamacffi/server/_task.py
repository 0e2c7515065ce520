"""The one request that every dialect becomes, and the generations that answer it."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

from llamacffi import Context, Event, Generation, Model, Result, Sampler
from llamacffi._config import model_options
from llamacffi.server import _images
from llamacffi.server._errors import RequestError, attributed_to
from llamacffi.server._sampling_fields import Sampled
from llamacffi.server._served import ServedModel
from llamacffi.server._wire import Frame, Json

_SEEDS = 2**32 - 1
_VERBOSITY = {
    "low": "Keep your answers short.",
    "high": "Give thorough answers, with all the details.",
}

# The field for each of the library's arguments, unless the dialect has another name for it.
_FIELDS = {
    **{
        name: name
        for name in ("tools", "tool_choice", "stop", "suffix", *model_options.CONSTRAINTS)
    },
    "template_vars": "chat_template_kwargs",
}
_LONGEST_COUNTED = 4_000_000  # characters


@dataclass(kw_only=True)
class GenerationTask:
    body: Sampled
    messages: list[Json] | None = None  # in the library's shape, with images as data: URLs
    prompts: Sequence[str | list[int]] = ()
    n: int = 1
    options: Json  # the library's keywords; `None` is as good as absent
    fields: Mapping[str, str] = field(default_factory=dict)  # the dialect's names for those
    processors: Sequence[Callable[..., Any]] = ()

    def __post_init__(self) -> None:
        self.options = {name: value for name, value in self.options.items() if value is not None}

    @property
    def ends_with_reply(self) -> bool:
        last = self.messages[-1] if self.messages else {}
        return last.get("role") == "assistant" and not last.get("tool_calls")

    def continue_reply(self) -> None:
        """Take a final assistant message as the start of the reply."""
        messages = self.messages or []
        if not self.ends_with_reply:
            message = "it needs a final assistant message that has no calls"
            raise RequestError(message, "continue_final_message")
        if messages[-1].get("reasoning_content"):
            variables = self.options.get("template_vars", {})
            self.options["template_vars"] = variables | {"continue_final_message": True}
            return
        self.messages = messages[:-1]
        prefill = messages[-1]["content"]
        if isinstance(prefill, list) and all("text" in part for part in prefill):
            prefill = "\n".join(part["text"] for part in prefill)
        if prefill:  # an answer, which must not land in a thought that the template opens
            self.options = {"reasoning": False, **self.options, "prefill": prefill}

    def set_verbosity(self, verbosity: str | None) -> None:
        """Open models have no setting for it, so the system message asks for it."""
        if verbosity not in _VERBOSITY or self.messages is None:
            return
        sentence = _VERBOSITY[verbosity]
        messages = self.messages
        if not messages or messages[0]["role"] not in ("system", "developer"):
            self.messages = [{"role": "system", "content": sentence}, *messages]
            return
        content = messages[0]["content"]
        if isinstance(content, str):
            content = f"{content}\n\n{sentence}"
        else:
            content = [*content, {"type": "text", "text": sentence}]
        self.messages = [messages[0] | {"content": content}, *messages[1:]]

    def count(self, served: ServedModel) -> int:
        """The tokens of the conversation's prompt."""
        options = model_options.for_call(Model.chat_tokens, self._options(served))
        with self._attributed():
            messages = _images.decoded(self.messages or [])
            if _n_characters([messages, options]) > _LONGEST_COUNTED:
                raise ValueError(f"it has more than {_LONGEST_COUNTED:,} characters")
            return len(served.model.chat_tokens(messages, **options))

    def start(self, served: ServedModel, client: str) -> list[Generation]:
        """`n` generations for each prompt, in order."""
        context = served.context
        samplers = self._samplers(served)
        options = self._options(served) | self.body.caching(client, served.defaults)
        if options.get("draft", "auto") is None:  # which changes only the speed
            options.pop("prediction", None)
        started: list[Generation] = []
        try:
            with self._attributed():
                if self.messages is not None:
                    messages = _images.decoded(self.messages)
                    started += context.chat_many(messages, samplers, **options)
                else:
                    options = model_options.for_call(Context.generate, options)
                for prompt in self.prompts:
                    started += _continuations(context, prompt, samplers, options)
        except BaseException:
            for generation in started:
                generation.cancel()
            raise
        return started

    def _options(self, served: ServedModel) -> Json:
        options = model_options.overridden(served.defaults, self.options)
        variables = self.options.get("template_vars")
        if variables:
            options["template_vars"] = (served.defaults.get("template_vars") or {}) | variables
            if "enable_thinking" in variables and "reasoning" not in self.options:
                options.pop("reasoning", None)
        if self.body.lora:
            adapters = list(served.defaults.get("loras") or ())
            if any(chosen.id >= len(adapters) for chosen in self.body.lora):
                raise RequestError(f"{served.name} has {len(adapters)} adapters", "lora")
            options["loras"] = {adapters[each.id]: each.scale for each in self.body.lora}
        return options

    def _samplers(self, served: ServedModel) -> list[Sampler]:
        settings = self.body.sampling()
        size = len(served.model.vocab)
        if any(token >= size for token in settings.get("logit_bias", ())):
            raise RequestError(f"the model's token ids are below {size}", "logit_bias")
        if self.body.ignore_eos:
            banned = dict.fromkeys(served.end_tokens(), -math.inf)
            settings["logit_bias"] = settings.get("logit_bias", {}) | banned
        if "logit_bias" in settings:
            settings["logit_bias"] = served.logit_bias() | settings["logit_bias"]
        if self.processors:
            settings["processors"] = self.processors
        seed = settings.pop("seed", served.seed)
        is_random = seed in (None, -1)  # as llama.cpp's server has it
        seeds = [None if is_random else (seed + index) % _SEEDS for index in range(self.n)]
        with attributed_to("logit_bias", {name: name for name in settings}):
            return [served.sampler(**settings, seed=seed) for seed in seeds]

    def _attributed(self) -> AbstractContextManager[None]:
        return attributed_to(self.fields.get("messages", "messages"), {**_FIELDS, **self.fields})


def _n_characters(value: object) -> int:
    if isinstance(value, dict):
        return sum(map(_n_characters, value.items()))
    if isinstance(value, list | tuple):
        return sum(map(_n_characters, value))
    return len(value) if isinstance(value, str) else 1


def _continuations(
    context: Context, prompt: str | list[int], samplers: list[Sampler], options: Json
) -> Iterator[Generation]:
    """A client that sends a bare prompt is its own template, so its control tokens count."""
    parse_special = "suffix" not in options
    first = context.generate(prompt, sampler=samplers[0], parse_special=parse_special, **options)
    yield first
    rest = {name: value for name, value in options.items() if name != "suffix"}
    for sampler in samplers[1:]:
        yield context.generate(first.prompt_tokens, sampler=sampler, **rest)


class Writer:
    """Puts a task's generations in a dialect. A reply that is not streamed drops the frames."""

    def __init__(self, served: ServedModel, task: GenerationTask) -> None:
        self.served = served
        self.task = task
        self.generations: list[Generation] = []
        self.results: dict[int, Result] = {}
        self.n_reasoning = 0  # tokens

    def start(self, client: str) -> "Writer":
        self.generations = self.task.start(self.served, client)
        return self

    def take(self, index: int, item: Event | Result) -> Iterable[Frame]:
        if isinstance(item, Result):
            self.results[index] = item
            return self.ended(index, item)
        if item.kind == "reasoning":
            self.n_reasoning += len(item.tokens)
        return self.event(index, item)

    def usage(self) -> tuple[int, int, int]:
        """The tokens of the prompts, each counted once, those of them cached, and the outputs'."""
        results = [self.results[index] for index in sorted(self.results)]
        firsts = results[:: self.task.n]
        return (
            sum(len(result.prompt_tokens) for result in firsts),
            sum(result.n_cached for result in firsts),
            sum(len(result.tokens) for result in results),
        )

    def opening(self) -> Iterator[Frame]:
        yield from ()

    def event(self, index: int, event: Event) -> Iterator[Frame]:
        raise NotImplementedError

    def ended(self, index: int, result: Result) -> Iterator[Frame]:
        raise NotImplementedError

    def closing(self) -> Iterator[Frame]:
        yield from ()

    def failure(self, error: RequestError) -> Iterator[Frame]:
        yield error.for_openai()

    def whole(self) -> Json | str:
        raise NotImplementedError


def is_cut_short(result: Result) -> bool:
    return result.finish_reason not in ("end", "stop")
