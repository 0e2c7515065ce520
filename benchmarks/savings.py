"""Work that need not be done: documents read twice, tiles of a small picture, a slow start."""

import time
from collections.abc import Iterator

import numpy as np

from benchmarks import programs, races, texts
from benchmarks.timing import Spread
from llamacffi import Model, Vocab
from llamacffi._api.handle import unwrap
from llamacffi._grammar.matcher import compile_constraint
from tools import models


def documents() -> Iterator[tuple[str, str]]:
    questions = [texts.long(number % 4, 600) + [1000 + number] * 8 for number in range(32)]
    with Model(races.smollm()) as model:
        context = model.context(n_ctx=1024, cache_bytes=0)
        for job in [context.generate(question, max_tokens=4) for question in questions]:
            job.result()
        ratio = context.stats().tokens_evaluated / (4 * 600 + 32 * (8 + 3))
    yield "32 questions over 4 documents, in a window that holds one", f"{ratio:.2f} of the least"


def picture() -> Iterator[tuple[str, str]]:
    path, projector = (models.converted(models.SMOLVLM, "f16", mmproj=m) for m in (False, True))
    seconds = []
    with Model(path, mmproj=projector, image_max_tokens=256) as model:
        context = model.context(n_ctx=2048)
        for shade in range(3):
            part = {"type": "image", "image": np.full((256, 256, 3), shade, np.uint8)}
            began = time.perf_counter()
            result = context.chat([{"role": "user", "content": [part]}], max_tokens=1).result()
            seconds.append(time.perf_counter() - began)
    figure = f"{result.prompt_tokens.count(-1)} positions, {Spread.of(seconds):.1f} s"
    yield "A 256-pixel picture on SmolVLM, with `image_max_tokens=256`", figure


def first_constraint() -> Iterator[tuple[str, str]]:
    path, seconds = programs.ROOT / "vendor/llama.cpp/source/models/ggml-vocab-qwen2.gguf", []
    for _ in range(5):
        with Vocab(path) as vocab:
            began = time.perf_counter()
            compile_constraint(unwrap(vocab), texts.RECORDS, None, None)
            seconds.append(time.perf_counter() - began)
    yield "The first constraint on 150,000 tokens", f"{Spread.of(seconds):.2f} s"
