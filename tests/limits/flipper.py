"""Uses GGUF files that each have one bit changed, and prints how each use ended.

Each line of stdin is `[kind, file, bit, model]`, and is tried in a fork of this process.
"""

import json
import os
import resource
import signal
import sys
import tempfile
from pathlib import Path

import numpy as np

import llamacffi

IMAGE = [{"type": "image", "image": np.zeros((20, 20, 3), np.uint8)}, {"type": "text", "text": "a"}]
TEXT = "Ab\n中 \U0001f600"


def generate(model, loras=None):
    context = model.context(n_ctx=256, n_threads=1)
    context.generate(TEXT, max_tokens=3, loras=loras).result()
    return context


def use(kind, path, base):
    if kind == "projector":
        context = llamacffi.Model(base, mmproj=path).context(n_threads=1)
        context.chat([{"role": "user", "content": IMAGE}], max_tokens=1).result()
    elif kind == "adapter":
        model = llamacffi.Model(base)
        generate(model, {model.lora(path): 1.0})
    else:
        model = llamacffi.Model(path)
        model.vocab.detokenize(range(len(model.vocab)), special=True)
        model.vocab.tokenize("".join(map(chr, range(1, 256))))
        model.embed(TEXT, pooling="mean", n_threads=1) if kind == "encoder" else generate(model)


def attempt(kind, path, base):
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30,) * 2)
    signal.alarm(60)
    try:
        use(kind, path, base)
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return "works"


def main(scratch):
    llamacffi.Model, llamacffi.load()
    for line in sys.stdin:
        kind, original, bit, base = json.loads(line)
        data = bytearray(Path(original).read_bytes())
        data[bit // 8] ^= 1 << bit % 8
        (path := scratch / "changed.gguf").write_bytes(data)
        with tempfile.TemporaryFile("w+", errors="replace") as said:
            if not (child := os.fork()):
                os.dup2(said.fileno(), 2)
                os.write(2, attempt(kind, path, base).encode(errors="replace"))
                os._exit(0)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            said.seek(0)
            print(json.dumps([status, said.read()]), flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
