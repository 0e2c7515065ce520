"""A multimodal projector, which turns images and audio into chunks that a context can evaluate."""

import copy
import functools
import hashlib
import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeAlias

import cachetools
import numpy as np
from numpy.typing import NDArray

from llamacffi import params, raw
from llamacffi._gguf import file_identity, validation
from llamacffi._gguf import reader as gguf
from llamacffi._interop import Floats
from llamacffi._loader import compat, log
from llamacffi._native import audio_decoding, context
from llamacffi._native.model import NativeModel
from llamacffi._native.resource import Resource
from llamacffi._native.worker import in_thread
from llamacffi._utils import locks, system
from llamacffi._utils.errors import ModelError
from llamacffi._utils.locks import cached_property

Pixels: TypeAlias = NDArray[np.uint8]


_DECODED_BYTES = 48 << 20


@dataclass(eq=False)
class _Media:
    """An image or a recording.

    Its chunks take tens of megabytes, so they exist only while they are evaluated.
    """

    load: Callable[[], Pixels | Floats]
    native_chunks: Any = None


@dataclass(frozen=True)
class Chunk:
    """An image or one tile of it, or a stretch of audio.

    In a token list it stands as `key`, once for each position. Keys are negative and come from
    the data, so prefix matching tells media apart with no further help.
    """

    projector: "Projector"
    media: _Media
    index: int  # among the native chunks
    is_last: bool  # of its media's chunks
    key: int
    n_positions: int
    n_cells: int  # more than the positions where a model's rotary encoding is two-dimensional
    is_causal: bool


