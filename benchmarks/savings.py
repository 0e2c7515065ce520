"""Work that need not be done: documents read twice, tiles of a small picture, a slow start."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import programs, races, texts
from benchmarks.timing import Spread
from llamacffi import Model, Sampler, Vocab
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
    yield "32 questions over 4 documents, in a context that holds one", f"{ratio:.2f} of the least"


def restart() -> Iterator[tuple[str, str]]:
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        for number in range(4):
            with Model(races.smollm()) as model:
                context = model.context(cache_dir=folder)
                began = time.perf_counter()
                context.generate(texts.long(0, 4000) + [1000 + number] * 8, max_tokens=1).result()
                seconds.append(time.perf_counter() - began)
    cold, warm = seconds[0], statistics.median(seconds[1:])
    figure = f"{warm:.2f} s from `cache_dir`, {cold:.1f} s without: {cold / warm:.0f} times sooner"
    yield "The first token after a restart, on 4,000 tokens", figure


def state_size() -> Iterator[tuple[str, str]]:
    sizes = []
    with tempfile.TemporaryDirectory() as folder, Model(races.smollm()) as model:
        context, path = model.context(), Path(folder, "state")
        for number in range(14):
            context.generate(texts.long(0, 1100) + [1000 + number] * 8, max_tokens=8).result()
            if number in (0, 13):
                began = time.perf_counter()
                context.save(path)
                sizes.append(
                    f"{path.stat().st_size >> 20} MiB in {time.perf_counter() - began:.1f} s"
                )
    yield "`save` after 1 and 14 questions on 1,100 tokens", " and ".join(sizes)


def trimming() -> Iterator[tuple[str, str]]:
    messages, n_read = [{"role": "system", "content": "Answer briefly."}], []
    with Model(races.smollm()) as model:
        context = model.context(n_ctx=1024)
        for question in texts.sentences(0, 80, (10, 30)):
            messages.append({"role": "user", "content": question})
            result = context.chat(
                messages, trim=True, max_tokens=32, sampler=Sampler(seed=0)
            ).result()
            messages.append(result.message)
            if result.n_trimmed:
                n_read.append(len(result.prompt_tokens) - result.n_cached)
    yield (
        "Tokens read for a turn with `trim`, in a full context of 1,024",
        f"{statistics.fmean(n_read):.0f}",
    )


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
