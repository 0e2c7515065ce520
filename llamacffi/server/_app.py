"""Puts the routes and their guards together."""

import asyncio
import contextlib
import os
from collections.abc import AsyncIterator, Iterable, Mapping
from typing import Any, Literal

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from llamacffi.server import _openapi
from llamacffi.server._anthropic import messages
from llamacffi.server._endpoint import Endpoint, Load, Post
from llamacffi.server._errors import RequestError
from llamacffi.server._llama_server import infill, tokens
from llamacffi.server._metrics import Metrics, Recorder
from llamacffi.server._middleware import KeyGuard, SiteGuard, origin_pattern
from llamacffi.server._openai import (
    chat_completions,
    completions,
    embeddings,
    models,
    response_input,
    transcriptions,
)
from llamacffi.server._openai.responses import Responses
from llamacffi.server._registry import Given, ModelRegistry
from llamacffi.server._wire import json_response


def create_app(
    models: Given | Mapping[str, Given],
    *,
    options: Mapping[str, Mapping[str, Any]] | None = None,
    api_key: str | Iterable[str] | Literal[False] | None = None,
    allowed_hosts: Iterable[str] = (),
    allowed_origins: Iterable[str] = (),
    max_requests: int = 128,
    max_body_bytes: int = 32 << 20,
    max_memory_bytes: int | None = None,
    unload_after: float | None = None,
) -> Starlette:
    """An ASGI application that serves models.

    Args:
        models: A `Model` or a `Context`, which the caller closes. Or a model's file or hub name,
            a folder or a TOML file, which the application loads and unloads. Or a dict of any of
            these, by the names that clients use.
        options: For a model's name, or `"*"` for all, a dict of keywords of `Model`,
            `Model.context`, `Sampler`, `chat`, `embed` or `rerank`. Also `matryoshka=True` to allow
            `dimensions`, and `preload=True` to load at the start.
        api_key: What clients must send, or several keys, each with its own prefixes and stored
            responses. By default `LLAMACFFI_API_KEY`, or else none. `False` is none.
        allowed_hosts: Names that the server may be called by, besides `localhost` and addresses.
        allowed_origins: The sites whose pages may use it. `*` is a wildcard, here and in hosts.
        max_requests: How many may be running or queued. More are answered with 429.
        max_body_bytes: The size of the largest request.
        max_memory_bytes: What the models that it loads may take together. By default nine tenths
            of what is available.
        unload_after: The seconds after which an idle model is unloaded. By default it stays.

    Raises:
        ValueError: A bad option, or a template that does not work.
        ModelError: A model that can neither generate, embed nor rerank.
    """
    keys = _keys(api_key)
    hosts = _names("allowed_hosts", allowed_hosts)
    origins = [origin.rstrip("/") for origin in _names("allowed_origins", allowed_origins)]
    load = Load(max_requests, max_body_bytes)
    allowed = origin_pattern(origins)
    for name, value in (("max_memory_bytes", max_memory_bytes), ("unload_after", unload_after)):
        if value is not None and not (isinstance(value, int | float) and 0 < value < 2**62):
            raise ValueError(f"{name} must be a number above 0, not {value!r}")
    registry = ModelRegistry(models, options or {}, max_memory_bytes, unload_after)
    metrics = Metrics(registry, load)

    middleware = [Middleware(Recorder, metrics), Middleware(SiteGuard, hosts, origins)]
    if origins:  # before the key, which a browser leaves out of its preflight request
        everything = {"allow_methods": ["*"], "allow_headers": ["*"], "expose_headers": ["*"]}
        middleware.append(Middleware(CORSMiddleware, allow_origin_regex=allowed, **everything))  # type: ignore[arg-type]
    if keys:
        middleware.append(Middleware(KeyGuard, keys))
    app = Starlette(
        routes=_routes(registry, load, metrics),
        middleware=middleware,
        exception_handlers={HTTPException: _no_route, RequestError: _refused},
        lifespan=_lifespan,
    )
    app.state.llamacffi_registry = registry
    return app


