"""`Model`, the root of the safe layer."""

import functools
import numbers
from collections.abc import Iterable, Mapping
from enum import IntEnum
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal, Unpack, overload

import numpy as np

from llamacffi._api import fim_prompt, vocab
from llamacffi._api.context import Context
from llamacffi._api.handle import Handle, unwrap
from llamacffi._api.lora import Lora
from llamacffi._api.sampler import Sampler
from llamacffi._api.signatures import spelt_out
from llamacffi._api.vocab import Vocab
from llamacffi._chat.prompt_options import PromptOptions
from llamacffi._engine.pooling.embedder import Embedder, Text
from llamacffi._engine.pooling.embedding_prompt import EmbeddingPrompt
from llamacffi._gguf import reader as gguf
from llamacffi._hub import resolve as hub
from llamacffi._interop import Floats
from llamacffi._loader import compat, log
from llamacffi._native import devices, passthrough, pooler
from llamacffi._native.lora import Adapter
from llamacffi._native.model import NativeModel, Progress
from llamacffi._native.mtmd import Projector
from llamacffi._native.offload import fitting
from llamacffi._native.tokenizer.tokenizer import Tokenizer
from llamacffi._sampling import parameters
from llamacffi._utils import checks
from llamacffi._utils.files import StrPath, to_path

if TYPE_CHECKING:
    from llamacffi._generated.options import llama_context_params, llama_model_params

    class ContextOptions(llama_context_params, total=False):
        cache_bytes: int | None
        cache_dir: StrPath | None
        cache_dir_bytes: int | None


