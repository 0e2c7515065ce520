"""Writes a smaller copy of a model."""

from typing import Any

from llamacffi._artifacts import hub, writing
from llamacffi._base.files import StrPath, to_path
from llamacffi._loader import compat
from llamacffi._native import gguf, quantizer


def quantize(source: StrPath, target: StrPath, ftype: str | int, **params: Any) -> None:
    """Write `source` to `target` as `ftype`, such as `"q4_k_m"`.

    Other keywords are fields of `llama_model_quantize_params`. `target` is replaced only on
    success.
    """
    compat.require_safe_layer()
    fields = quantizer.settings(ftype, params)
    files, output = gguf.read(hub.model_file(source), "model").files, to_path(target)
    if output.exists() and any(output.samefile(file) for file in files):
        raise ValueError(f"the target {output} is the source, which would be lost")
    with writing.verified(output) as partial:
        quantizer.run(files[0], partial, fields)