def unload_models(app: Starlette) -> None:
    app.state.llamacffi_registry.loader.unload_all()


@contextlib.asynccontextmanager
async def _lifespan(app: Starlette) -> AsyncIterator[None]:
    yield
    await asyncio.to_thread(unload_models, app)


def _routes(registry: ModelRegistry, load: Load, metrics: Metrics) -> list[Route]:
    responses = Responses()
    listing = models.Listing(registry)
    posts = [
        Post("/v1/chat/completions", chat_completions.Request, chat_completions.create),
        Post(
            "/v1/chat/completions/input_tokens",
            chat_completions.Request,
            chat_completions.count,
            is_slow=True,
        ),
        Post("/v1/completions", completions.Request, completions.create),
        Post("/v1/completion", infill.CompletionRequest, infill.complete),
        Post("/v1/infill", infill.InfillRequest, infill.infill),
        Post("/v1/responses", response_input.Request, responses.create),
        Post("/v1/responses/input_tokens", response_input.Request, responses.count, is_slow=True),
        Post("/v1/messages", messages.Request, messages.create),
        Post("/v1/messages/count_tokens", messages.Request, messages.count, is_slow=True),
        Post("/v1/audio/transcriptions", transcriptions.Request, transcriptions.create),
        Post("/v1/embeddings", embeddings.EmbedRequest, embeddings.embed, "embed", is_slow=True),
        Post("/v1/rerank", embeddings.RerankRequest, embeddings.rerank, "rerank", is_slow=True),
        Post("/v2/rerank", embeddings.RerankRequest, embeddings.rerank, "rerank", is_slow=True),
        Post("/v1/tokenize", tokens.TokenizeRequest, tokens.tokenize, None, is_slow=True),
        Post("/v1/detokenize", tokens.DetokenizeRequest, tokens.detokenize, None, is_slow=True),
    ]
    description = _openapi.describe(posts)

    async def health(request: Request) -> Response:
        return json_response({"status": "ok"})

    async def openapi(request: Request) -> Response:
        return json_response(description)

    versioned: list[tuple[str, Any, list[str]]] = [
        *((post.path, Endpoint(post, registry, load), ["POST"]) for post in posts),
        ("/v1/responses/{id}", responses.stored, ["GET", "DELETE"]),
        ("/v1/responses/{id}/input_items", responses.input_items, ["GET"]),
        ("/v1/models", listing.all, ["GET"]),
        ("/v1/models/{name:path}", listing.one, ["GET"]),
        ("/v1/tokenizer_info", listing.tokenizer_info, ["GET"]),
    ]
    return [
        Route("/health", health, name="/health"),
        Route("/metrics", metrics.page, name="/metrics"),
        Route("/openapi.json", openapi, name="/openapi.json"),
        *(  # clients disagree on whether a base URL ends with the version
            Route(alias, endpoint, methods=methods, name=path)
            for path, endpoint, methods in versioned
            for alias in dict.fromkeys([path, path.removeprefix("/v1")])
        ),
    ]


def _keys(given: str | Iterable[str] | Literal[False] | None) -> list[str]:
    if given is False:
        return []
    if given is None:
        given = os.environ.get("LLAMACFFI_API_KEY")
        if not given:
            return []
    keys = [given] if isinstance(given, str) else list(given)
    if not keys or not all(key and key == key.strip() and key.isprintable() for key in keys):
        raise ValueError("the API key is empty, or has spaces or line breaks that no header keeps")
    return keys


def _names(what: str, given: Iterable[str]) -> list[str]:
    if isinstance(given, str):
        raise TypeError(f"{what} must be a list of names, not one str")
    return [name.lower() for name in given]


async def _no_route(request: Request, error: Exception) -> Response:
    """Never 405, since a route that we lack often has the path of one that we have."""
    message = f"there is no route {request.method} {request.scope['path']}"
    return RequestError(message, status=404).response(request.scope)


async def _refused(request: Request, error: Exception) -> Response:
    assert isinstance(error, RequestError)
    return error.response(request.scope)
