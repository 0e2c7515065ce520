"""`llamacffi doctor`. The examination runs in a child process, so a crash can be reported."""

import argparse
import json
import signal
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import llamacffi
from llamacffi import Error, LibraryError, _loader, params, raw
from llamacffi import _interop as interop
from llamacffi._cli import output, shared
from llamacffi._loader import compat, declarations, locate
from llamacffi._native import devices
from llamacffi._utils import child, gpus, system


def register(commands: shared.Commands) -> None:
    shared.add_json(shared.add_command(commands, "doctor", doctor))


def doctor(arguments: argparse.Namespace) -> int:
    """Show which llama.cpp is in use, and check it.

    Exits with 1 on a fault.
    """
    status, said = child.run(report_findings)
    findings: dict[str, Any] = {"fault": None}
    for line in said:
        if line.startswith("{"):  # a backend may print lines of its own
            findings |= json.loads(line)
    if status:
        last_words = "\n".join(line for line in said if not line.startswith("{"))[-500:]
        how = signal.Signals(-status).name if status < 0 else f"status {status}"
        findings["fault"] = f"the examination crashed with {how}\n{last_words}".strip()
    findings["fault"] = findings.pop("fault")  # last

    if arguments.json:
        output.write_json(findings)
    else:
        for key, value in findings.items():
            items = [f"{k}: {v}" for k, v in value.items()] if isinstance(value, dict) else []
            lines = items or str("none" if value is None else value).splitlines()
            print(f"{key:12}", f"\n{'':13}".join(lines))
    return int(findings["fault"] is not None)


def report_findings() -> None:
    """Print each finding as it is made, so that those before a crash survive it."""
    try:
        for finding in _examine():
            print(json.dumps(finding), flush=True)
    except Error as error:
        print(json.dumps({"fault": str(error)}))


def _examine() -> Iterator[dict[str, Any]]:
    installation = locate.choose(None)
    yield {
        "library": str(installation.llama),
        "headers": installation.include and str(installation.include),
        "origin": installation.origin,
    }
    info = _loader.load()
    lib = raw.lib
    handles = map(lib.ggml_backend_dev_get, range(len(info.devices)))
    descriptions = (interop.text(lib.ggml_backend_dev_description(device)) for device in handles)
    checks = dict(info.checks)
    yield {
        "headers": str(info.headers),
        "version": info.version,
        "devices": dict(zip(info.devices, descriptions, strict=True)),
        "features": interop.text(lib.llama_print_system_info()).strip(" |\n"),
        "threads": system.default_threads(),
        "checks": checks,
    }
    _multiply()
    checks["arithmetic"] = "passed"
    try:
        compat.require_safe_layer()
        _check_own_code()
        checks["safe layer"] = "passed"
    except LibraryError as error:
        checks["safe layer"] = f"unavailable: {error}"
    idle = devices.idle_backends()
    checks |= {f"{name} backend": f"unused: {fault}" for name, fault in idle.items()}
    has_backend = {name.lower() for name in idle}
    for gpu in [] if devices.accelerators() else gpus.present()[:1]:
        if gpu.toolkit.lower() not in has_backend:
            checks["GPU"] = f"unused: {_advice_for(gpu)}"
    yield {"checks": checks}
    overridden = [name for name, result in checks.items() if result.startswith("overridden")]
    if overridden:
        raise LibraryError(f"LLAMACFFI_ALLOW_MISMATCH hides a fault in: {', '.join(overridden)}")
    # Builds for the CPU often carry Vulkan on the chance. Any other backend was asked for.
    faults = [fault for name, fault in idle.items() if name.lower() != "vulkan"]
    if faults:
        raise LibraryError("\n".join(faults))


def _advice_for(gpu: gpus.Gpu) -> str:
    return (
        f"this machine has {gpu.name}, which this build cannot use. To use it, "
        f"{gpus.INSTALLING[gpu.toolkit]}, and in llamacffi's source folder run "
        f"`CMAKE_ARGS=-DGGML_{gpu.toolkit.upper()}=ON pip install --force-reinstall --no-deps .`"
    )


def _check_own_code() -> None:
    """Raises if other headers than the pin's break a line of llamacffi's."""
    from llamacffi._generated import tables
    from llamacffi_gen import check

    loaded = _loader.library()
    if loaded.declarations.tables.HEADERS_DIGEST == tables.HEADERS_DIGEST:
        return
    files = check.python_files([Path(llamacffi.__file__).parent])
    apis = declarations.pinned_api(), declarations.api_of(loaded.installation.headers)
    broken = {
        str(finding.change): None
        for finding in check.check(files, *apis)
        if finding.breaks and not any(fnmatchcase(finding.change.name, p) for p in compat.OPTIONAL)
    }
    if broken:
        raise LibraryError(f"it uses what these headers change: {'; '.join(broken)}")


def _multiply() -> None:
    """Run a vectorised kernel, which is where a missing instruction shows."""
    lib = raw.lib
    size = 64
    context = lib.ggml_init(params.to_c("ggml_init_params", mem_size=1 << 20))
    twos = lib.ggml_set_f32(lib.ggml_new_tensor_2d(context, lib.GGML_TYPE_F32, size, size), 2)
    product = lib.ggml_mul_mat(context, twos, twos)
    graph = lib.ggml_new_graph(context)
    lib.ggml_build_forward_expand(graph, product)
    lib.ggml_graph_compute_with_ctx(context, graph, 1)
    found = lib.ggml_get_f32_1d(product, 0)
    if found != 4 * size:
        raise LibraryError(f"a matrix product gave {found}, not {4 * size}")
    lib.ggml_free(context)
