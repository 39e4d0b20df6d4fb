"""What the three rerankers do, apart from their frameworks' types."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any, NamedTuple

from genre_rerank import (
    GenreModel,
    Palette,
    Preference,
    PreferenceError,
    Result,
    from_flat,
    from_stored,
    infer,
)
from genre_rerank_tools.integrations.chunks import Chunk, classify, load_model


class Reranked(NamedTuple):
    position: int
    """Where the chunk was in the list given."""
    score: float
    new_metadata: dict[str, Any] | None
    """For a chunk that had no stored genre, its metadata with the genre that it was given."""


@dataclass(frozen=True)
class ChunkReranker:
    preference: Preference
    infer: bool
    limit: int | None
    model_file: str | None
    url_key: str | None

    def __post_init__(self) -> None:
        if self.limit is not None and self.limit < 1:
            raise PreferenceError(f"the number of hits to keep must be 1 or more, not {self.limit}")

    def __call__(
        self, chunks: Sequence[Chunk], scores: Sequence[float | None], query: str | None
    ) -> list[Reranked]:
        stored = [_stored_result(chunk.metadata, self.preference.field) for chunk in chunks]
        classified = self._classify_missing(chunks, stored)
        results = [result or classified[position] for position, result in enumerate(stored)]
        placed = self._preference_for(query, results).order(_similarities(scores), results)
        return [
            Reranked(position, score, self._metadata(chunks[position], classified.get(position)))
            for position, score in placed[: self.limit]
        ]

    @cached_property
    def _model(self) -> GenreModel:
        return load_model(self.model_file)

    def _classify_missing(
        self, chunks: Sequence[Chunk], stored: Sequence[Result | None]
    ) -> dict[int, Result]:
        missing = [position for position, result in enumerate(stored) if result is None]
        if not missing:
            return {}
        known = self._model.palette.names
        if foreign := [name for name in _scored_names(stored) if name not in known]:
            raise PreferenceError(
                f"cannot classify the chunks that have no stored genre, since the model lacks the "
                f"genre {foreign[0]!r} of the others; pass the model that enriched them as `model`"
            )
        results = classify([chunks[position] for position in missing], self._model, self.url_key)
        return dict(zip(missing, results, strict=True))

    def _preference_for(self, query: str | None, results: Sequence[Result]) -> Preference:
        preference = self.preference
        if self.model_file:
            preference = preference.checked(self._model.palette)
        if not (self.infer and query):
            return preference
        palette = self._model.palette if self.model_file else Palette(_scored_names(results))
        return preference.with_inference(infer(query, palette))

    def _metadata(self, chunk: Chunk, result: Result | None) -> dict[str, Any] | None:
        if result is None:
            return None
        return chunk.metadata_with(result, self._model, self.preference.field)


def as_preference(value: Any) -> Preference:
    """From a preference, its saved form, or the genres to prefer, with or without weights."""
    if value is None:
        return Preference()
    if isinstance(value, Preference):
        return value
    if not isinstance(value, Mapping) or _are_weights(value):
        return Preference(value)
    try:
        return Preference(**value)
    except TypeError as error:
        raise PreferenceError(f"not the saved form of a Preference: {error}") from None


def _are_weights(value: Mapping[str, Any]) -> bool:
    are_numbers = all(isinstance(weight, Real) for weight in value.values())
    return are_numbers and value.keys().isdisjoint(Preference().to_json())


def _stored_result(metadata: Mapping[str, Any], field: str) -> Result | None:
    nested = metadata.get(field)  # as `enrich` writes it, which some stores pass on as metadata
    return from_stored(nested) if isinstance(nested, dict) else from_flat(metadata, field)


def _scored_names(results: Sequence[Result | None]) -> tuple[str, ...]:
    return tuple(sorted(set[str]().union(*(result.scores for result in results if result))))


def _similarities(scores: Sequence[float | None]) -> Sequence[float | None]:
    """Retrievers give the best hit first, so scores that rise are distances: keep their order."""
    known = [score for score in scores if not isinstance(score, str | None)]
    are_distances = len(set(known)) > 1 and known == sorted(known)
    return [None] * len(scores) if are_distances else scores
