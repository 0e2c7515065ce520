"""Runs llama.cpp's quantizer in a child process, where its aborts do no harm and Ctrl-C works."""

import json
import logging
import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Final

from llamacffi import _loader, params, raw
from llamacffi._gguf import imatrix
from llamacffi._loader import log
from llamacffi._native import passthrough
from llamacffi._native.model import Progress
from llamacffi._utils import child
from llamacffi._utils.errors import ModelError

_STRUCT: Final = "llama_model_quantize_params"
_TENSOR_DONE = re.compile(r"\[ *(\d+)/ *(\d+)] ")  # the API has no callback, but it logs this
_PROGRESS = "progress: "


def settings(ftype: str | int, given: Mapping[str, Any]) -> dict[str, Any]:
    """The checked fields, as plain values."""
    given = passthrough.check("quantize()", _STRUCT, given, also=["imatrix", "progress"])
    fields = {
        **given,
        "ftype": ftype,
        "nthread": passthrough.threads("nthread", given.get("nthread")),
    }
    struct = params.to_c(_STRUCT, **fields)
    return {name: getattr(struct, name) for name in fields}


def run(
    source: Path,
    target: Path,
    fields: dict[str, Any],
    matrix: Path | None,
    progress: Progress | None,
) -> None:
    installation = _loader.library().installation
    job = {
        "prefix": str(installation.prefix),
        "headers": str(installation.headers) if installation.headers_origin else None,
        "files": [str(source), str(target)],
        "fields": fields,
        "imatrix": matrix and str(matrix),
    }

    def on_line(line: str) -> None:
        if progress and (done := _TENSOR_DONE.match(line, len(_PROGRESS))):
            progress(int(done[1]) / int(done[2]))

    status, lines = child.run(_in_child, json.dumps(job), on_line=on_line)
    if status:
        errors = [line for line in lines if not line.startswith(_PROGRESS)]
        raise ModelError(f"cannot quantize {source}", errors[-5:])


def _in_child(request: str) -> None:
    job = json.loads(request)
    _loader.load(job["prefix"], headers=job["headers"])
    if job["imatrix"]:
        job["fields"]["imatrix"] = [
            {"name": name, "data": raw.ffi.from_buffer("float[]", values), "size": len(values)}
            for name, values in imatrix.read(Path(job["imatrix"])).items()
        ]
    struct = params.to_c(_STRUCT, **job["fields"])
    source, target = map(os.fsencode, job["files"])
    handler = logging.StreamHandler()
    handler.addFilter(lambda record: bool(_TENSOR_DONE.match(record.getMessage())))
    logging.basicConfig(level=logging.INFO, format=f"{_PROGRESS}%(message)s", handlers=[handler])
    with log.errors() as errors:
        failed = raw.lib.llama_model_quantize(source, target, raw.ffi.addressof(struct))
    sys.exit("\n".join(errors) if failed else 0)
