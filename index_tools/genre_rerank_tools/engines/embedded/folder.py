"""The folder: a tantivy index, and a manifest that marks it as ours and holds its palette."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

import tantivy

from genre_rerank import Palette
from genre_rerank_tools.engines.topics import UNSPACED
from genre_rerank_tools.errors import EngineError

FORMAT = 1
MANIFEST = "genre-rerank.json"
NO_STEMMING = "standard"  # the servers' name for it


@dataclass(frozen=True)
class Manifest:
    palette: Palette
    analyzer: str

    @classmethod
    def read(cls, folder: Path) -> "Manifest | None":
        try:
            saved = json.loads((folder / MANIFEST).read_bytes())
            if saved["format"] > FORMAT:
                raise EngineError(
                    f"the index {folder} has format {saved['format']}, and this release reads "
                    f"{FORMAT}; upgrade genre-rerank"
                )
            return cls(Palette.from_json(saved), saved["analyzer"])
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (ValueError, KeyError, TypeError) as error:
            raise EngineError(f"{folder / MANIFEST} is damaged") from error

    def claim(self, folder: Path) -> None:
        """Make a new or empty folder ours, in one step."""
        self.text_analyzer()
        if folder.is_file() or any(not p.name.startswith(MANIFEST) for p in folder.glob("*")):
            raise EngineError(f"{folder} holds something else; name a new or empty folder")
        folder.mkdir(parents=True, exist_ok=True)
        partial = folder / f"{MANIFEST}.{os.getpid()}"
        with partial.open("w", encoding="utf-8") as file:
            json.dump({"format": FORMAT, **self.palette.to_json(), "analyzer": self.analyzer}, file)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(folder / MANIFEST)

    def open(self, folder: Path) -> tantivy.Index:
        index = tantivy.Index(self._schema(), str(folder), reuse=True)
        index.register_tokenizer("words", self.text_analyzer())
        return index

    def text_analyzer(self) -> tantivy.TextAnalyzer:
        """Each Chinese or Japanese character is a token, and their words are sought as phrases."""
        tokenizer = tantivy.Tokenizer.regex(rf"[{UNSPACED}]|[\w&&[^{UNSPACED}]]+")
        builder = tantivy.TextAnalyzerBuilder(tokenizer).filter(tantivy.Filter.remove_long(100))
        builder = builder.filter(tantivy.Filter.lowercase())
        try:
            if self.analyzer != NO_STEMMING:
                builder = builder.filter(tantivy.Filter.stemmer(self.analyzer))
        except ValueError:
            raise EngineError(
                f"no stemmer for {self.analyzer!r}; try a language such as german, or {NO_STEMMING}"
            ) from None
        return builder.filter(tantivy.Filter.ascii_fold()).build()

    def column(self, genre: str) -> str:
        """Numbered, since tantivy cannot take every name."""
        return f"score_{self.palette.names.index(genre)}"

    def _schema(self) -> tantivy.Schema:
        builder = tantivy.SchemaBuilder()
        builder.add_text_field("key", tokenizer_name="raw", index_option="basic")
        builder.add_text_field("text", stored=True, tokenizer_name="words")
        builder.add_bytes_field("record", stored=True)
        builder.add_integer_field("label", indexed=True)
        builder.add_text_field("labels", fast=True, tokenizer_name="raw", index_option="basic")
        for genre in self.palette.names:
            builder.add_float_field(self.column(genre), fast=True)
        return builder.build()
