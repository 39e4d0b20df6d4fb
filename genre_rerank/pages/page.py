"""The one document type that flows through the product."""

from functools import cached_property
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from genre_rerank.pages.area import Area, main_area
from genre_rerank.pages.credentials import without_credentials
from genre_rerank.pages.extraction import extract
from genre_rerank.pages.parsing import as_text, parse, well_formed
from genre_rerank.pages.text import title_of, visible_text

MAX_TITLE = 1000


class Page:
    """A web page, as HTML or as plain text, with its URL and title if known.

    Making one costs nothing. Each view is worked out when first asked for and then shared by all
    featurizers; a page past a limit raises `PageError` at that point. Bytes may be in any encoding.
    A `user:password@` is dropped from the URL and the id.
    """

    def __init__(
        self,
        *,
        html: str | bytes | None = None,
        text: str | bytes | None = None,
        url: str | None = None,
        title: str | None = None,
        id: str | None = None,
    ) -> None:
        self._given = {"html": html, "text": text, "url": url, "title": title, "id": id}
        self.url = without_credentials(well_formed(url or "").strip())
        self.id = without_credentials(well_formed(id or "")) or self.url
        self.has_html = bool(html)

    def __repr__(self) -> str:
        return f"Page(id={self.id!r})"

    def replace(self, **changes: str | bytes | None) -> "Page":
        """A copy with some arguments changed and no cached views."""
        arguments: dict[str, Any] = self._given | changes
        return Page(**arguments)

    @property
    def is_parsed(self) -> bool:
        return "tree" in vars(self)

    def without_html(self) -> "Page":
        """The page as a crawler stores it: URL, title and text."""
        return self.replace(html=None, text=self.text, title=self.title) if self.has_html else self

    @cached_property
    def html(self) -> str:
        """The source; empty for a text page."""
        return as_text(self._given["html"] or "")

    @cached_property
    def title(self) -> str:
        """The title that was given, else the `<title>`."""
        title = self._given["title"] or (title_of(self.tree) if self.has_html else "")
        return well_formed(" ".join(str(title)[:MAX_TITLE].split()))

    @cached_property
    def text(self) -> str:
        """The text that was given, else all the visible text, a line for each block."""
        if self.has_html and not self._given["text"]:
            return visible_text(self.tree)
        return well_formed(as_text(self._given["text"] or ""))

    @cached_property
    def searchable_text(self) -> str:
        """`text` without the menus."""
        if self.has_html and not self._given["text"]:
            return visible_text(self.tree, menus=False)
        return self.text

    @cached_property
    def main_text(self) -> str:
        """The text of `main`, or the description if it has none; for a text page, its content."""
        if self.has_html:
            return self.main.text or self.description
        # A crawler's text opens with the menus. The content starts where the title comes again.
        opening = self.title[:20]
        start = self.text.find(opening, 1, len(self.text) // 2) if len(opening) > 5 else -1
        return self.text[max(start, 0) :]

    @cached_property
    def extracted_text(self) -> str:
        """The main text as trafilatura extracts it: cleaner than `main_text`, and far slower."""
        text = extract(self.tree, self.url) if self.has_html else None
        return well_formed(text) if text else self.searchable_text

    @cached_property
    def main(self) -> Area:
        """The content, found cheaply: no code, menus, header, footer or asides."""
        return main_area(self.tree)

    @cached_property
    def meta(self) -> dict[str, str]:
        """The content of each `<meta>`, by its lower-case name or property."""
        tags = (node.attributes for node in self.tree.tags("meta"))
        named = ((tag.get("property") or tag.get("name"), tag.get("content")) for tag in tags)
        return {name.lower(): content for name, content in named if name and content}

    @cached_property
    def description(self) -> str:
        """What the page says of itself: all there is to read if scripts draw the rest."""
        meta = self.meta if self.has_html else {}
        return meta.get("description") or meta.get("og:description", "")

    @cached_property
    def json_ld(self) -> list[str]:
        """The source of each JSON-LD script."""
        return [script.text() for script in self.tree.css('script[type*="ld+json" i]')]

    @cached_property
    def tree(self) -> LexborHTMLParser:
        """The whole page as a browser reads it. All views share it, so never change it."""
        return parse(self.html)

    def xpath(self, expression: str) -> Any:
        """Evaluate XPath on the page as `tree` reads it."""
        return self._lxml.xpath(expression)

    @cached_property
    def _lxml(self) -> Any:
        from lxml import html

        parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
        return html.document_fromstring((self.tree.html or "").encode(), parser)
