"""The API. Classifying happens in worker processes, so searches stay quick meanwhile."""

import json
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query

from genre_rerank import Palette, Preference
from genre_rerank_tools import Classifier, Index
from genre_rerank_tools.engines.documents import Inferred
from genre_rerank_tools.engines.search import with_inferred
from genre_rerank_tools.errors import NoIndex
from genre_rerank_tools.interface.query_words import query_words, searching_for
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
    routes = APIRouter(route_class=BatchRoute)

    def palette() -> Palette:
        try:
            return index.palette
        except NoIndex:
            return classifier.palette

    def understood(
        request: schemas.PreferenceBody, words: str
    ) -> tuple[str, Preference, Inferred | None]:
        """The words to search for, the preference to apply, and what was inferred."""
        current = palette()
        preference = request.preference().replace(field=index.field).checked(current)
        if not request.infer:
            return words, preference, None
        return with_inferred(words, preference, current)

    @routes.get("/search", response_model=schemas.Found)
    def search(query: Annotated[schemas.SearchQuery, Query()]) -> Reply:
        """Search the index by topic and genre."""
        options = query.model_dump(include={"size", "page", "infer", "collapse"})
        return Reply(asdict(index.search(query.q, query.preference(), **options)))

    @routes.get("/page", response_model=schemas.StoredPage)
    def stored_page(id: str) -> Reply:
        """A hit's text, as the index holds it."""
        if not (page := index.page(id)):
            raise HTTPException(404, "the index has no page with this id")
        return Reply(
            {"id": page.id, "url": page.url or None, "title": page.title, "text": page.text}
        )

    @routes.post("/rewrite", response_model=dict[str, Any])
    def rewrite(request: schemas.Rewriting) -> Reply:
        """An Elasticsearch or OpenSearch request body, rewritten to rank by genre too.

        The reply is that body alone, so whatever was inferred is in the header `Genre-Inferred`.
        """
        topic, preference, inferred = understood(request, query_words(request.body))
        if not inferred:
            return Reply(preference.apply(request.body))
        body = preference.apply(searching_for(request.body, topic))
        return Reply(body, headers={"genre-inferred": json.dumps(asdict(inferred))})

    @routes.post("/rerank", response_model=schemas.Reranked)
    def rerank(request: schemas.Reranking) -> Reply:
        """Filter and reorder hits from any engine. Hits with no stored genre are classified."""
        _, preference, inferred = understood(request, request.q)
        hits = preference.rerank(request.hits, classifier)
        return Reply({"hits": hits, "inferred": inferred and asdict(inferred)})

    @routes.get("/genres", response_model=schemas.Genres)
    def genres() -> Reply:
        """The index's genres, or the model's if there is no index."""
        return Reply(palette_description(palette()))

    return routes
