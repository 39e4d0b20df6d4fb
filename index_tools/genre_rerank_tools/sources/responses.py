"""An HTTP response, live or archived, as a page."""

from dataclasses import dataclass, replace

from w3lib.encoding import html_to_unicode, http_content_type_encoding

from genre_rerank import Page, PageError
from genre_rerank_tools.sources.bodies import decompressed
from genre_rerank_tools.sources.entry import Entry
from genre_rerank_tools.sources.formats import format_of
from genre_rerank_tools.sources.pdf import why_pdfs_are_unread
from genre_rerank_tools.sources.unpacking import within_limit

_SUFFIXES = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "text/plain": ".txt",
    "text/markdown": ".md",
    "text/x-markdown": ".md",
    "application/pdf": ".pdf",
    "application/x-pdf": ".pdf",
    "": "",
}


@dataclass(frozen=True)
class Response:
    """All but the body, which is worth reading only if it is a page."""

    url: str
    content_type: str
    content_encoding: str

    def why_no_page(self) -> str | None:
        if self._media_type not in _SUFFIXES:
            return f"type {self._media_type}"
        return why_pdfs_are_unread() if _SUFFIXES[self._media_type] == ".pdf" else None

    def entry(self, body: bytes, *, truncated: bool = False) -> Entry:
        """`truncated` says that a crawler chose to keep only the start of the body."""
        page = Page(url=self.url)
        content, is_whole = decompressed(body, self.content_encoding.strip().lower())
        try:
            within_limit(content)
        except PageError as error:
            return Entry(page, failed=str(error))
        if not (is_whole or (truncated and content)):
            return Entry(page, failed="its compressed body is cut short or damaged")
        format = format_of(content, _SUFFIXES[self._media_type])
        declared = format != "pdf" and http_content_type_encoding(self.content_type)
        decoded = html_to_unicode(self.content_type, content)[1] if declared else content
        return replace(Entry.of_content(page, decoded, format), raw_id=self.url)

    @property
    def _media_type(self) -> str:
        media_type = self.content_type.partition(";")[0].strip().lower()
        is_download = media_type.endswith("/octet-stream")
        if is_download and self.url.partition("?")[0].lower().endswith(".pdf"):
            return "application/pdf"
        return media_type
