"""ONNX Runtime, with the texts sorted by length so that little of a batch is padding."""

from collections.abc import Callable
from typing import Any

import numpy as np
import onnxruntime
import tokenizers

from benchmarks.contenders import Request, serve

_BATCH = 16


def start(path: str, threads: int, folder: str) -> Callable[[Request], int]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(f"{folder}/onnx/model.onnx", options)
    tokenizer: Any = tokenizers.Tokenizer.from_file(f"{folder}/tokenizer.json")
    tokenizer.padding = tokenizer.truncation = None
    encode = tokenizer.compile().encode

    def run(request: Request) -> int:
        texts, vectors = sorted((list(encode(text).ids) for text in request["texts"]), key=len), []
        for batch in (texts[at : at + _BATCH] for at in range(0, len(texts), _BATCH)):
            ids = np.array([text + [0] * (len(batch[-1]) - len(text)) for text in batch])
            mask = (ids > 0).astype(np.int64)
            inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
            sums = (session.run(None, inputs)[0] * mask[..., None].astype(np.float32)).sum(1)
            vectors += list(sums / np.linalg.norm(sums, axis=1, keepdims=True))
        return len(vectors)

    return run


if __name__ == "__main__":
    serve(start)
