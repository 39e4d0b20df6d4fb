"""A PDF as a text page."""

import re
from contextlib import closing

from genre_rerank import Page, PageError
from genre_rerank_tools.extras import missing_extra

# PDFium marks a word that was hyphenated at the end of a line with U+FFFE or U+0002.
_NOT_TEXT = re.compile(r"[\x00-\x08\r\x0e-\x1f\ufffe]")


def why_pdfs_are_unread() -> str | None:
    advice = missing_extra("pdf", "pypdfium2")
    return f"a PDF, which {advice}" if advice else None


def with_pdf_text(page: Page, pdf: bytes) -> Page:
    """The PDF's own title is used unless the page has one."""
    if reason := why_pdfs_are_unread():
        raise PageError(reason)
    import pypdfium2

    try:
        with closing(pypdfium2.PdfDocument(pdf)) as document:
            title = document.get_metadata_value("Title")
            texts = []
            for sheet in document:
                with closing(sheet):
                    texts.append(sheet.get_textpage().get_text_range())
    except pypdfium2.PdfiumError as error:
        raise PageError(f"cannot read the PDF: {error}") from error
    return page.replace(text=_NOT_TEXT.sub("", "\n".join(texts)), title=page.title or title)
