"""What every reader yields."""

from dataclasses import dataclass, field
from pathlib import Path

from genre_rerank import Page
from genre_rerank_tools.sources.formats import Format, format_of, size_limit
from genre_rerank_tools.sources.pdf import with_pdf_text
from genre_rerank_tools.sources.unpacking import read_file, suffix_of


@dataclass(frozen=True)
class Entry:
    """A page, or the reason why something in a source is not one."""

    page: Page
    path: Path | None = None
    """The file that holds the content. It is read late, by whichever process needs it."""
    genres: tuple[str, ...] = ()
    site: str | None = None
    skipped: str | None = None
    """Why it is no page at all: an image, say."""
    failed: str | None = None
    """Why it could not be read."""
    subgenres: tuple[str, ...] = ()
    also: tuple[str, ...] = ()
    """Other names that count as right in evaluation."""
    pdf: bytes | None = field(default=None, repr=False)
    """A PDF with no file of its own. Its text is extracted late, too."""
    source_file: str = ""
    """The file that it was found in: the page's own, an archive or a CSV."""
    has_given_id: bool = False
    anonymous: bool = False
    """True if its id is only its place in a pipe, which the next batch will use again."""
    raw_id: str = field(default="", repr=False)
    """The id or URL as its source spells it, credentials included. Never show it."""

    @classmethod
    def of_content(cls, page: Page, content: str | bytes, format: Format) -> "Entry":
        if format == "pdf" and isinstance(content, bytes):
            return cls(page, pdf=content)
        return cls(page.replace(html=content) if format == "html" else page.replace(text=content))

    def load(self) -> Page:
        """The page with its content. Raises `PageError` if its file cannot be read."""
        if self.path is None:
            return self.page if self.pdf is None else with_pdf_text(self.page, self.pdf)
        suffix = suffix_of(self.path)
        content = read_file(self.path, size_limit(suffix))
        return Entry.of_content(self.page, content, format_of(content, suffix)).load()
