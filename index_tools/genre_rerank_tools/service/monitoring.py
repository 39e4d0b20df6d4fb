"""The routes for operators. The probes need no token, so they name no index and quote no error."""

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


def monitoring_routes(
    index: Index, classifier: Classifier, metrics: Metrics, needs_index: bool
) -> APIRouter:
    routes = APIRouter()

    # The first two are coroutines, so that they answer even when every thread is busy.
    @routes.get("/health")
    async def health() -> dict[str, bool]:
        """The process is answering."""
        return {"alive": True}

    @routes.get("/metrics", response_class=PlainTextResponse)
    async def exposition() -> Response:
        """Metrics in the text format of Prometheus."""
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    @routes.get("/ready", response_model=schemas.Readiness)
    def readiness() -> Reply:
        """200 if a worker classifies and the index answers, else 503."""
        states = {"workers": _state_of_workers(classifier), "index": _state_of_index(index)}
        usable = ("ok",) if needs_index else ("ok", "missing")
        ready = all(state in usable for state in states.values())
        return Reply({"ready": ready, **states}, 200 if ready else 503)

    return routes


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
