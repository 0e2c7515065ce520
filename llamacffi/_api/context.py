"""`Context`: checks each call, and hands it to the engine."""

import functools
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from llamacffi._api import continuations, fim_prompt, lora
from llamacffi._api.drafts import Drafts
from llamacffi._api.generation import Generation
from llamacffi._api.generation_options import ChatOptions, Options, request, with_sampler
from llamacffi._api.handle import Handle, unwrap
from llamacffi._api.lora import Lora
from llamacffi._api.sampler import Sampler
from llamacffi._api.sequence import Sequence
from llamacffi._api.signatures import spelt_out
from llamacffi._api.views import MakeViews, TextViews
from llamacffi._engine.disk_cache import folder
from llamacffi._engine.engine import Engine
from llamacffi._engine.jobs.job import PrefillJob
from llamacffi._engine.jobs.score import ScoreJob
from llamacffi._engine.request import Prompt, Request
from llamacffi._engine.stats import Stats
from llamacffi._gguf import reader as gguf
from llamacffi._interop import Floats
from llamacffi._loader import log
from llamacffi._native.lora import AdapterSet
from llamacffi._native.mtmd import Projector
from llamacffi._native.offload import sizing
from llamacffi._utils import checks
from llamacffi._utils.errors import ModelError
from llamacffi._utils.files import StrPath, existing_file, to_path

if TYPE_CHECKING:
    from llamacffi._api.model import Model


