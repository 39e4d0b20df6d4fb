"""The API. Classifying happens in worker processes, so searches stay quick meanwhile."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Query

from genre_rerank import Palette, Preference
from genre_rerank_tools import Classifier, Index
from genre_rerank_tools.errors import NoIndex
from genre_rerank_tools.interface.replies import palette_description
from genre_rerank_tools.service import schemas
from genre_rerank_tools.service.batches import BatchRoute
from genre_rerank_tools.service.classifying import classify_all
from genre_rerank_tools.service.metrics import Metrics
from genre_rerank_tools.service.responses import Reply


def classifying_routes(classifier: Classifier, metrics: Metrics) -> APIRouter:
    routes = APIRouter(route_class=BatchRoute)

    @routes.post("/classify", response_model=schemas.Classifications)
    def classify(batch: schemas.Batch) -> Reply:
        """A result for each page, in order. A bad page gets an `error`, and fails no other."""
        results = classify_all(classifier, batch.pages)
        metrics.count_pages(results)
        return Reply({"model": classifier.model.id, "results": results})

    return routes


def searching_routes(index: Index, classifier: Classifier) -> APIRouter:
    routes = APIRouter()

    def palette() -> Palette:
        try:
            return index.palette
        except NoIndex:
            return classifier.palette

    def checked(request: schemas.PreferenceBody) -> Preference:
        return request.preference().replace(field=index.field).checked(palette())

    @routes.get("/search", response_model=schemas.Found)
    def search(query: Annotated[schemas.SearchQuery, Query()]) -> Reply:
        """Search the index by topic and genre."""
        found = index.search(query.q, query.preference(), size=query.size, page=query.page)
        return Reply(asdict(found))

    @routes.post("/rewrite", response_model=dict[str, Any])
    def rewrite(request: schemas.Rewriting) -> Reply:
        """An Elasticsearch or OpenSearch request body, rewritten to rank by genre too."""
        return Reply(checked(request).apply(request.body))

    @routes.post("/rerank", response_model=schemas.Reranked)
    def rerank(request: schemas.Reranking) -> Reply:
        """Filter and reorder hits from any engine. Hits with no stored genre are classified."""
        return Reply({"hits": checked(request).rerank(request.hits, classifier)})

    @routes.get("/genres", response_model=schemas.Genres)
    def genres() -> Reply:
        """The index's genres, or the model's if there is no index."""
        return Reply(palette_description(palette()))

    return routes
