"""The judged topics as queries for a topic and a genre, and the pages that they search."""

import argparse
import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import common

from genre_rerank import GenreModel, Palette, Result
from genre_rerank_tools import Document, Entry, Index, read_sources
from genre_rerank_tools.comparing.judged import JudgedQuery, read_judged
from genre_rerank_tools.workers.classifier import ModelFacts

SOURCES = ("web/labels.csv", "web/text-1.jsonl.gz")
LEAST_RELEVANT = 2


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = common.parser(description)
    arguments.add_argument(
        "--cache", type=Path, required=True, help="a folder for what takes minutes to work out"
    )
    return arguments


def true(genre: str) -> str:
    """The label by which the index can filter on what a page really is."""
    return f"true {genre}"


class JudgedSet:
    def __init__(self, data: Path, cache: Path) -> None:
        cache.mkdir(parents=True, exist_ok=True)
        self._data, self._cache = data, cache
        self._entries = list(read_sources([data / source for source in SOURCES]))
        self.palette = GenreModel.load().palette
        self.genres = [name for name in self.palette.names if not self.palette.subgenres(name)]
        self.truth = {entry.page.id: _true_genres(entry) for entry in self._entries}
        topics = read_judged(data / "queries/judgements.csv")
        self.topics = sorted(topics, key=lambda topic: topic.text)
        self.queries = [query for topic in self.topics for query in self._by_genre(topic)]

    def held_back(self, queries: list[JudgedQuery]) -> list[JudgedQuery]:
        """Those of every second topic. The rankings were tuned on the other topics."""
        texts = {topic.text for topic in self.topics[1::2]}
        return [query for query in queries if query.text in texts]

    def documents(self) -> list[Document]:
        """Each page, with genre scores from a model that never saw its site."""
        results = common.held_out(self._data, self._cache / "held-out.jsonl")
        file = self._cache / "pages.jsonl"
        if not file.exists():
            pages = (entry.load() for entry in self._entries)
            records = (
                {"id": page.id, "url": page.url, "title": page.title, "text": page.searchable_text}
                for page in pages
            )
            file.write_text("".join(json.dumps(record) + "\n" for record in records))
        with file.open() as lines:
            return [
                Document(**record, result=results.get(record["id"], Result()))
                for record in map(json.loads, lines)
            ]

    def fill(self, index: Index, documents: list[Document]) -> None:
        """The true genres are stored as further labels, which no preference weighs."""
        labels = (*self.palette.genres, *map(true, self.genres))
        palette = Palette(labels, multilabel=True, families=self.palette.families)
        labelled = (replace(each, result=self._with_truth(each, palette)) for each in documents)
        if refusals := index.write(labelled, ModelFacts(palette, "held-out")):
            sys.exit(f"a page was refused: {refusals[0]}")

    def _with_truth(self, document: Document, palette: Palette) -> Result:
        result = document.result
        genres = (*result.genres, *map(true, sorted(self.truth[document.id])))
        return replace(
            result, genres=genres, scores=dict.fromkeys(palette.names, 0.0) | result.scores
        )

    def _by_genre(self, topic: JudgedQuery) -> Iterator[JudgedQuery]:
        """A page keeps its grade only if it has the genre."""
        for genre in self.genres:
            grades = {id: grade for id, grade in topic.grades.items() if genre in self.truth[id]}
            if sum(grade > 0 for grade in grades.values()) >= LEAST_RELEVANT:
                yield JudgedQuery(topic.text, (genre,), grades)


def _true_genres(entry: Entry) -> set[str]:
    return {*(entry.subgenres or entry.genres), *entry.also} - {"none"}
