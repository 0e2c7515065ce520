"""Writes a smaller copy of a model."""

from typing import Any

from llamacffi._convert import writing
from llamacffi._gguf import reader as gguf
from llamacffi._gguf.imatrix import check_matches
from llamacffi._hub import resolve as hub
from llamacffi._loader import compat
from llamacffi._native import quantizer
from llamacffi._native.model import Progress
from llamacffi._utils import checks
from llamacffi._utils.files import StrPath, existing_file


def quantize(
    source: StrPath,
    target: StrPath,
    ftype: str | int,
    *,
    imatrix: StrPath | None = None,
    progress: Progress | None = None,
    **params: Any,
) -> None:
    """Write a smaller copy of a model. `target` is replaced only on success.

    Args:
        ftype: The quantization, such as `"q4_k_m"`.
        imatrix: An importance matrix from `llama-imatrix`, which the smallest types need.
        progress: Called with the fraction of tensors done. It cancels by raising.
        **params: Fields of `llama_model_quantize_params`, such as `nthread`.

    Raises:
        ModelError: A file is not what it should be, or llama.cpp cannot make that type of it.
    """
    compat.require_safe_layer()
    checks.callback("progress", progress)
    fields = quantizer.settings(ftype, params)
    with checks.argument("source"):
        header = gguf.read(hub.model(source).path, "model", "draft head")
    inputs = dict.fromkeys(header.files, "the source")
    matrix = None
    if imatrix is not None:
        with checks.argument("imatrix"):
            matrix = existing_file(imatrix)
            compat.require_imatrix()
            check_matches(matrix, header)
        inputs[matrix] = "the importance matrix"
    with writing.verified(target, inputs) as partial:
        quantizer.run(header.files[0], partial, fields, matrix, progress)
