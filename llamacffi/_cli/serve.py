"""`llamacffi serve`."""

import argparse
import gc
import logging
import os
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from llamacffi import LibraryError
from llamacffi._cli import access, output, shared
from llamacffi._cli.text import read_text
from llamacffi._config import sources
from llamacffi._utils import checks

if TYPE_CHECKING:
    import socket

_SWITCH_SECONDS = 0.001  # the longest that a request's thread keeps the GIL from the event loop


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "serve", serve)
    parser.add_argument(
        "models",
        nargs="+",
        metavar="[NAME=]MODEL",
        help="a GGUF file, hf:owner/repo[:quant], a folder of models, or a TOML file",
    )
    group = parser.add_argument_group("access")
    group.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    group.add_argument("--port", type=int, default=8080, help="default: %(default)s; 0 is any")
    group.add_argument(
        "--api-key", action="append", metavar="KEY", help="repeatable; default: LLAMACFFI_API_KEY"
    )
    access.add_flag(group)
    for name, text in (("host", "a name of this server"), ("origin", "a site that may use it")):
        group.add_argument(
            f"--allow-{name}", action="append", default=[], metavar=name.upper(), help=text
        )
    group = parser.add_argument_group("load")
    for name, text in {
        "n-ctx": "the context length; default: what model and memory allow",
        "n-seq-max": "generations that run at once; default: 16, or 64 on a GPU",
        "cache-bytes": "host memory for prefixes; default: up to 4 GiB",
        "max-body-bytes": "default: 32 MiB",
        "max-memory-bytes": "for all the loaded models; default: most of what is available",
    }.items():
        group.add_argument(f"--{name}", type=int, metavar="N", help=text)
    group.add_argument(
        "--unload-after", type=float, metavar="SECONDS", help="of idleness; default: never"
    )
    shared.add_cache_dir(group)
    group.add_argument(
        "--max-requests", type=int, default=128, metavar="N", help="running or queued; default: 128"
    )
    group.add_argument(
        "--grace", type=int, default=30, metavar="SECONDS", help="after SIGTERM; default: 30"
    )
    parser.add_argument(
        "--matryoshka",
        action="append",
        default=[],
        metavar="NAME",
        help="an embedding model that was trained for shorter `dimensions`",
    )
    group = parser.add_argument_group("the first model")
    group.add_argument("--template", metavar="FILE", help="a chat template in place of its own")
    shared.add_companions(group)
    shared.add_loading(parser, "[NAME:]KEY")


def serve(arguments: argparse.Namespace) -> None:
    """Serve models to OpenAI's and Anthropic's clients.

    Each is named for its file, and generates, embeds or reranks, whichever it was made for.
    Where there are several, each is loaded at its first request.
    """
    try:
        from llamacffi._cli import connections
        from llamacffi.server import create_app
    except ModuleNotFoundError as error:
        raise LibraryError(
            f"serving needs {error.name}: install llamacffi's server extra"
        ) from None

    models = _named(arguments.models)
    options = _options(arguments, models)
    grace = checks.integer("--grace", arguments.grace)
    with _listen(arguments.host, arguments.port) as trial:  # fail before the models are loaded
        if not (arguments.api_key or os.environ.get("LLAMACFFI_API_KEY")):
            access.check(trial, arguments, "could use the server. Set --api-key")
    limits = ("max_requests", "max_body_bytes", "max_memory_bytes", "unload_after")
    with shared.progress_bar("loading") as progress:
        options["*"]["progress"] = progress
        app = create_app(
            models,
            options=options,
            allowed_hosts=[arguments.host, *arguments.allow_host],
            allowed_origins=arguments.allow_origin,
            **shared.given(arguments, "api_key", *limits),
        )
    server = connections.Server(app, arguments.max_requests, grace)
    _take_over_process()
    with _listen(arguments.host, arguments.port) as listener:
        _announce(listener, list(app.state.llamacffi_registry.entries))
        server.run([listener])


def _named(given: list[str]) -> dict[str, str]:
    models: dict[str, str] = {}
    for text in given:
        name, is_named, source = text.partition("=")
        if not (name and is_named) or Path(text).exists():
            name = text if sources.is_collection(text) else sources.name_of(text)
            source = text
        elif sources.is_collection(source):
            raise ValueError(f"the models of {source} have their own names: leave out {name}=")
        if name in models:
            raise ValueError(f"two models are named {name!r}: give one as NAME=MODEL")
        sources.check_exists(source)  # a mistyped name should not wait for a request
        models[name] = source
    return models


def _options(arguments: argparse.Namespace, models: dict[str, str]) -> dict[str, dict[str, Any]]:
    names = ("n_ctx", "n_seq_max", "cache_bytes", "n_threads", "n_gpu_layers", "rpc")
    options = {"*": shared.given(arguments, *names, *shared.CACHE_DIR)}
    of_first = shared.given(arguments, "n_cpu_moe", *shared.COMPANIONS)
    if arguments.template:
        of_first["template"] = read_text(arguments.template)
    first, source = next(iter(models.items()))
    is_collection = sources.is_collection(source)
    if of_first and is_collection:
        name = min(of_first).replace("template", "template_file")
        raise ValueError(f"{source} has no first model: pass -o NAME:{name}=...")
    if of_first:
        options[first] = of_first
    for name in arguments.matryoshka:
        options.setdefault(name, {})["matryoshka"] = True
    every = first if len(models) == 1 and not is_collection else "*"
    for key, value in arguments.option:
        name, _, option = key.rpartition(":")
        options.setdefault(name or every, {})[option] = value
    return options


def _listen(host: str, port: int) -> "socket.socket":
    import socket

    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server(
            (host, checks.integer("--port", port, 0, 65535)), family=family
        )
    except OSError as error:
        is_lookup = isinstance(error, socket.gaierror) or (error.errno or 0) <= 0
        reason = "there is no such host" if is_lookup else os.strerror(error.errno or 0)
        raise OSError(f"cannot listen on {host}:{port}: {reason}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or tokens wait for one another
    return listener


def _announce(listener: "socket.socket", names: list[str]) -> None:
    host, port = listener.getsockname()[:2]
    output.note(
        f"serving {', '.join(names)} on http://{f'[{host}]' if ':' in host else host}:{port}"
    )


def _take_over_process() -> None:
    from asyncio import CancelledError  # of the requests that outlast the grace

    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    handler.addFilter(
        lambda record: not record.exc_info or record.exc_info[0] is not CancelledError
    )
    for name, level in (("llamacffi.server", logging.INFO), ("uvicorn", logging.WARNING)):
        logging.getLogger(name).setLevel(level)
        logging.getLogger(name).addHandler(handler)
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.freeze()  # a full collection of all that start-up made would stall the event loop
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # uvicorn raises it again once it is done
