"""Puts the service together: the API, the operators' routes and the search page."""

from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from genre_rerank_tools import Classifier, Index
from genre_rerank_tools.service.guard import Guard
from genre_rerank_tools.service.metrics import Measuring, Metrics
from genre_rerank_tools.service.monitoring import PROBES, monitoring_routes
from genre_rerank_tools.service.responses import handle_errors
from genre_rerank_tools.service.routes import classifying_routes, searching_routes

STATIC = Path(__file__).with_name("static")


def create_app(
    index: Index, classifier: Classifier, token: str | None = None, needs_index: bool = True
) -> FastAPI:
    """Without `needs_index`, the service is ready even though nothing has been indexed."""
    # The usual documentation pages load scripts from elsewhere.
    app = FastAPI(
        title="genre-rerank", version=version("genre-rerank"), docs_url=None, redoc_url=None
    )
    metrics = Metrics(classifier.model, app.version)
    app.include_router(classifying_routes(classifier, metrics))
    app.include_router(searching_routes(index, classifier))
    app.include_router(monitoring_routes(index, classifier, metrics, needs_index))
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    handle_errors(app)
    search_page = ["/", *(f"/{file.name}" for file in STATIC.iterdir())]  # it asks for the token
    app.add_middleware(Guard, token=token, public=[*search_page, *PROBES])
    app.add_middleware(Measuring, metrics=metrics, routes=app.openapi()["paths"])
    return app
