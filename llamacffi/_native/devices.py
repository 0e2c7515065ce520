"""Chooses the devices that a model runs on: local ones by name, and RPC workers."""

import contextlib
import re
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from llamacffi import _interop as interop
from llamacffi import _loader, params, raw
from llamacffi._loader import compat, log, opening
from llamacffi._utils import checks
from llamacffi._utils.errors import LibraryError

_CONNECT_SECONDS = 5
_MARGIN = 1 << 30  # bytes of each device
_DRIVERS = {"CUDA": "NVIDIA's", "HIP": "AMD's", "ROCm": "AMD's"}
_registered: set[str] = set()


def accelerators() -> list[Any]:
    """The local devices that can hold layers."""
    lib = raw.lib
    kinds = compat.gpu_kinds()
    devices = map(lib.ggml_backend_dev_get, range(lib.ggml_backend_dev_count()))
    return [device for device in devices if lib.ggml_backend_dev_type(device) in kinds]


def idle_backends() -> dict[str, str]:
    """Where no GPU works, what is wrong with each GPU backend that the library has."""
    if accelerators():
        return {}
    lib = raw.lib
    library = _loader.library()
    reasons = opening.unloadable_plug_ins(library.installation)
    for registry in map(lib.ggml_backend_reg_get, range(lib.ggml_backend_reg_count())):
        name = interop.text(lib.ggml_backend_reg_name(registry))
        if name != "RPC" and not lib.ggml_backend_reg_dev_count(registry):
            said = (line for line in library.backend_errors if name.lower() in line.lower())
            reasons[name] = next(said, "it finds no device")
    return {
        name: f"the library has a {name} backend, but no GPU works with it ({reason}). Check that "
        f"{_DRIVERS.get(name, f'a {name}')} driver is installed and sees the GPU"
        for name, reason in reasons.items()
    }


def choose(fields: Mapping[str, Any], rpc: Sequence[str]) -> list[Any]:
    """RPC workers first, as llama.cpp orders them, then the named or else the usual devices."""
    local = {_name(device): device for device in accelerators()}
    given = fields.get("devices")
    names = list(map(_name, _usual())) if given is None else checks.items("devices", given)
    unknown = [name for name in names if name not in local]
    if unknown:
        others = f"there are: {', '.join(local) or 'none'}"
        faults = [f"there is no GPU {unknown[0]!r}", others, *idle_backends().values()]
        raise checks.at("devices", ValueError("; ".join(faults)))
    with checks.argument("rpc"):
        remote = [device for worker in rpc for device in _connect(worker)]
    return remote + [local[name] for name in names]


def room(devices: Sequence[Any]) -> int:
    """The bytes to plan with. Drivers and other programs need some of what is free."""
    amounts = [free_memory([device]) for device in devices]
    return sum(free - min(free // 10, _MARGIN) for free in amounts)


def can_cache(device: Any, kind: int) -> bool:
    """Whether it can write rows of that `ggml_type`, as llama.cpp asserts of a KV cache."""
    lib = raw.lib
    width = raw.lib.ggml_blck_size(kind) * 32
    size = 8 * lib.ggml_tensor_overhead()
    graph = lib.ggml_init(params.to_c("ggml_init_params", mem_size=size, no_alloc=True))
    try:
        cache, rows = (
            lib.ggml_new_tensor_2d(graph, t, width, 1) for t in (kind, lib.GGML_TYPE_F32)
        )
        places = lib.ggml_new_tensor_1d(graph, lib.GGML_TYPE_I64, 1)
        return lib.ggml_backend_dev_supports_op(
            device, lib.ggml_set_rows(graph, cache, rows, places)
        )
    finally:
        lib.ggml_free(graph)


def free_memory(devices: Sequence[Any]) -> int:
    free = raw.ffi.new("size_t *")
    total = raw.ffi.new("size_t *")
    amounts = []
    for device in devices:
        raw.lib.ggml_backend_dev_memory(device, free, total)
        amounts.append(int(free[0]))
    return sum(amounts)


def _usual() -> list[Any]:
    """As llama.cpp picks: each card once, whatever backends see it, and integrated ones last."""
    lib = raw.lib
    cards = dict[object, Any]()
    for device in accelerators():
        if lib.ggml_backend_dev_type(device) == lib.GGML_BACKEND_DEVICE_TYPE_GPU:
            facts = raw.ffi.new("struct ggml_backend_dev_props *")
            lib.ggml_backend_dev_get_props(device, facts)
            cards.setdefault(interop.text(facts.device_id) if facts.device_id else device, device)
    integrated = accelerators()
    backend = lib.ggml_backend_dev_backend_reg
    return [*cards.values()] or [d for d in integrated if backend(d) == backend(integrated[0])]


def _name(device: Any) -> str:
    return interop.text(raw.lib.ggml_backend_dev_name(device))


def _connect(endpoint: str) -> list[Any]:
    lib = raw.lib
    address = re.fullmatch(r"([\w.-]+):(\d{1,5})", checks.text("an rpc worker", endpoint))
    if not address or int(address[2]) > 65535:
        raise ValueError(f"an rpc worker must be given as host:port, not {endpoint!r}")
    compat.require("rpc", "ggml_backend_rpc_add_server")
    _knock(endpoint, address[1], int(address[2]))
    with log.errors() as errors:
        registry = lib.ggml_backend_rpc_add_server(endpoint.encode())
    if not registry:
        raise LibraryError(f"{endpoint} is not an rpc worker of this llama.cpp version", errors)
    _registered.add(endpoint)
    count = lib.ggml_backend_reg_dev_count(registry)
    return [lib.ggml_backend_reg_dev_get(registry, index) for index in range(count)]


def _knock(endpoint: str, host: str, port: int) -> None:
    """Check that an RPC worker answers. ggml would wait for ever, and never checks one again."""
    import socket

    try:
        connection = socket.create_connection((host, port), _CONNECT_SECONDS)
    except OSError as error:
        raise LibraryError(f"cannot reach the rpc worker at {endpoint}: {error}") from None
    with connection, contextlib.suppress(ConnectionError):
        if endpoint in _registered:  # it may be busy with this very process
            return
        connection.sendall(b"\0")  # a worker hangs up on anything but its greeting
        with contextlib.suppress(TimeoutError):
            if not connection.recv(1):
                return
        raise LibraryError(f"{endpoint} is not an rpc worker, or is serving another client")


def are_discrete(devices: Sequence[Any]) -> bool:
    """Whether they have their own memory.

    Apple's do not, though ggml does not call them integrated.
    """
    kinds = set(map(raw.lib.ggml_backend_dev_type, devices))
    return kinds <= {raw.lib.GGML_BACKEND_DEVICE_TYPE_GPU} and sys.platform != "darwin"


def any_remote(devices: Sequence[Any]) -> bool:
    """Whether any is an RPC worker, which calls itself a GPU whatever it is."""
    return any(_name(device).startswith("RPC") for device in devices)


def prefers_bf16() -> bool:
    """Whether a model would run on a CPU that multiplies bf16 faster than f16."""
    has_bf16 = getattr(raw.lib, "ggml_cpu_has_avx512_bf16", None)
    return bool(has_bf16 and has_bf16()) and not accelerators()
