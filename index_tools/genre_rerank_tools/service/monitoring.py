"""The routes for operators. The probes need no token, so they name no index and quote no error."""

from collections.abc import Callable
from functools import partial

import anyio
from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from genre_rerank import GenreRerankError, Page
from genre_rerank_tools import Classifier, EngineError, Index
from genre_rerank_tools.errors import NoIndex
from genre_rerank_tools.service import schemas
from genre_rerank_tools.service.metrics import Metrics
from genre_rerank_tools.service.responses import Reply

PROBES = ("/health", "/ready")
CHECK_SECONDS = 5.0


def monitoring_routes(
    index: Index, classifier: Classifier, metrics: Metrics, needs_index: bool
) -> APIRouter:
    routes = APIRouter()

    # These are coroutines, so that they answer even when every thread is busy.
    @routes.head("/health", include_in_schema=False)
    @routes.get("/health")
    async def health() -> dict[str, bool]:
        """The process is answering."""
        return {"alive": True}

    @routes.get("/metrics", response_class=PlainTextResponse)
    async def exposition() -> Response:
        """Metrics in the text format of Prometheus."""
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    @routes.head("/ready", include_in_schema=False)
    @routes.get("/ready", response_model=schemas.Readiness)
    async def readiness() -> Reply:
        """200 if a worker classifies and the index answers, else 503."""
        states = {
            "workers": await _in_time(partial(_state_of_workers, classifier)),
            "index": await _in_time(partial(_state_of_index, index)),
        }
        usable = ("ok",) if needs_index else ("ok", "missing")
        ready = all(state in usable for state in states.values())
        return Reply({"ready": ready, **states}, 200 if ready else 503)

    return routes


async def _in_time(check: Callable[[], str]) -> str:
    with anyio.move_on_after(CHECK_SECONDS):
        return await anyio.to_thread.run_sync(check, abandon_on_cancel=True)
    return "slow"


def _state_of_workers(classifier: Classifier) -> str:
    try:
        list(classifier.classify([Page()]))
    except GenreRerankError:
        return "failing"
    return "ok"


def _state_of_index(index: Index) -> str:
    try:
        index.palette  # noqa: B018 - reading it asks the engine
    except NoIndex:
        return "missing"
    except EngineError:
        return "failing"
    return "ok"
