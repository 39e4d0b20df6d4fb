"""Takes the genre field out of a user's index again."""

from collections.abc import Iterable, Iterator

from genre_rerank import META_KEY, Result, notes_in
from genre_rerank_tools.engines.server.connection import Json, ServerError
from genre_rerank_tools.engines.server.scrolling import search
from genre_rerank_tools.enriching.census import Chunks
from genre_rerank_tools.enriching.fetching import Fetched
from genre_rerank_tools.enriching.hazards import has_semantic_text
from genre_rerank_tools.enriching.job import Job
from genre_rerank_tools.enriching.sweeping import Outcome, Sweep, Update


class Removal(Job):
    def _is_due(self, page: Chunks) -> bool:
        return any(chunk.model for chunk in page)

    def _update(self, index: str, pages: Iterable[Chunks]) -> Iterator[Outcome]:
        body = self._body(index)

        def updates(fetched: Iterable[list[Fetched]]) -> Iterator[Update]:
            for page in fetched:
                yield from (Update(chunk, Result(), body) for chunk in page if chunk.stored)

        return Sweep(self.survey, updates, self.settings.rate).run(pages)

    def _finish(self) -> None:
        """Other slices, or documents outside a filtered alias, may still need the palette."""
        survey = self.survey
        scored = {"query": {"exists": {"field": f"{survey.field}.model"}}, "size": 0}
        for index, mapping in survey.index.mappings().items():
            if not notes_in(mapping, survey.field):
                continue
            if not search(survey.connection, index, scored)["hits"]["total"]["value"]:
                meta = mapping["_meta"]
                del meta[META_KEY][survey.field]
                meta = {key: value for key, value in meta.items() if key != META_KEY or value}
                survey.connection.request("PUT", index, "_mapping", body={"_meta": meta})

    def _body(self, index: str) -> Json:
        """Only a script can delete a key. An index that takes none is left a null there."""
        field = self.survey.field
        if has_semantic_text(self.survey.mappings[index]) or not self._runs_scripts(index):
            return {"doc": {field: None}}
        script = {"source": "ctx._source.remove(params.field)", "params": {"field": field}}
        return {"script": script}

    def _runs_scripts(self, index: str) -> bool:
        probe = {"query": {"script": {"script": "true"}}, "size": 0, "terminate_after": 1}
        try:
            search(self.survey.connection, index, probe)
        except ServerError:
            return False
        return True
