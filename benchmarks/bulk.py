"""Bulk jobs and audio, through the command line and the server against the library."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks import races, texts
from llamacffi import Model, Sampler
from llamacffi.server import http_client
from tools import models


def jobs() -> Iterator[tuple[str, str]]:
    """The command's time includes starting Python, and both include loading the model."""
    embedder = models.converted(models.MINILM, "f16")
    for count in (20, 2000):
        yield f"`embed --output`, {count:,} rows", _job("embed", embedder, count)
    for count in (16, 200):
        yield f"`run --output`, {count} rows of 16 tokens", _job("run", races.smollm(), count)


def _job(command: str, path: Path, count: int) -> str:
    sentences = texts.sentences(1, count, (5, 30))

    def library() -> None:
        with Model(path) as model:
            if command == "embed":
                model.embed(sentences)
                return
            context, greedy = model.context(), Sampler(temperature=0)
            for job in [context.generate(s, max_tokens=16, sampler=greedy) for s in sentences]:
                job.result()

    url, key = ("embeddings", "input") if command == "embed" else ("completions", "prompt")
    flags = [] if command == "embed" else ["-n", "16", "--temperature", "0"]
    plain = [{"id": number, "text": text} for number, text in enumerate(sentences)]
    requests = [{"custom_id": "a", "url": f"/v1/{url}", "body": {key: text}} for text in sentences]
    seconds = [_seconds(library)]
    for rows in (plain, requests):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
            line = [sys.executable, "-m", "llamacffi", command, str(path), *flags]
            began = time.perf_counter()
            subprocess.run([*line, "-iin.jsonl", "--output=out.jsonl"], cwd=folder, check=True)
            seconds.append(time.perf_counter() - began)
    return "the library {:.1f} s, the command {:.1f} s, in OpenAI's format {:.1f} s".format(
        *seconds
    )


def late_chunking() -> Iterator[tuple[str, str]]:
    with Model(models.converted(models.MINILM, "f16")) as model:
        sentences = texts.sentences(1, 500, (5, 30))
        model.embed_tokens(sentences[:20])
        together = _seconds(lambda: model.embed_tokens(sentences))
        apart = _seconds(lambda: [model.embed_tokens(text) for text in sentences])
        yield "`embed_tokens`, 500 texts at once against one by one", f"{apart / together:.2f}"
    with Model(races.smollm()) as model:
        text = " ".join(sentences) * 20
        offsets = _seconds(lambda: model.vocab.offsets(text))
        plain = _seconds(lambda: model.vocab.tokenize(text))
        yield f"`offsets` of {len(text):,} characters", f"{offsets:.2f} s, `tokenize` {plain:.2f} s"


def audio() -> Iterator[tuple[str, str]]:
    """On a tiny model and encoder, so that our own work shows."""
    from tests.support import tiny, tiny_audio

    with tempfile.TemporaryDirectory() as folder:
        path = tiny.write(Path(folder, "model.gguf"), n_ctx=16384)
        projector = tiny_audio.write_projector(Path(folder, "projector.gguf"))
        with Model(path, mmproj=projector) as model:
            for length in (3, 600):
                yield (
                    f"{length} s of audio",
                    _audio(model, tiny_audio.wav(tiny_audio.chirp(length))),
                )


def _audio(model: Model, file: bytes) -> str:
    context = model.context()
    messages = [{"role": "user", "content": [{"type": "audio", "audio": file}]}]
    first, again = (_seconds(lambda: context.chat(messages, max_tokens=1).result()) for _ in "12")
    with http_client(context) as http:
        form = {"files": {"file": file}, "data": {"max_tokens": 1}}
        served = _seconds(lambda: http.post("/audio/transcriptions", **form).raise_for_status())  # type: ignore[arg-type]
    return f"the library {first:.2f} s, from the cache {again:.2f} s, the server {served:.2f} s"


def _seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began
