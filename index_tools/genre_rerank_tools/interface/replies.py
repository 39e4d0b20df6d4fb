"""Results as JSON, the same on the command line and over HTTP."""

from typing import Any

from genre_rerank import Page, Palette, Result


def classification(page: Page, result: Result) -> dict[str, Any]:
    reply = {
        "id": page.id or None,
        "url": page.url or None,
        "genre": result.genre,
        "subgenre": result.subgenre,
        "genres": list(result.genres),
        "subgenres": list(result.subgenres),
        "scores": result.scores,
    }
    return reply | {"error": result.error} if result.error else reply


def palette_description(palette: Palette) -> dict[str, Any]:
    def described(names: tuple[str, ...]) -> dict[str, str]:
        return {name: palette.description(name) for name in names}

    aliases = {name: list(palette.meaning(name).aliases) for name in palette.names}
    return {
        "genres": described(palette.genres),
        "families": {genre: described(members) for genre, members in palette.families.items()},
        "aliases": {name: others for name, others in aliases.items() if others},
        "multilabel": palette.multilabel,
    }
