"""A query and a preference, read in the light of one index's palette."""

from dataclasses import replace

from genre_rerank import Palette, Preference, infer
from genre_rerank_tools.engines.documents import Inferred, Results
from genre_rerank_tools.engines.snapshot import Snapshot
from genre_rerank_tools.engines.topics import Topic
from genre_rerank_tools.errors import QueryError

MAX_SIZE = 1000


class Search:
    def __init__(
        self,
        snapshot: Snapshot,
        query: str,
        preference: Preference,
        *,
        infers: bool,
        collapses: bool,
    ) -> None:
        words, preference = preference.with_query(query, snapshot.palette)
        self._inferred = None
        if infers:
            words, preference, self._inferred = with_inferred(words, preference, snapshot.palette)
        self._words, self._topic = words, Topic.of(words)
        self._preference = preference.checked(snapshot.palette)
        self._search = snapshot.search_collapsed if collapses else snapshot.search

    def results(self, size: int, page: int) -> Results:
        return self._results(self._topic, size, page)

    def groups(self, size: int, page: int) -> dict[str, Results]:
        groups = {
            genre: self._results(replace(self._topic, genre=genre), size, page)
            for genre in self.results(size=0, page=1).facets
        }
        best = {genre: group.hits[0].score for genre, group in groups.items() if group.hits}
        return {genre: groups[genre] for genre in sorted(best, key=lambda genre: -best[genre])}

    def _results(self, topic: Topic, size: int, page: int) -> Results:
        if not (0 <= size <= MAX_SIZE and page >= 1):
            raise QueryError(f"the size must be from 0 to {MAX_SIZE}, and the page 1 or more")
        found = self._search(topic, self._preference, size * (page - 1), size)
        return replace(
            found, topic=self._words, preference=self._preference, inferred=self._inferred
        )


def with_inferred(
    words: str, preference: Preference, palette: Palette
) -> tuple[str, Preference, Inferred | None]:
    """The words to search for, the preference to apply, and what was inferred, if anything."""
    if preference.genres or not (inference := infer(words, palette)).genres:
        return words, preference, None
    preference = preference.with_inference(inference)
    inferred = Inferred(dict(preference.prefer), preference.strength, inference.cue)
    return inference.topic, preference, inferred