class Model(Handle[NativeModel]):
    """A loaded model, which threads can share.

    It pickles as the arguments that load it again.

    Args:
        source: A GGUF file, any shard of one, or `"hf:owner/repo[:quant]"`.
        mmproj: The projector for images or audio: a file, a hub name, or `True` for the
            repository's own.
        rpc: Workers to spread the layers over, as `"host:port"`.
        progress: Called with the fraction loaded. It cancels by raising.
        image_max_tokens: The most positions that one image may take.
        n_cpu_moe: How many layers keep their experts on the CPU.
        **model_params: Fields of `llama_model_params`. With no `n_gpu_layers`, or -1, as much
            is offloaded as fits.

    Raises:
        ModelError: The file is no model, is damaged, or is of an unknown architecture.
        LibraryError: llama.cpp cannot be loaded, or a GPU was asked for and none works.
        MemoryError: The layers that were asked for do not fit the GPU.
    """

    def __init__(
        self,
        source: StrPath,
        *,
        mmproj: StrPath | bool | None = None,
        rpc: Iterable[str] = (),
        progress: Progress | None = None,
        image_max_tokens: int | None = None,
        n_cpu_moe: int | None = None,
        **model_params: "Unpack[llama_model_params]",
    ) -> None:
        compat.require_safe_layer()
        fields = passthrough.for_model("Model()", model_params)
        rpc = checks.items("rpc", rpc)
        if image_max_tokens is not None:
            image_max_tokens = checks.integer("image_max_tokens", image_max_tokens, 1, 1 << 16)
            if not mmproj:
                raise checks.at("image_max_tokens", ValueError("image_max_tokens needs mmproj"))
        if mmproj is True and not hub.is_name(source):
            message = "mmproj=True needs an hf: source; give the projector's path"
            raise checks.at("mmproj", ValueError(message))
        with checks.argument("source"):
            located = hub.model(source)
            header = gguf.read(located.path, "model")
        projector = None
        with checks.argument("mmproj"):
            if mmproj is True:
                projector = hub.projector_beside(str(source), located)
            elif mmproj is not None and mmproj is not False:
                projector = hub.projector(mmproj)

        chosen = devices.choose(fields, rpc)
        plan = fitting.choose_plan(header, fields, chosen, n_cpu_moe)
        is_named = bool(rpc or fields.keys() & {"devices", "main_gpu", "tensor_split"})
        fitting.check(header, plan, chosen, is_asked_for=is_named and "n_gpu_layers" not in fields)
        if model_params.get("n_gpu_layers", 0) < 0 and not chosen:
            log.logger.warning(
                "n_gpu_layers finds no GPU, so all runs on the CPU: see `llamacffi doctor`"
            )
        self._inner = NativeModel(header, fields, chosen, plan, progress)
        try:
            tokenizer = Tokenizer(self._inner)
            self._projector = None
            if projector:
                with checks.argument("mmproj"):
                    self._projector = Projector(self._inner, projector.path, image_max_tokens)
        except BaseException:
            self.close()
            raise
        self._vocab = vocab.of_model(tokenizer)
        self._recommended = parameters.recommended(header.metadata)
        self._embedder = Embedder(self._inner, tokenizer)

        self._name = str(source) if hub.is_name(source) else located.source
        # Plain values, absolute paths and commits, which mean the same in another process.
        self._source = located.source
        self._recipe: dict[str, Any] = {
            "mmproj": projector and projector.source,
            "rpc": rpc,
            "n_cpu_moe": n_cpu_moe,
            "image_max_tokens": image_max_tokens,
            **{k: int(v) if isinstance(v, IntEnum) else v for k, v in model_params.items()},
        }

    @property
    def ptr(self) -> Any:
        """The `llama_model *`, for `raw` calls."""
        return self._inner.resource.check()

    @property
    def metadata(self) -> Mapping[str, Any]:
        """The file's keys and typed values, without the tokenizer's tables."""
        return MappingProxyType(self._inner.header.metadata)

    @property
    def vocab(self) -> Vocab:
        """The model's tokenizer."""
        return self._vocab

    @property
    def n_embd(self) -> int:
        """The length of the vectors that `embed` and `embed_tokens` give."""
        return self._inner.n_embd_out

    @property
    def n_ctx_train(self) -> int:
        """The length in tokens that the model was trained for, which bounds a text to embed."""
        return self._inner.max_seq_length

    @property
    def task(self) -> Literal["generate", "embed", "rerank"]:
        """What the model was made for."""
        return pooler.task(self._inner)

    def close(self) -> None:
        """Close the model's contexts and adapters, then free it."""
        self._inner.resource.close()

    def __repr__(self) -> str:
        state = "closed " if self._inner.resource.closed else ""
        return f"<{state}Model {self._name!r}>"

    def __reduce__(self) -> Any:
        return functools.partial(type(self), **self._recipe), (self._source,)

    def context(self, **context_params: "Unpack[ContextOptions]") -> Context:
        """A context to generate in.

        Args:
            **context_params: Fields of `llama_context_params`, such as `n_ctx` and `n_threads`,
                and three more. `cache_bytes` is the host memory for checkpoints and evicted
                prefixes. `cache_dir` is a folder in which prefixes outlast the process, within
                `cache_dir_bytes`.

        Raises:
            ModelError: The model does not generate text.
            MemoryError: A cache of that `n_ctx` does not fit.
        """
        return Context(self, self._projector, context_params)

    def sampler(self, **changes: Any) -> Sampler:
        """A `Sampler` with the values that the file recommends, and then `changes`."""
        return Sampler(**self._recommended | changes)

    @spelt_out(PromptOptions)
    def chat_tokens(self, messages: Iterable[Any], **options: Unpack[PromptOptions]) -> list[int]:
        """The ids of the prompt that `Context.chat` would make, however many, with -1 for an image.

        The keywords are those of `chat` that shape its prompt.
        """
        from llamacffi._chat.prompt import ChatPrompt  # imports jinja2

        checks.options("chat_tokens()", options, PromptOptions.__annotations__)
        self._inner.resource.check()
        with checks.argument("messages"):
            vocab = unwrap(self._vocab)
            prompt = ChatPrompt(vocab, self._projector, messages, options).whole()
        return [max(token, -1) for token in prompt.tokens]

    def infill_tokens(
        self, prefix: str, suffix: str, files: Iterable[tuple[str, str]] = ()
    ) -> list[int]:
        """The ids of the prompt that `generate(prefix, suffix=suffix)` would make.

        `files` are the names and texts of other files of the project, which the model reads first.

        Raises:
            ModelError: The model cannot fill in the middle.
        """
        self._inner.resource.check()
        with checks.argument("prefix"):
            return fim_prompt.prompt(
                unwrap(self._vocab), prefix, suffix, checks.items("files", files)
            )

    def lora(self, path: StrPath) -> Lora:
        """A LoRA adapter, for `Context.set_loras` or one generation's `loras=`.

        Raises:
            ModelError: The file is no adapter, or is for another model.
        """
        self._inner.resource.check()
        with checks.argument("path"):
            return Lora(Adapter(self._inner, to_path(path)))

    def embed(
        self,
        texts: Text | Iterable[Text],
        *,
        prompt_name: str | None = None,
        prompt: str | None = None,
        pooling: Literal["mean", "cls", "last"] | int | None = None,
        normalize: bool = True,
        truncate: bool = False,
        n_threads: int | None = None,
        progress: Progress | None = None,
    ) -> Floats:
        """One vector for each text, `(n, dim)`, or `(dim,)` for a single text.

        Args:
            texts: Each is a `str`, or a list of token ids with its boundary tokens and any prompt.
            prompt_name: Which of the model's prompts goes before each text, such as `"query"`. By
                default its default prompt, if it has one.
            prompt: A text to put there instead, such as `"passage: "`.
            pooling: How the tokens' vectors become one. By default the model's own way.
            normalize: Whether to scale to unit length.
            truncate: Whether to cut a text that is too long.
            n_threads: By default the performance cores.
            progress: Called with the fraction done. It cancels by raising.

        Raises:
            ContextFullError: A text is too long. Its `index` says which.
            ModelError: The model gives no embeddings, or does not say how to pool.
        """
        batch, is_single = _batch("texts", texts)
        self._inner.check_usable()
        before = EmbeddingPrompt(self._inner.header, prompt_name, prompt)
        vectors = self._embedder.embed(batch, before, pooling, truncate, n_threads, progress)
        if normalize:
            norms = np.linalg.norm(vectors, axis=1, keepdims=True)
            vectors /= np.maximum(norms, np.finfo(np.float32).tiny)
        return vectors[0].copy() if is_single else vectors

    @overload
    def embed_tokens(  # type: ignore[overload-overlap]
        self, text: Text, *, n_threads: int | None = None, progress: Progress | None = None
    ) -> Floats: ...

    @overload
    def embed_tokens(
        self,
        text: Iterable[Text],
        *,
        n_threads: int | None = None,
        progress: Progress | None = None,
    ) -> list[Floats]: ...

    def embed_tokens(
        self,
        text: Text | Iterable[Text],
        *,
        n_threads: int | None = None,
        progress: Progress | None = None,
    ) -> Floats | list[Floats]:
        """One vector for each token of a text or of a list of ids, neither pooled nor normalised.

        A list of texts gives a list of such arrays. `vocab.offsets` says where each token lies.
        """
        batch, is_single = _batch("text", text)
        rows = self._embedder.embed_tokens(batch, n_threads, progress)
        return rows[0] if is_single else rows

    def rerank(
        self,
        query: str,
        documents: Iterable[str],
        *,
        truncate: bool = False,
        n_threads: int | None = None,
        progress: Progress | None = None,
    ) -> Floats:
        """The model's raw score for each document, in order. `truncate` cuts documents only.

        Raises:
            ContextFullError: A document is too long with the query. Its `index` says which.
            ModelError: The model is no reranker.
        """
        documents = checks.items("documents", documents)
        return self._embedder.rerank(query, documents, truncate, n_threads, progress)


def _batch(name: str, given: Text | Iterable[Text]) -> tuple[list[Text], bool]:
    """The texts, and whether there was only a text and no list of them."""
    if isinstance(given, str):
        return [given], True
    items = checks.items(name, given)
    if items and all(isinstance(item, numbers.Integral) for item in items):
        if hasattr(given, "iloc") or hasattr(given, "to_pylist"):
            raise checks.at(name, TypeError(f"{name} is a column of numbers, not of texts"))
        return [items], True
    return items, False
