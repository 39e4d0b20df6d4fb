"""Results as JSON, the same on the command line and over HTTP."""

from typing import Any

from genre_rerank import Page, Palette, Result


def classification(page: Page, result: Result) -> dict[str, Any]:
    genres = {
        "genre": result.genre,
        "subgenre": result.subgenre,
        "genres": list(result.genres),
        "scores": result.scores,
    }
    error = {"error": result.error} if result.error else {}
    return {"id": page.id or None, "url": page.url or None, **genres, **error}


def palette_description(palette: Palette) -> dict[str, Any]:
    descriptions = {genre: palette.description(genre) for genre in palette.genres}
    return {"genres": descriptions, "multilabel": palette.multilabel}
