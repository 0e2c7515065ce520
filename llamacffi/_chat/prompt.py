"""Turns a chat into a prompt, and says how its reply begins."""

import functools
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from llamacffi._chat import messages as checking
from llamacffi._chat import reasoning, trimming
from llamacffi._chat.escaping import SpecialTokenEscaper
from llamacffi._chat.format.definition import ChatFormat, is_tag, words
from llamacffi._chat.format.derive import format_of
from llamacffi._chat.media import audio, images
from llamacffi._chat.messages import Message
from llamacffi._chat.parser import whole
from llamacffi._chat.parser.start import Start, ends_with, format_after, start_after
from llamacffi._chat.prompt_options import PromptOptions
from llamacffi._chat.rendering.renderer import Renderer
from llamacffi._chat.template import jinja as templates
from llamacffi._chat.tools import Tools
from llamacffi._engine.kv_cache.entries import common_prefix
from llamacffi._engine.request import Prompt
from llamacffi._grammar.json_schema.prepare import as_written
from llamacffi._grammar.matcher import CONSTRAINT_NAMES
from llamacffi._native.mtmd import Chunk, Projector
from llamacffi._native.tokenizer.tokenizer import Tokenizer
from llamacffi._utils import checks, limits
from llamacffi._utils.errors import ContextFullError, ModelError

Image = Callable[[], list[int | Chunk]]  # splits an image, if it is not trimmed away first

_NEXT_TURN = [{"role": "assistant", "content": "x"}, {"role": "user", "content": "x"}]


@dataclass(kw_only=True)
class ReplyPrompt(Prompt):
    format: ChatFormat
    start: Start  # before any prefill
    is_in_content: bool  # it ends with the marker that opens the content


class ChatPrompt:
    def __init__(
        self,
        vocab: Tokenizer,
        projector: Projector | None,
        messages: Iterable[object],
        options: PromptOptions,
    ) -> None:
        self._vocab = vocab
        self._projector = projector
        self._escaper: SpecialTokenEscaper[Image] = SpecialTokenEscaper(vocab)
        with checks.argument("tools"):
            self.tools = Tools(options.get("tools"))
        with checks.argument("tool_choice"):
            self.choice = self.tools.choice(
                options.get("tool_choice"), options.get("parallel_tool_calls")
            )
        show_schema = options.get("show_schema")
        checks.flag("show_schema", show_schema)
        self._has_constraint = any(options.get(name) is not None for name in CONSTRAINT_NAMES)
        self._template = _template(vocab, options.get("template"), bool(self.tools.listed))
        self.format = format_of(self._template)
        given = checking.checked(messages, self._attach, self._escaper.part_break)
        self._messages = [_taken_apart(message, self.format, self.tools) for message in given]
        prefill = options.get("prefill")
        self.prefill = "" if prefill is None else checks.text("prefill", prefill)

        with checks.argument("template_vars"):
            variables = _variables(options.get("template_vars"))
        self._continues = bool(variables.get("continue_final_message"))
        self._is_constrained = self._has_constraint or self.choice.is_required
        self.reasoning = reasoning.resolve(
            options.get("reasoning"),
            self.format.toggle,
            variables,
            is_constrained=self._is_constrained,
        )
        names = {f"{name}_token": _name(vocab, vocab.named[name]) for name in ("bos", "eos", "pad")}
        if self.tools.functions and (self.choice.is_required or not self.choice.schemas):
            names["tool_choice"] = "required" if self.choice.is_required else "none"
        json_schema = options.get("json_schema")
        is_shown = json_schema is not None and show_schema is not False
        self._renderer = Renderer(
            self._template,
            self.format,
            self._escaper,
            self.tools,
            names | self.reasoning.variables | variables,
            may_call=bool(self.choice.schemas),
            schema=as_written(json_schema) if is_shown else None,
        )
        self._opens_reply = not self._continues and variables.get("add_generation_prompt", True)

    def whole(self, n_ctx: int | None = None) -> ReplyPrompt:
        """Raises early for messages that are far too long for `n_ctx`."""
        if n_ctx:
            self._check_may_fit(self._messages, n_ctx)
        return self._prompt(self._messages, n_ctx)

    def trimmed(self, limit: int, n_ctx: int) -> ReplyPrompt:
        """The end of the conversation, within `limit` unless its last step alone is longer."""

        @functools.cache
        def kept_from(start: int) -> ReplyPrompt:
            kept = trimming.kept(self._messages, start)
            self._check_may_fit(kept, n_ctx)
            prompt = self._prompt(kept, n_ctx)
            prompt.n_trimmed = len(self._messages) - len(kept)
            return prompt

        def length(start: int) -> float:
            try:
                return kept_from(start).n_cells
            except ContextFullError:
                return math.inf

        return kept_from(trimming.start(self._messages, length, limit))

    def _check_may_fit(self, messages: list[Message], n_ctx: int) -> None:
        """Refuse a conversation that is far too long.

        The assistant's texts do not count, since templates may drop them.
        """
        said = [self.prefill, *(m["content"] for m in messages if m["role"] != "assistant")]
        self._vocab.check_may_fit("the conversation", "\n".join(said), n_ctx)

    def _attach(self, name: str, part: Mapping[str, Any]) -> str:
        projector = self._projector
        is_audio = part["type"] in audio.PART_TYPES
        what = "audio" if is_audio else "an image"
        if not projector:
            raise ModelError(f"{name} has {what}, but the model was loaded without mmproj")
        if not (projector.sample_rate if is_audio else projector.reads_images):
            raise ModelError(f"{name} has {what}, which this model's projector does not read")
        if is_audio:
            file = audio.encoded(part, projector.sample_rate)
            split = functools.partial(projector.split_audio, file)
        else:
            split = functools.partial(projector.split, images.loader(part))
        return self._escaper.placeholder(functools.cache(split))

    def _prompt(self, messages: list[Message], n_ctx: int | None = None) -> ReplyPrompt:
        vocab = self._vocab
        escaper = self._escaper
        text = self._renderer.render(messages)
        plain = escaper.without_sentinels(text)
        if n_ctx:
            vocab.check_may_fit("the conversation", plain, n_ctx, parse_special=True)
        chat_format = format_after(plain, self.format)
        lead = self._lead_in(plain, chat_format) if self._opens_reply else ""
        prompt = ReplyPrompt(
            [],
            format=chat_format,
            start=start_after(plain + lead, chat_format, is_new_turn=not self._continues),
            is_in_content=ends_with(plain + lead, chat_format.content_open),
        )
        text += lead + escaper.protect(self.prefill, spared=self._renderer.own_markers)
        items = list(escaper.tokenize(text, self._template.source))
        if vocab.adds["bos"] and (bos := vocab.named["bos"]) is not None and items[:1] != [bos]:
            prompt.tokens.append(bos)
        for item in items:
            if n_ctx and len(prompt.tokens) > n_ctx and not isinstance(item, int):
                raise ContextFullError(
                    f"the prompt has more tokens and media than the {n_ctx} positions that there "
                    "is room for",
                    needed=len(prompt.tokens),
                    available=n_ctx,
                )
            for part in [item] if isinstance(item, int) else item():
                if isinstance(part, int):
                    prompt.tokens.append(part)
                else:
                    prompt.images[len(prompt.tokens)] = part
                    prompt.tokens += [part.key] * part.n_positions
        if prompt.tokens and prompt.tokens[-1] < 0:
            raise ValueError("the prompt ends with media, which gives no logits to go on from")
        prompt.n_lasting = functools.cache(
            functools.partial(self._n_lasting, messages, prompt.tokens)
        )
        return prompt

    def _lead_in(self, text: str, chat_format: ChatFormat) -> str:
        """What the template's prompt lacks, for the reply to start where it is wanted."""
        thought = chat_format.thought
        is_on = self.reasoning.is_on
        # A grammar starts as soon as no thought is open, so the model could not open one itself.
        must_think = is_on and self._is_constrained and thought.is_native
        lead = ""
        if start_after(text, chat_format, is_new_turn=True).in_thought:
            if is_on is not False:
                return ""
            lead = thought.close.lstrip() + thought.bridge
        elif ends_with(text, chat_format.content_open):
            return chat_format.content_close if self.choice.is_required else ""
        elif must_think and not ends_with(text, thought.close):
            return thought.open
        is_text = bool(self.prefill) and not any(map(is_tag, words(self.prefill)[:1]))
        is_answer = (self._has_constraint or is_on is False) and not self.choice.schemas
        opens_content = (is_text or is_answer) and chat_format.content_open.strip()
        return lead + chat_format.content_open if opens_content else lead

    def _n_lasting(self, messages: list[Message], tokens: list[int]) -> int | None:
        try:
            return common_prefix(tokens, self._prompt(messages + _NEXT_TURN).tokens)
        except (ValueError, ModelError):  # the template wants another order of roles
            return None


