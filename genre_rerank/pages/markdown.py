"""Markdown as its reader sees it: without the marks, and without the addresses of its links."""

import re

from genre_rerank.pages.page import Page

MAX_CHARACTERS = 60_000  # links can be nine tenths of it, and a model reads only the opening
_LINE_MARKS = re.compile(r"^(?:#{1,6} |```|\|? ?:?-{3,}:? ?\||={3,}$)", re.M)
_INLINE_MARKS = ("](", "**")
_FRONT_MATTER = re.compile(r"\A---\n(.*?)\n---\n", re.S)
_TITLE_KEY = re.compile(r"""^title: *["']?(.*?)["']?$""", re.M | re.I)


def without_markdown(page: Page) -> Page:
    """A text page as plain text. One with no sign of Markdown is left as it is."""
    source = page.text[:MAX_CHARACTERS]
    if not (any(mark in source for mark in _INLINE_MARKS) or _LINE_MARKS.search(source)):
        return page
    from pyromark import Options, html

    options = Options.ENABLE_TABLES | Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
    rendered = Page(html=f"<body>{html(source, options=options)}")
    return page.replace(text=rendered.text, title=page.title or _title(source, rendered))


def _title(source: str, rendered: Page) -> str:
    front_matter = _FRONT_MATTER.match(source)
    if front_matter and (title := _TITLE_KEY.search(front_matter[1])):
        return title[1]
    heading = rendered.tree.css_first("h1")
    return heading.text() if heading else ""
