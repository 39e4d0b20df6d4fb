"""The routes. Classifying happens in worker processes, so searches stay quick meanwhile."""

import json
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from genre_rerank import GenreRerankError, Page, Palette, Preference
from genre_rerank_tools import Classifier, Index
from genre_rerank_tools.errors import EngineError, NoIndex
from genre_rerank_tools.replies import classification, palette_description
from genre_rerank_tools.service import schemas
from genre_rerank_tools.service.guard import Guard

STATIC = Path(__file__).with_name("static")


class Reply(JSONResponse):
    def render(self, content: Any) -> bytes:
        return json.dumps(content).encode()  # as ASCII, which half an emoji survives


def create_app(index: Index, classifier: Classifier, token: str | None = None) -> FastAPI:
    # The usual documentation pages load scripts from elsewhere.
    app = FastAPI(
        title="genre-rerank", version=version("genre-rerank"), docs_url=None, redoc_url=None
    )
    model = classifier.model

    def palette() -> Palette:
        try:
            return index.palette
        except NoIndex:
            return model.palette

    def checked(wish: schemas.Wish) -> Preference:
        return wish.preference().replace(field=index.field).checked(palette())

    @app.post("/classify", response_model=schemas.Classifications)
    def classify(batch: schemas.Batch) -> Reply:
        """A result for each page, in order. A bad page gets an `error`, and fails no other."""
        pages = [
            Page(**vars(page) | {"id": "" if page.id is None else str(page.id)})
            for page in batch.pages
        ]
        results = classifier.classify(pages, batch=min(16, len(pages) // len(classifier) + 1))
        return Reply({"model": model.id, "results": list(map(classification, pages, results))})

    @app.get("/search", response_model=schemas.Found)
    def search(query: Annotated[schemas.SearchQuery, Query()]) -> Reply:
        """Search the index by topic and genre."""
        found = index.search(query.q, query.preference(), size=query.size, page=query.page)
        return Reply(asdict(found))

    @app.post("/rewrite", response_model=dict[str, Any])
    def rewrite(request: schemas.Rewriting) -> Reply:
        """An Elasticsearch or OpenSearch request body, rewritten to rank by genre too."""
        return Reply(checked(request).apply(request.body))

    @app.post("/rerank", response_model=schemas.Reranked)
    def rerank(request: schemas.Reranking) -> Reply:
        """Filter and reorder hits from any engine. Hits with no stored genre are classified."""
        return Reply({"hits": checked(request).rerank(request.hits, classifier)})

    @app.get("/genres", response_model=schemas.Genres)
    def genres() -> Reply:
        """The index's genres, or the model's if there is no index."""
        return Reply(palette_description(palette()))

    app.add_exception_handler(GenreRerankError, _refused)
    app.add_exception_handler(RequestValidationError, _malformed)
    app.add_middleware(Guard, token=token)
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    return app


def _refused(_: Request, error: Exception) -> Reply:
    return Reply({"detail": str(error)}, 503 if isinstance(error, EngineError) else 400)


def _malformed(_: Request, error: Any) -> Reply:
    """FastAPI's own reply would echo the input, which may be many megabytes."""
    problems = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:5])
    return Reply({"detail": "; ".join(problems)}, 422)
