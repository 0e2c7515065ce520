"""What the server counts and logs. No label or line holds anything that a client wrote."""

import contextlib
import dataclasses
import time
from collections.abc import Iterator

import prometheus_client as prometheus
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from llamacffi import Stats
from llamacffi.server._endpoint import Load
from llamacffi.server._errors import logger
from llamacffi.server._registry import ModelRegistry

_SECONDS = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300)
_TOTALS = ("tokens_evaluated", "tokens_generated", "tokens_reused")
_CLIENT_LEFT = 499  # as nginx has it


class Metrics(Collector):
    def __init__(self, models: ModelRegistry, load: Load) -> None:
        self._models = models
        self._load = load
        self._registry = registry = prometheus.CollectorRegistry()
        self.requests = prometheus.Counter(
            "llamacffi_requests", "Requests that have ended", ["route", "status"], registry=registry
        )
        self.seconds = prometheus.Histogram(
            "llamacffi_request_seconds",
            "From a request's arrival to its answer's end",
            ["route"],
            buckets=_SECONDS,
            registry=registry,
        )
        prometheus.ProcessCollector(registry=registry)
        registry.register(self)

    def collect(self) -> Iterator[Metric]:
        count = self._load.n_requests
        yield GaugeMetricFamily("llamacffi_requests_in_flight", "Running or queued", count)
        loaded = GaugeMetricFamily("llamacffi_model_loaded", "1 or 0", labels=["model"])
        stats = {}
        for name, entry in self._models.entries.items():
            served = entry.served
            loaded.add_metric([name], served is not None)
            if served and served.task == "generate":
                with contextlib.suppress(ValueError):  # it has just been unloaded
                    stats[name] = served.context.stats()
        yield loaded
        for name in (field.name for field in dataclasses.fields(Stats)):
            kind = CounterMetricFamily if name in _TOTALS else GaugeMetricFamily
            family = kind(f"llamacffi_{name}", f"Context.stats().{name}", labels=["model"])
            for model, own in stats.items():
                family.add_metric([model], getattr(own, name))
            yield family

    def page(self, request: Request) -> Response:
        text = prometheus.generate_latest(self._registry)
        return Response(text, media_type="text/plain; version=0.0.4")


class Recorder:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app = app
        self._metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started = time.perf_counter()
        status = 0
        is_whole = False

        async def watched(message: Message) -> None:
            nonlocal status, is_whole
            status = message.get("status", status)
            is_whole = "status" not in message and not message.get("more_body")
            await send(message)

        try:
            return await self._app(scope, receive, watched)
        finally:
            seconds = time.perf_counter() - started
            status = status if is_whole else _CLIENT_LEFT
            route = getattr(scope.get("route"), "name", "other")
            self._metrics.requests.labels(route, status).inc()
            self._metrics.seconds.labels(route).observe(seconds)
            if route not in ("/health", "/metrics"):
                logger.info("%s %d in %.2f s", route, status, seconds)
