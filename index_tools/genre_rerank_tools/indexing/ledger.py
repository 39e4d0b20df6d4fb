"""The ids of one run, so that no page replaces another unnoticed."""

from collections import Counter
from typing import NamedTuple

from genre_rerank_tools.engines.documents import Document
from genre_rerank_tools.indexing.ids import canonical_url
from genre_rerank_tools.indexing.summary import PageReport


class _Fingerprint(NamedTuple):
    url: int
    content: int


class Ledger:
    def __init__(self) -> None:
        self._fingerprints: dict[str, _Fingerprint] = {}
        self._replacements = Counter[str]()

    def __contains__(self, page_id: object) -> bool:
        return page_id in self._fingerprints

    def enter(self, document: Document) -> PageReport | None:
        """None if the document should be written; otherwise why not."""
        new = _Fingerprint(hash(canonical_url(document.url)), hash((document.title, document.text)))
        if old := self._fingerprints.get(document.id):
            if new == old:
                return PageReport(document.id, "skipped", "a repeat of an earlier page")
            if not document.url or new.url != old.url:
                which = document.url or document.title or document.text[:50]
                reason = f"an earlier page has this id, so this one is left out: {which}"
                return PageReport(document.id, "failed", reason)
            self._replacements[document.id] += 1
        self._fingerprints[document.id] = new
        return None

    def report(self, document: Document, refusal: str | None) -> PageReport:
        """For a document that was written. Of the versions of a page, only one counts as done."""
        result = document.result
        if refusal or result.failed:
            return PageReport(document.id, "failed", str(refusal or result.error))
        if self._replacements[document.id]:
            self._replacements[document.id] -= 1
            reason = "its URL came again with other text; to keep both, give each an id"
            return PageReport(document.id, "replaced", reason)
        return PageReport(document.id, "done", result.error or "")