class _Tile(NamedTuple):
    """Idefics 3 and SmolVLM enlarge any image and cut it into tiles, which an overview follows."""

    side: int  # in pixels
    n_cells: int

    @classmethod
    def of(cls, metadata: Mapping[str, Any]) -> Self | None:
        if metadata.get("clip.projector_type") != "idefics3":
            return None
        side = metadata["clip.vision.image_size"]
        patch = metadata["clip.vision.patch_size"]
        scale = metadata.get("clip.vision.projector.scale_factor") or 1
        return cls(side, (side // patch // scale) ** 2)

    def within(self, parts: list[int | Chunk], limit: int, side: int) -> list[int | Chunk]:
        """The overview alone, with its markers, if the tiles are too many or show no more."""
        places = [index for index, part in enumerate(parts) if isinstance(part, Chunk)]
        if len(places) > 2 and side > self.side and len(places) * self.n_cells <= limit:
            return parts
        return parts[max(places[-1] - 2, 0) :]


class Projector:
    def __init__(
        self, native_model: NativeModel, path: Path, max_tokens: int | None = None
    ) -> None:
        """`max_tokens` bounds the cells of one image."""
        compat.require("images", "mtmd_init_from_file")
        header = gguf.read(path, "projector")
        validation.check(header)
        audio_decoding.check_usable(header)
        self._max_tokens = max_tokens
        self._tile = _Tile.of(header.metadata)
        self._native_model = native_model
        self._path = path
        self.stamps = header.stamps
        self._encoding = locks.reentrant()  # contexts share the projector's output buffer
        # The latest media stay decoded until they are evaluated. A long queue decodes again.
        self._decoded = cachetools.LRUCache[_Media, Pixels | Floats](_DECODED_BYTES, _n_bytes)
        self._decoded_lock = locks.reentrant()
        self._resource = in_thread(self._load)
        self._capacity: int = params.to_c("llama_context_params").n_ubatch

    def for_batches_of(self, capacity: int) -> Self:
        """The same projector, for a context that evaluates this many positions at once."""
        fitted = copy.copy(self)
        fitted._capacity = capacity  # noqa: SLF001
        return fitted

    def _load(self) -> Resource[Any]:
        lib = raw.lib
        parent = self._native_model.resource
        struct = params.to_c(
            "mtmd_context_params",
            use_gpu=bool(self._native_model.devices),
            print_timings=False,
            n_threads=system.default_threads(),
            warmup=False,
        )
        limit = self._max_tokens
        if limit:  # which for mtmd does not count an overview
            struct.image_max_tokens = max(limit - (self._tile.n_cells if self._tile else 0), 1)
            # The model's own minimum could be above the limit, or be rounded up past it.
            struct.image_min_tokens = min(-(-struct.image_max_tokens // 4), 64)
        with parent as model, log.errors() as errors:
            pointer = lib.mtmd_init_from_file(os.fsencode(self._path), model, struct)
            if not pointer:
                raise ModelError(f"the projector {self._path} does not fit this model", errors)
            resource = Resource("projector", pointer, lib.mtmd_free, parent, survives_fork=False)
            self.reads_images: bool = lib.mtmd_support_vision(pointer)
            self.sample_rate = 0  # if it reads no audio
            if lib.mtmd_support_audio(pointer):
                self.sample_rate = compat.audio_sample_rate(pointer)
            if not (self.reads_images or self.sample_rate):
                raise ModelError(f"the projector {self._path} reads neither images nor audio")
        return resource

    @cached_property
    def fingerprint(self) -> str:
        return file_identity.fingerprint(self.stamps)

    def split(self, load: Callable[[], Pixels]) -> list[int | Chunk]:
        """The chunks of an RGB image, with the tokens that the model expects around them.

        The image is scaled down until it is within the limit, and until each chunk whose positions
        all attend to one another fits a batch.
        """
        limit = self._max_tokens or math.inf
        n_before = 0
        scales: list[float] = []  # by which it is shrunk, in turn
        image = _Media(lambda: _plain(functools.reduce(_shrunk, scales, load())))
        pixels = load()
        while True:
            parts = in_thread(functools.partial(self._split, image, _plain(pixels)))
            if self._tile and self._max_tokens:
                parts = self._tile.within(parts, self._max_tokens, max(pixels.shape[:2]))
            chunks = [part for part in parts if isinstance(part, Chunk)]
            total = sum(chunk.n_cells for chunk in chunks)
            largest = max((chunk.n_cells for chunk in chunks if not chunk.is_causal), default=0)
            excess = max(largest / self._capacity, total / limit)
            if excess <= 1:
                return parts
            if max(pixels.shape[:2]) > 1:
                with self._decoded_lock:
                    self._decoded.pop(image, None)
                scales.append(min(0.97, excess**-0.5) if total != n_before else 0.8)
                pixels = _shrunk(pixels, scales[-1])
                n_before = total
            elif total > limit:
                raise ValueError(
                    f"an image takes at least {total} positions in this model, but "
                    f"image_max_tokens is {limit}"
                )
            else:
                raise ValueError(
                    f"an image takes at least {largest} positions, which this model must evaluate "
                    f"at once: make the context with n_batch and n_ubatch of {largest} or more"
                )

    def split_audio(self, file: bytes) -> list[int | Chunk]:
        """The chunks of a recording, with the tokens that the model expects around them."""

        def load() -> Floats:
            with self._resource as projector:
                return audio_decoding.samples(projector, file)

        parts = in_thread(lambda: self._split(_Media(load), load()))
        for chunk in parts:
            if isinstance(chunk, Chunk) and not chunk.is_causal and chunk.n_cells > self._capacity:
                raise ValueError(
                    f"the audio takes {chunk.n_cells} positions, which this model must evaluate at "
                    "once: make the context with n_batch and n_ubatch as large"
                )
        return parts

    def _tokenize(self, values: Pixels | Floats, *, only_count: bool = False) -> Any:
        """The `mtmd_input_chunks` of pixels or of samples."""
        ffi = raw.ffi
        lib = raw.lib
        if values.ndim == 1:
            what = "this audio"
            pointer = lib.mtmd_bitmap_init_from_audio(
                len(values), ffi.from_buffer("float[]", values)
            )
        else:
            height, width, _ = values.shape
            what = f"a {width}x{height} image"
            data = ffi.NULL if only_count else ffi.from_buffer("unsigned char[]", values)
            pointer = lib.mtmd_bitmap_init(width, height, data)
        bitmap = ffi.gc(pointer, lib.mtmd_bitmap_free)
        chunks = ffi.gc(lib.mtmd_input_chunks_init(), lib.mtmd_input_chunks_free)
        text = compat.mtmd_text(lib.mtmd_default_marker())
        with self._resource as projector, log.errors() as errors:
            if lib.mtmd_tokenize(projector, chunks, text, [bitmap], 1):
                raise ModelError(f"the projector cannot read {what}", errors)
        return chunks

    def _split(self, media: _Media, values: Pixels | Floats) -> list[int | Chunk]:
        ffi = raw.ffi
        lib = raw.lib
        if values.nbytes <= _DECODED_BYTES:
            with self._decoded_lock:
                self._decoded[media] = values
        chunks = self._tokenize(values, only_count=compat.counts_without_pixels())
        digest = hashlib.sha256(repr(values.shape).encode())
        digest.update(values.data)
        parts: list[int | Chunk] = []
        listed = [
            lib.mtmd_input_chunks_get(chunks, n) for n in range(lib.mtmd_input_chunks_size(chunks))
        ]
        is_text = [
            lib.mtmd_input_chunk_get_type(chunk) == lib.MTMD_INPUT_CHUNK_TYPE_TEXT
            for chunk in listed
        ]
        for index, chunk in enumerate(listed):
            if is_text[index]:
                count = ffi.new("size_t *")
                tokens = lib.mtmd_input_chunk_get_tokens_text(chunk, count)
                ids = [tokens[i] for i in range(count[0])]
                parts += ids
                if min(ids, default=0) < 0:
                    raise ModelError(f"this model lacks the tokens that {self._path} needs")
            else:
                digest.update(b"next tile")
                with self._resource as projector:
                    both_ways = compat.call(
                        "mtmd_decode_use_non_causal", ctx=projector, chunk=chunk
                    )
                parts.append(
                    Chunk(
                        self,
                        media,
                        index,
                        is_last=all(is_text[index + 1 :]),
                        key=~(int.from_bytes(digest.digest()[:8]) >> 1),
                        n_positions=lib.mtmd_input_chunk_get_n_pos(chunk),
                        n_cells=lib.mtmd_input_chunk_get_n_tokens(chunk),
                        is_causal=not both_ways,
                    )
                )
        return parts

    def evaluate(
        self, chunk: Chunk, target: context.NativeContext, sequence: int, position: int
    ) -> context.Status:
        ffi = raw.ffi
        lib = raw.lib
        media = chunk.media
        chunks = media.native_chunks
        if chunks is None:
            with self._decoded_lock:
                values = self._decoded.pop(media, None)
            chunks = self._tokenize(media.load() if values is None else values)
        media.native_chunks = None if chunk.is_last else chunks
        pointer = lib.mtmd_input_chunks_get(chunks, chunk.index)
        with self._resource as projector, self._encoding, log.errors() as errors:
            if lib.mtmd_encode_chunk(projector, pointer):
                raise ModelError("the projector failed to encode its input", errors)
            code = compat.call(
                "mtmd_helper_decode_image_chunk",
                ctx=projector,
                lctx=target.ptr,
                chunk=pointer,
                encoded_embd=lib.mtmd_get_output_embd(projector),
                n_past=position,
                seq_id=sequence,
                n_batch=target.capacity,
                new_n_past=ffi.new("llama_pos *"),
                callback=ffi.NULL,
                user_data=ffi.NULL,
            )
        return context.status(code, errors)


def _n_bytes(values: Pixels | Floats) -> int:
    return values.nbytes


def _plain(pixels: Pixels) -> Pixels:
    for axis in (0, 1):
        if pixels.shape[axis] == 1:  # some builds abort on that
            pixels = pixels.repeat(2, axis)
    return np.ascontiguousarray(pixels)


def _shrunk(pixels: Pixels, scale: float) -> Pixels:
    """Each new pixel is the mean of those that it covers. Pillow may not be installed."""
    values: NDArray[Any] = pixels.astype(np.float32)
    for axis in (0, 1):
        size = values.shape[axis]
        edges = np.linspace(0, size, max(int(size * scale), 1) + 1).astype(np.intp)
        widths = np.diff(edges).reshape(-1, *[1] * (2 - axis))
        values = np.add.reduceat(values, edges[:-1], axis) / widths
    return np.asarray(np.rint(values), np.uint8)
