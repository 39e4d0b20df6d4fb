"""The passage of a page that shows best why it matched."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice

from genre_rerank_tools.engines.documents import SNIPPET_LENGTH, Snippet
from genre_rerank_tools.engines.relevance import Clauses, TermField

_PASSAGE = re.compile(rf"\S.{{0,{SNIPPET_LENGTH - 1}}}(?!\S)|\S{{{SNIPPET_LENGTH}}}", re.DOTALL)
_ACCENTED = re.compile("[\u00c0-\u024f]")
SEARCHED_LENGTH = 500_000  # characters
_PASSAGES_COMPARED = 5


class Highlighter:
    def __init__(self, clauses: Clauses, field: TermField) -> None:
        self._analyzer, self._phrases = field.analyzer, clauses.sought_in(field)
        # A stemmer may change a word's last letter: "battery" becomes "batteri".
        self._beginnings = {first[:-1] if len(first) > 2 else first for first, *_ in self._phrases}

    def snippet(self, text: str) -> Snippet:
        """Of the first passages that match, the one with the most phrases; or else the opening."""
        opening = _PASSAGE.search(text)
        best, most = opening[0] if opening else "", 0
        for passage, count in islice(self._matching(text), _PASSAGES_COMPARED):
            if count > most:
                best, most = passage, count
            if most == len(self._phrases):
                break
        return Snippet(best.replace("\n", " "), self._marks(best) if most else [])

    def _matching(self, text: str) -> Iterator[tuple[str, int]]:
        """Each passage that holds some of the phrases, with how many."""
        for match in _PASSAGE.finditer(text, endpos=SEARCHED_LENGTH if self._phrases else 0):
            if self._may_match(match[0]) and (found := self._find(self._analyzer.terms(match[0]))):
                yield match[0], len({phrase for _, phrase in found})

    def _may_match(self, passage: str) -> bool:
        """A quick test, since analysing a long page would cost more than the search."""
        plain = self._analyzer.normalized(passage).lower()
        return any(each in plain for each in self._beginnings) or bool(_ACCENTED.search(plain))

    def _find(self, terms: list[str]) -> list[tuple[int, tuple[str, ...]]]:
        return sorted(
            (start, phrase)
            for phrase in self._phrases
            for start, term in enumerate(terms)
            if term == phrase[0] and tuple(terms[start : start + len(phrase)]) == phrase
        )

    def _marks(self, passage: str) -> list[tuple[int, int]]:
        normalized = self._analyzer.normalized(passage)
        tokens = self._analyzer.tokenizer.pre_tokenize(normalized).tokens
        marks: list[tuple[int, int]] = []
        for first, phrase in self._find([token.text for token in tokens]):
            start = tokens[first].char_offset_from
            stop = tokens[first + len(phrase) - 1].char_offset_to
            if normalized != passage:
                start, stop = self._offset_in(passage, start), self._offset_in(passage, stop)
            if marks and start <= marks[-1][1]:  # phrases may overlap, and marks may not
                start, earlier_stop = marks.pop()
                stop = max(stop, earlier_stop)
            marks.append((start, stop))
        return marks

    def _offset_in(self, passage: str, offset: int) -> int:
        """Where an offset in the normalized passage lies in the passage as it is shown."""

        def normalized_length(length: int) -> int:
            return len(self._analyzer.normalized(passage[:length]))

        return bisect_right(range(len(passage) + 1), offset, key=normalized_length) - 1