class Context(Handle[Engine]):
    """A cache and a scheduler, from `Model.context`. Threads and asyncio tasks can share it."""

    def __init__(
        self, model: "Model", projector: Projector | None, options: Mapping[str, Any]
    ) -> None:
        self._model = model
        self._native_model = native_model = unwrap(model)
        self._vocab = unwrap(model.vocab)
        native_model.check_usable()
        self._sampler = model.sampler()
        self._has_warned = False
        fields = dict(options)
        budget = sizing.cache_bytes(native_model, fields.pop("cache_bytes", None))
        # With no checkpoints, a sliding window can resume only from its own KV cells.
        if native_model.n_swa and not budget:
            fields.setdefault("swa_full", True)
        path = fields.pop("cache_dir", None)
        bound = fields.pop("cache_dir_bytes", None)
        settings = sizing.settings(native_model, fields)
        stamps = [*native_model.header.stamps, *(projector.stamps if projector else ())]
        if path is not None:
            self._require_plain_decoder("cache_dir")
        self._inner = Engine(
            native_model, settings, budget, folder.of(path, bound, stamps, settings)
        )
        self._projector = projector and projector.for_batches_of(self._inner.capacity)
        self._drafts = Drafts(native_model, self._inner.resource)
        self._inner.resource.close_with(self)

    @property
    def model(self) -> "Model":
        """The model that it was made from."""
        return self._model

    @property
    def ptr(self) -> Any:
        """The `llama_context *`, for `raw` calls while nothing is running."""
        return self._inner.resource.check()

    @property
    def n_ctx(self) -> int:
        """How many tokens one generation can have, with its prompt."""
        return self._inner.n_ctx

    @property
    def n_seq_max(self) -> int:
        """How many generations and Sequences can run at once."""
        return self._inner.n_seq_max

    def close(self) -> None:
        """Cancel what is running, and free the context."""
        self._inner.resource.close()

    def __repr__(self) -> str:
        state = "closed " if self._inner.resource.closed else ""
        return f"<{state}Context n_ctx={self.n_ctx} n_seq_max={self.n_seq_max}>"

    @spelt_out(Options)
    def generate(
        self,
        prompt: str | Iterable[int],
        *,
        suffix: str | None = None,
        parse_special: bool | None = None,
        **options: Unpack[Options],
    ) -> Generation:
        """A `Generation` that continues `prompt`. It starts at once, beside any others.

        Args:
            prompt: Token ids, or a text for `vocab.tokenize`.
            suffix: The text after a gap, which a code model fills in. `prompt` is the text before.
            parse_special: Whether the names of control tokens in `prompt` are those tokens, as in a
                chat that is formatted by hand. By default they are text, with one warning.
            max_tokens: The most tokens to make. By default there is no limit but the context
            length.
            stop: Texts or token ids that end the output, and are left out of it.
            sampler: How each token is chosen. By default `model.sampler()`.
            logprobs: How many of the likeliest tokens to report with each; 0 for itself alone.
            json_schema: A schema, or a type that pydantic can describe, for the output to fit.
            regex: A pattern for the output to match.
            grammar: GBNF or Lark for the output to fit. At most one of these three can be given.
            draft: The source of draft tokens, for speculative decoding. `"lookup"` repeats earlier
                text, and `"auto"`, the default, also uses the model's own heads. Or a smaller
                `Model`, the file of one or of draft heads, or `None`.
            prediction: A text that the output is expected to resemble, for drafts.
            prompt_logprobs: As `logprobs`, for the prompt's tokens.
            loras: Adapters and their scales, in place of the context's own.
            cache_salt: A secret. Prefixes are shared only between generations with equal ones.
            cache_prompt: `False` neither reuses a prefix nor leaves one. `"blocks"` reuses only
                whole messages and blocks of 64 tokens, so that a hit confirms no single token.

        Raises:
            ContextFullError: The prompt is longer than the context length.
            ModelError: There is a `suffix`, and the model cannot fill in the middle.
            ValueError: An option is out of range, or a constraint cannot be compiled.
        """
        checked = self._request("generate()", options, ["suffix", "parse_special"])
        checks.flag("parse_special", parse_special)
        with checks.argument("prompt"):
            if suffix is None:
                if parse_special is None and isinstance(prompt, str):
                    self._warn_of_control_tokens(prompt)
                return self._start(Prompt(self._tokens(prompt, bool(parse_special))), checked)
            if parse_special:
                message = "parse_special cannot be combined with suffix, whose markers are added"
                raise checks.at("parse_special", ValueError(message))
            prefix = checks.text("prompt", prompt)
            for text in (prefix, checks.text("suffix", suffix)):
                self._vocab.check_may_fit("the text", text, self.n_ctx)
            return self._start(Prompt(fim_prompt.prompt(self._vocab, prefix, suffix)), checked)

    @spelt_out(ChatOptions)
    def chat(self, messages: Iterable[Any], **options: Unpack[ChatOptions]) -> Generation:
        """A `Generation` of the assistant's reply. It takes the options of `generate` too.

        Args:
            messages: The conversation, in OpenAI's shape.
            tools: What the model may call: Python functions, or dicts in OpenAI's shape.
            template: Jinja source to use in place of the model's.
            template_vars: More variables for the template.
            trim: Whether to drop the oldest messages, in large blocks, so that there is room to
                reply.
            tool_choice: `"auto"`, the default, or `"none"`, `"required"` or a tool's name.
            parallel_tool_calls: `False` allows one call at most.
            reasoning: Whether to think first, how hard, or for how many tokens at most.
            prefill: Text that the reply goes on from.
            show_schema: `False` keeps a `json_schema` out of the prompt.

        Raises:
            ContextFullError: The prompt is longer than the context length.
            ModelError: The model has no chat template.
            ValueError: A message or an option is malformed, or the template refuses it.
        """
        return self._chat("chat()", messages, None, options)[0]

    def chat_many(
        self,
        messages: Iterable[Any],
        samplers: Iterable[Sampler],
        **options: Unpack[ChatOptions],
    ) -> list[Generation]:
        """A reply for each sampler, from a prompt that is built once. It takes `chat`'s options."""
        if options.get("sampler") is not None:
            message = "chat_many() takes its samplers as a list, and no sampler="
            raise checks.at("sampler", TypeError(message))
        return self._chat("chat_many()", messages, checks.items("samplers", samplers), options)

    def score(self, text_or_tokens: str | Iterable[int]) -> Floats:
        """The log-probability of each token after the first, as float32.

        Raises:
            ContextFullError: The text is longer than the context length.
        """
        self._require_plain_decoder("score()")
        with checks.argument("text_or_tokens"):
            tokens = self._tokens(text_or_tokens)
            self._inner.check_fits("the text", len(tokens))
        if len(tokens) < 2:
            return np.empty(0, np.float32)
        job = functools.partial(ScoreJob, Prompt(tokens), 1)
        scores: Floats = self._inner.run(job)[0]
        return scores

    def score_choices(
        self,
        prompt_or_messages: str | Iterable[int] | Iterable[Mapping[str, Any]],
        choices: Iterable[str | Iterable[int]],
    ) -> Floats:
        """The total log-probability of each choice, as what follows the prompt.

        The prompt is a text, token ids, or messages that the choices reply to, and it is evaluated
        once. A choice is a text or token ids.

        Raises:
            ContextFullError: A choice does not fit the context length. Its `index` says which.
        """
        self._require_plain_decoder("score_choices()")
        with checks.argument("prompt_or_messages"):
            prompt = _not_empty(self._prompt(prompt_or_messages))
        text = prompt_or_messages if isinstance(prompt_or_messages, str) else None

        def job(index: int, choice: str | Iterable[int]) -> Callable[..., ScoreJob]:
            if isinstance(choice, str):
                self._vocab.check_may_fit(f"choice {index}", choice, self.n_ctx)
            tokens, start = continuations.join(self._vocab, prompt.tokens, text, choice)
            if start == len(tokens):
                raise ValueError(f"choice {index} is empty")
            if not start:
                raise ValueError(f"choice {index} merges with the prompt's only token")
            whole = Prompt(tokens, prompt.images)
            self._inner.check_fits(f"choice {index} with the prompt", whole.n_cells)
            return functools.partial(ScoreJob, whole, start)

        with checks.argument("choices"):
            jobs = checks.each(checks.items("choices", choices), job)
        return np.array([scores.sum() for scores in self._inner.run(*jobs)], np.float32)

    def sequence(self) -> Sequence:
        """An empty `Sequence`, for a hand-written loop.

        Raises:
            ContextFullError: Other Sequences hold all `n_seq_max` slots.
        """
        self._require_plain_decoder("sequence()")
        return Sequence(self, self._vocab, [])

    def set_loras(self, loras: Mapping[Lora, float]) -> None:
        """Use exactly these adapters, each at its scale, and forget the cached tokens."""
        with checks.argument("loras"):
            scales = lora.scales("set_loras()", loras, self._native_model)
        self._inner.set_adapters(AdapterSet(self._inner.resource, scales))

    def stats(self) -> Stats:
        """A snapshot of the jobs, the token counts and the cache. It never waits for a step."""
        return self._inner.stats()

    def save(self, path: StrPath) -> None:
        """Write the prefix cache to `path`, which is replaced only on success.

        Raises:
            StateError: A generation or a `Sequence` is live.
            ValueError: `path` is a GGUF file, or no regular file.
        """
        self._require_plain_decoder("save()")
        self._inner.resource.check()
        with checks.argument("path"):
            target = to_path(path)
            if gguf.is_gguf(target):
                raise ValueError(f"{target} is a GGUF file, such as a model, which would be lost")
            self._inner.save(target, self._fingerprints)

    def restore(self, path: StrPath) -> None:
        """Replace the prefix cache with what `save` wrote.

        Raises:
            StateError: The file is damaged or another model's, or the context is not idle.
        """
        self._require_plain_decoder("restore()")
        self._inner.resource.check()
        with checks.argument("path"):
            for salt, tokens in self._inner.restore(existing_file(path), self._fingerprints):
                self._inner.run(functools.partial(PrefillJob, self._vocab.ids(tokens), salt))

    def _chat(
        self,
        owner: str,
        messages: Iterable[Any],
        samplers: list[Sampler] | None,
        options: ChatOptions,
    ) -> list[Generation]:
        from llamacffi._api import chat_request  # imports jinja2
        from llamacffi._chat.plan import plan
        from llamacffi._chat.prompt import ChatPrompt

        vocab = self._vocab
        checked = self._request(owner, options, ChatOptions.__annotations__)
        requests = [checked]
        if samplers is not None:
            requests = [with_sampler(checked, sampler, vocab) for sampler in samplers]
        with checks.argument("messages"):
            prepared = ChatPrompt(vocab, self._projector, messages, options)
            if options.get("trim"):
                for_reply = min(checked.max_tokens or self.n_ctx // 4, self.n_ctx // 2)
                prompt = prepared.trimmed(self.n_ctx - for_reply, self.n_ctx)
            else:
                prompt = prepared.whole(self.n_ctx)
            reply = plan(prepared, prompt, vocab, checked)
            return [
                self._start(prompt, *chat_request.with_grammar(reply, vocab, each))
                for each in requests
            ]

    def _request(self, owner: str, options: Options, also: Iterable[str] = ()) -> Request:
        self._inner.resource.check()
        return request(owner, options, self._vocab, self._inner, self._sampler, self._drafts, also)

    def _tokens(self, prompt: str | Iterable[int], parse_special: bool = False) -> list[int]:
        if not isinstance(prompt, str):
            return self._vocab.ids(prompt)
        self._vocab.check_may_fit("the text", prompt, self.n_ctx, parse_special=parse_special)
        bos = self._vocab.named["bos"]
        if parse_special and bos is not None and self._vocab.adds["bos"]:
            prompt = prompt.removeprefix(self._vocab.name(bos))  # or there would be two
        return self._vocab.tokenize(prompt, parse_special=parse_special)

    def _warn_of_control_tokens(self, prompt: str) -> None:
        name = None if self._has_warned else self._vocab.spelt_control_token(prompt)
        if name:
            self._has_warned = True
            log.logger.warning(
                "the prompt has %s, which generate() reads as plain text. For the control token "
                "pass parse_special=True, or use chat(). parse_special=False keeps it as text",
                name,
            )

    def _prompt(self, given: str | Iterable[Any]) -> Prompt:
        if not isinstance(given, str):
            given = checks.items("the prompt", given)
            if any(isinstance(item, Mapping) or hasattr(item, "model_dump") for item in given):
                from llamacffi._chat.prompt import ChatPrompt

                return ChatPrompt(self._vocab, self._projector, given, {}).whole(self.n_ctx)
        return Prompt(self._tokens(given))

    def _require_plain_decoder(self, what: str) -> None:
        if self._native_model.has_encoder:
            raise ModelError(f"{what} does not work with an encoder-decoder model")

    def _start(
        self,
        prompt: Prompt,
        checked: Request,
        make_views: MakeViews = TextViews,
    ) -> Generation:
        if checked.prompt_logprobs is not None:
            with checks.argument("prompt_logprobs"):
                self._require_plain_decoder("prompt_logprobs")
                if prompt.images:
                    raise ValueError(
                        "prompt_logprobs cannot be had for a prompt with an image or audio"
                    )
        tokens = self._inner.generate(_not_empty(prompt), checked, self._vocab)
        return Generation(self, prompt, checked, tokens, make_views)

    def _fingerprints(self) -> dict[str, str | None]:
        projector = self._projector.fingerprint if self._projector else None
        return {"model": self._native_model.fingerprint, "projector": projector}


def _not_empty(prompt: Prompt) -> Prompt:
    if not prompt.tokens:
        raise ValueError("the prompt is empty, and this model adds no token to start from")
    return prompt
