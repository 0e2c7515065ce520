"""Judges whether a library was built from its headers.

A record can prove or refute a pair. Probing can only refute it.
"""

import os
from pathlib import Path
from typing import Any

from llamacffi._loader import cache, log
from llamacffi._loader.abi import layouts
from llamacffi._loader.declarations import Declarations
from llamacffi._loader.locate import Installation
from llamacffi._utils.errors import AbiMismatchError

Findings = dict[str, list[str]]  # the faults that each check found


def of_bundle(declarations: Declarations, lib: Any) -> Findings:
    """Its manifest vouches for all but the compiler's flags."""
    return {"tensor layout": list(layouts.tensor_faults(declarations.ffi, lib))}


def of_other(
    installation: Installation, declarations: Declarations, lib: Any, commit_id: str
) -> tuple[Findings, str]:
    """The findings, and what proves the pair if anything does."""
    from llamacffi._loader.abi import provenance, symbols
    from llamacffi._loader.abi.commits import Commit

    ffi = declarations.ffi
    tables = declarations.tables
    commit = Commit.parse(commit_id)
    is_pin = bool(commit and commit.is_pin and not commit.is_dirty)

    def probe() -> tuple[dict[str, str], list[str], list[str]]:
        has_tensor = "ggml_tensor" in tables.STRUCTS and lib.has("ggml_set_name")
        return (
            symbols.faults(installation, tables, lib, is_pin=is_pin),
            list(layouts.default_faults(ffi, tables, lib)),
            list(layouts.tensor_faults(ffi, lib)) if has_tensor else [],
        )

    code = sorted(Path(__file__).parent.parent.rglob("*.py"))
    files = cache.identity([*installation.load_order, *installation.plug_ins(), *code])
    by_header, defaults, tensor = cache.remember("verdicts", (tables.HEADERS_DIGEST, files), probe)
    record = provenance.examine(installation, commit)

    def is_vouched(header: str) -> bool:
        """A function that such a header declares in vain is upstream's slip, and no mismatch."""
        return record.covers_all or bool(record.proof and header.startswith(("ggml", "gguf")))

    findings = {
        "symbols": [fault for name, fault in by_header.items() if not is_vouched(name)],
        "defaults": defaults,
        "tensor layout": tensor,
        "provenance": list(record.faults),
    }
    return findings, record.proof


def judge(installation: Installation, findings: Findings) -> dict[str, str]:
    """Each check's result. Refuses the library if any found a fault."""
    evidence = "".join(f"\n  - {fault}" for faults in findings.values() for fault in faults)
    message = f"{installation.llama} does not match its declarations:{evidence}"
    if evidence and os.environ.get("LLAMACFFI_ALLOW_MISMATCH") != "1":
        raise AbiMismatchError(
            f"{message}\n{_cure(installation)} If this is a false alarm, set "
            "LLAMACFFI_ALLOW_MISMATCH=1."
        )
    if evidence:
        log.logger.warning("%s", message)
    return {
        name: f"overridden: {'; '.join(faults)}" if faults else "passed"
        for name, faults in findings.items()
    }


def _cure(installation: Installation) -> str:
    if installation.is_bundled:
        return "Rebuild it: run `make build` in a checkout, or else reinstall llamacffi."
    if installation.headers and not installation.headers_origin:
        return (
            f"Install the library and the headers in {installation.headers} from one build, "
            "with `cmake --install` or your package manager."
        )
    tried = installation.headers or "the pinned commit's"
    return (
        f"The libraries and the headers ({tried}) must come from one build: set LLAMACFFI_HEADERS "
        "to the source that they were built from."
    )