def _template(vocab: Tokenizer, source: str | None, has_tools: bool) -> templates.Template:
    if source is not None:
        with checks.argument("template"):
            return templates.of_source(source)
    metadata = vocab.model.header.metadata
    key = "tokenizer.chat_template"
    source = (has_tools and metadata.get(f"{key}.tool_use")) or metadata.get(key)
    if source:
        return templates.compiled(str(source))
    raise ModelError("this model has no chat template: pass template=, or use generate()")


def _variables(given: Mapping[str, Any] | None) -> dict[str, Any]:
    if not isinstance(given, Mapping | None):
        raise TypeError(f"template_vars must be a dict, not {type(given).__name__}")
    variables = dict(given or {})
    limits.characters("template_vars", variables)
    taken = {"messages", "tools"}.intersection(variables)
    if taken:
        raise ValueError(f"template_vars cannot set {min(taken)}, which is chat()'s own")
    if variables.get("continue_final_message") and variables.get("add_generation_prompt"):
        raise ValueError("continue_final_message and add_generation_prompt cannot be combined")
    return variables


def _name(vocab: Tokenizer, token: int | None) -> str:
    return "" if token is None else vocab.name(token)


def _taken_apart(message: Message, chat_format: ChatFormat, tools: Tools) -> Message:
    """`Result.text` as content, where the template writes each part's markers itself."""
    starts = (
        chat_format.thought.open,
        chat_format.content_open,
        chat_format.thought.close,
        *chat_format.calls.other_firsts,
    )
    markers = {words(start)[0] for start in starts if words(start) and is_tag(words(start)[0])}
    text = message["content"]
    is_framed = message["role"] == "assistant" and chat_format.content_open.strip()
    if not (is_framed and any(marker in text for marker in markers)):
        return message
    parsed = whole.parse(text, chat_format, tools.schemas or None, "")
    return message | checking.checked([parsed], lambda *_: "", "")[0]
