"""Prometheus metrics. No label's value is a caller's own text, so the series stay few."""

import time
from collections.abc import Iterable, Mapping
from typing import Any

import prometheus_client as prometheus
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from genre_rerank_tools.workers.classifier import ModelFacts


class Metrics:
    def __init__(self, model: ModelFacts, version: str) -> None:
        self.registry = prometheus.CollectorRegistry()
        prometheus.ProcessCollector(registry=self.registry)
        ours: dict[str, Any] = {"namespace": "genre_rerank", "registry": self.registry}
        self.requests = prometheus.Counter(
            "requests", "Requests answered.", ["route", "status"], **ours
        )
        self.seconds = prometheus.Histogram(
            "request_duration_seconds", "The time to read and answer a request.", ["route"], **ours
        )
        self.in_progress = prometheus.Gauge("requests_in_progress", "Open requests.", **ours)
        self.pages = prometheus.Counter(
            "pages_classified", "Pages sent to /classify, by genre.", ["genre"], **ours
        )
        build = prometheus.Info("build", "The package's version and the model's id.", **ours)
        build.info({"version": version, "model": model.id})

    def count_pages(self, results: Iterable[Mapping[str, Any]]) -> None:
        for result in results:
            self.pages.labels(result["genre"] or "none").inc()


class Measuring:
    """Counts and times each request, under its path if that is one of `routes`."""

    def __init__(self, app: ASGIApp, metrics: Metrics, routes: Iterable[str]) -> None:
        self._app, self._metrics, self._routes = app, metrics, set(routes)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        route = scope["path"] if scope["path"] in self._routes else "other"
        status, start = 500, time.perf_counter()

        async def noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            with self._metrics.in_progress.track_inprogress():
                await self._app(scope, receive, noting_status)
        finally:
            self._metrics.requests.labels(route, status).inc()
            self._metrics.seconds.labels(route).observe(time.perf_counter() - start)
