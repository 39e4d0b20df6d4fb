"""An index of format 1 is searched as it was built, until the first write migrates it."""

import json

import tantivy

from genre_rerank_tools.engines.analysis import NO_STEMMING, Analyzer
from genre_rerank_tools.engines.embedded.layout import Layout, Record
from genre_rerank_tools.engines.relevance import TermField

_UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"


class Format1Analyzer(Analyzer):
    def normalized(self, text: str) -> str:
        return text

    def _tokenizer(self) -> tantivy.TextAnalyzer:
        words = tantivy.Tokenizer.regex(rf"[{_UNSPACED}]|[\w&&[^{_UNSPACED}]]+")
        builder = tantivy.TextAnalyzerBuilder(words).filter(tantivy.Filter.remove_long(100))
        builder = builder.filter(tantivy.Filter.lowercase())
        if self.name != NO_STEMMING:
            builder = builder.filter(tantivy.Filter.stemmer(self.name))
        return builder.filter(tantivy.Filter.ascii_fold()).build()


class Format1Layout(Layout):
    """One stored field has the text, and after it the title three times."""

    def decode(self, stored: tantivy.Document) -> Record:
        text, title, *_ = stored["text"]
        return Record(title=title, text=text, **json.loads(stored["record"][0]))

    def _term_fields(self, analyzer: str) -> tuple[TermField, ...]:
        return (TermField("text", "text", Format1Analyzer(analyzer), 1.0),)
