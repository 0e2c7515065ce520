"""`llamacffi rpc-serve`."""

import argparse
import signal

from llamacffi import LibraryError, raw
from llamacffi._cli import access, output, shared
from llamacffi._loader import compat, log
from llamacffi._native import devices, passthrough
from llamacffi._utils import checks


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "rpc-serve", serve)
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    parser.add_argument("--port", type=int, default=50052, help="default: %(default)s")
    access.add_flag(parser)
    parser.add_argument("--n-threads", type=int, metavar="N", help="default: the usable cores")


def serve(arguments: argparse.Namespace) -> None:
    """Lend this machine's GPUs, or else its CPU, to Model(rpc=[...]).

    The protocol has no authentication or encryption.
    """
    import socket

    lib = raw.lib
    compat.require("rpc", "ggml_backend_rpc_start_server")
    port = checks.integer("--port", arguments.port, 1, 65535)
    with socket.create_server((arguments.host, port)) as trial:  # ggml would not say why it failed
        access.check(trial, arguments, "could run code as this user. Stay on loopback")
        endpoint = f"{trial.getsockname()[0]}:{port}"
    lent = devices.accelerators() or [
        lib.ggml_backend_dev_by_type(lib.GGML_BACKEND_DEVICE_TYPE_CPU)
    ]
    threads = passthrough.threads("--n-threads", arguments.n_threads)

    output.note(
        f"serving on {endpoint}. Warning: the protocol has no authentication, so anyone who can "
        "connect can run code as this user."
    )
    for number in (signal.SIGINT, signal.SIGTERM):  # Python's handlers cannot run during the call
        signal.signal(number, signal.SIG_DFL)
    with log.errors() as errors:
        lib.ggml_backend_rpc_start_server(endpoint.encode(), raw.ffi.NULL, threads, len(lent), lent)
    raise LibraryError("the rpc server stopped", errors)
