"""Quantizes in a child process, where llama.cpp's aborts do no harm and Ctrl-C works."""

import json
import os
import sys
from typing import Any

from llamacffi import _loader, raw
from llamacffi import params as structs
from llamacffi._artifacts import hub
from llamacffi._base import child
from llamacffi._base.errors import ModelError
from llamacffi._base.files import StrPath, replacing, to_path
from llamacffi._loader import compat, log
from llamacffi._native import gguf, options

_STRUCT = "llama_model_quantize_params"


def quantize(source: StrPath, target: StrPath, ftype: str | int, **params: Any) -> None:
    """Write `source` to `target` as `ftype`, such as `"q4_k_m"`.

    Other keywords are fields of `llama_model_quantize_params`. `target` is replaced only on
    success.
    """
    compat.require_safe_layer()
    options.check("quantize()", _STRUCT, params)
    fields = {
        **params,
        "ftype": ftype,
        "nthread": options.threads("nthread", params.get("nthread")),
    }
    struct = structs.to_c(_STRUCT, **fields)
    files, output = gguf.read(hub.model_file(source), "model").files, to_path(target)
    if output.exists() and any(output.samefile(file) for file in files):
        raise ValueError(f"the target {output} is the source, which would be lost")

    with replacing(output) as partial:
        job = {
            "prefix": str(_loader.library().installation.prefix),
            "files": [str(files[0]), str(partial)],
            "fields": {name: getattr(struct, name) for name in fields},
        }
        result = child.run(_in_child, json.dumps(job))
        if result.returncode:
            raise ModelError(f"cannot quantize {files[0]}", result.stderr.splitlines()[-5:])


def _in_child(request: str) -> None:
    job = json.loads(request)
    _loader.load(job["prefix"])
    struct = structs.to_c(_STRUCT, **job["fields"])
    source, target = map(os.fsencode, job["files"])
    with log.errors() as errors:
        failed = raw.lib.llama_model_quantize(source, target, raw.ffi.addressof(struct))
    sys.exit("\n".join(errors) if failed else 0)
