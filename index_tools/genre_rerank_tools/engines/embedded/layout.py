"""How a page lies in a tantivy index."""

import hashlib
import json
from typing import Any, NamedTuple

import tantivy

from genre_rerank import Page, Palette, from_stored
from genre_rerank_tools.engines.documents import Document
from genre_rerank_tools.engines.relevance import TermField, term_fields
from genre_rerank_tools.workers.classifier import ModelFacts


class Record(NamedTuple):
    """All that is kept of a page. The rest of the index can be built again from it."""

    id: str
    url: str
    title: str
    text: str
    genre: dict[str, Any]
    """The stored genre field."""
    source_file: str | None = None

    @classmethod
    def of(cls, document: Document, model: ModelFacts) -> "Record":
        page = document.id, document.url, document.title, document.text
        return cls(*page, model.stored(document.result), document.source_file)

    def page(self) -> Page:
        return Page(id=self.id, url=self.url, title=self.title, text=self.text)

    def document(self) -> Document:
        return Document(self.id, self.url, self.title, self.text, from_stored(self.genre))


def key_of(page_id: str) -> str:
    return hashlib.sha256(page_id.encode()).hexdigest()[:32]  # a long term cannot be found


class Layout:
    """Genres and subgenres go by their place in the palette: tantivy cannot take every name."""

    def __init__(self, palette: Palette, analyzer: str) -> None:
        self.palette, self.fields = palette, self._term_fields(analyzer)
        self.numbers = {name: number for number, name in enumerate(palette.names)}

    def column(self, genre: str) -> str:
        return f"score_{self.numbers[genre]}"

    def schema(self) -> tantivy.Schema:
        builder = tantivy.SchemaBuilder()
        builder.add_text_field("key", tokenizer_name="raw", index_option="basic")
        builder.add_bytes_field("record", stored=True)
        for field in self.fields:
            builder.add_text_field(field.name, tokenizer_name=field.name)
        builder.add_integer_field("label", indexed=True)
        builder.add_text_field("labels", fast=True, tokenizer_name="raw", index_option="basic")
        for genre in self.palette.names:
            builder.add_float_field(self.column(genre), fast=True)
        return builder.build()

    def encode(self, record: Record) -> tantivy.Document:
        result = from_stored(record.genre)
        labels = sorted(self.numbers[label] for label in result.labels)
        document = tantivy.Document(key=key_of(record.id), labels=json.dumps(labels))
        document.add_bytes("record", json.dumps(record._asdict(), ensure_ascii=False).encode())
        for field in self.fields:
            document.add_text(field.name, field.analyzer.normalized(getattr(record, field.part)))
        for label in labels:
            document.add_integer("label", label)
        for genre in self.palette.names:
            document.add_float(self.column(genre), result.scores.get(genre, 0.0))
        return document

    def decode(self, stored: tantivy.Document) -> Record:
        return Record(**json.loads(stored["record"][0]))

    def _term_fields(self, analyzer: str) -> tuple[TermField, ...]:
        return term_fields(analyzer)
