"""The forms that users hold a page in, and which of them training makes of each page."""

from dataclasses import dataclass
from typing import Literal
from zlib import crc32

from genre_rerank.model.head import as_plain_text
from genre_rerank.model.vectorizer import Medium
from genre_rerank.pages.page import Page

CHUNK = 800  # characters


@dataclass(frozen=True)
class Form:
    medium: Medium
    part: Literal["all", "main", "chunk"] = "all"
    url: bool = True
    title: bool = True

    def __call__(self, page: Page) -> Page:
        if self.medium == "text" and self.part == "all":
            page = as_plain_text(page)
        elif self.medium == "text":
            whole = page if page.has_html else as_plain_text(page)
            text = _chunk_of(whole.main_text) if self.part == "chunk" else whole.main_text
            page = Page(text=text, url=whole.url, title=whole.title, id=whole.id)
        hidden = [part for part in ("url", "title") if not getattr(self, part)]
        return page.replace(**dict.fromkeys(hidden)) if hidden else page


# Without these, a model would learn that whatever has no menus or no title is an article.
_VARIANTS_OF_HTML = (
    Form("text", url=False, title=False),
    Form("text", "chunk"),
    Form("html", url=False),
    Form("text", "main"),
    Form("text", url=False, title=False),
    Form("text", "main", url=False),
    Form("text", "chunk", url=False, title=False),
)
_VARIANTS_OF_TEXT = (
    Form("text", url=False, title=False),
    Form("text", "chunk"),
    Form("text", "chunk", url=False, title=False),
    None,
    None,
)


@dataclass(frozen=True)
class Plan:
    teaching: tuple[Form, ...] = ()
    testing: tuple[Form, ...] = ()
    """Forms to judge the pages in, which teach nothing."""
    varied: bool = False
    """If true, most pages also teach in one cut-down form. The pages take turns at these."""

    def forms(self, page: Page, row: int) -> dict[Form, bool]:
        """The forms to read a page in, and whether each teaches."""
        variants = _VARIANTS_OF_HTML if page.has_html else _VARIANTS_OF_TEXT
        variant = variants[row % len(variants)] if self.varied else None
        teaching = [*self.teaching, variant] if variant else self.teaching
        forms = (
            form for form in (*teaching, *self.testing) if page.has_html or form.medium == "text"
        )
        return {form: form in teaching for form in forms}


def _chunk_of(text: str) -> str:
    """From anywhere in the text, but always the same for the same text."""
    start = crc32(text.encode()) % max(1, len(text) - CHUNK)
    return text[start : start + CHUNK]
