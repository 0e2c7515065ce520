"""Runs llama.cpp's quantizer in a child process, where its aborts do no harm and Ctrl-C works."""

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from llamacffi import _loader, params, raw
from llamacffi._base import child
from llamacffi._base.errors import ModelError
from llamacffi._loader import log
from llamacffi._native import options

_STRUCT = "llama_model_quantize_params"


def settings(ftype: str | int, given: Mapping[str, Any]) -> dict[str, Any]:
    """The checked fields, as plain values."""
    given = options.check("quantize()", _STRUCT, given)
    fields = {**given, "ftype": ftype, "nthread": options.threads("nthread", given.get("nthread"))}
    struct = params.to_c(_STRUCT, **fields)
    return {name: getattr(struct, name) for name in fields}


def run(source: Path, target: Path, fields: dict[str, Any]) -> None:
    installation = _loader.library().installation
    job = {
        "prefix": str(installation.prefix),
        "headers": str(installation.headers) if installation.headers_origin else None,
        "files": [str(source), str(target)],
        "fields": fields,
    }
    status, lines = child.run(_in_child, json.dumps(job))
    if status:
        raise ModelError(f"cannot quantize {source}", lines[-5:])


def _in_child(request: str) -> None:
    job = json.loads(request)
    _loader.load(job["prefix"], headers=job["headers"])
    struct = params.to_c(_STRUCT, **job["fields"])
    source, target = map(os.fsencode, job["files"])
    with log.errors() as errors:
        failed = raw.lib.llama_model_quantize(source, target, raw.ffi.addressof(struct))
    sys.exit("\n".join(errors) if failed else 0)
