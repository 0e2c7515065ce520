"""Lets a child process write a GGUF file, which replaces its target only once it is seen whole."""

import contextlib
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from llamacffi._gguf import reader as gguf
from llamacffi._utils import checks
from llamacffi._utils.errors import ModelError
from llamacffi._utils.files import StrPath, refuse_same, replacing, to_path

_TRIAL = 1 << 16  # bytes


@contextlib.contextmanager
def verified(given: StrPath, inputs: Mapping[Path, str]) -> Iterator[Path]:
    """Give a path to write. llama.cpp's writers can miss a full disk, or fail to name it."""
    with contextlib.ExitStack() as stack:
        with checks.argument("target"):
            target = to_path(given)
            refuse_same(target, inputs)
            partial = stack.enter_context(replacing(target))
        try:
            yield partial
            gguf.read(partial, "model", "adapter", "projector", "draft head")
        except ModelError as error:
            try:
                with partial.open("ab") as file:
                    file.write(os.urandom(_TRIAL))
                    file.flush()
                    os.fsync(file.fileno())
            except OSError as cause:
                raise ModelError(f"cannot write {target}: {cause.strerror}") from error
            raise
