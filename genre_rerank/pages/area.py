"""The main area of a page: its content, without the frame that the whole site shares."""

from collections import Counter
from functools import cached_property
from operator import attrgetter, itemgetter

from selectolax.lexbor import LexborHTMLParser, LexborNode

from genre_rerank.pages.text import NOT_TEXT, body_of, copy_without

LEAST_TEXT = 200
_FRAME = "nav,aside,footer,dialog,option"


class Area:
    """A copy of part of a page, with its text, tags and classes read out once."""

    def __init__(self, original: LexborNode, without: str) -> None:
        self.original = original
        """The area's element in `Page.tree`, where it has ancestors."""
        self.root = copy_without(original, without)
        """The copy, for CSS selectors: `page.main.root.css("pre code")`."""
        self.runs = self.root.text(separator="\0", strip=True, skip_empty=True).split("\0")
        """Each stretch of text between two tags."""
        self.text = " ".join(self.runs).strip()

    @cached_property
    def heading(self) -> str:
        """The text of the first `<h1>`, even if that stands in a header."""
        heading = self.original.css_first("h1")
        return heading.text(separator=" ", strip=True, skip_empty=True)[:1000] if heading else ""

    @cached_property
    def tags(self) -> Counter[str]:
        """How often each tag occurs."""
        tags = Counter(map(attrgetter("tag"), self.root.traverse()))
        del tags["-comment"], tags[None]  # None is a processing instruction
        return tags

    @cached_property
    def classes(self) -> Counter[str]:
        """How often each value of the class attribute occurs."""
        attributes = map(attrgetter("attrs"), self.root.css("[class]"))
        return Counter(filter(None, map(itemgetter("class"), attributes)))


def main_area(tree: LexborHTMLParser) -> Area:
    """`<main>`, else the body less its frame, else all the body: the first with enough text."""
    body = body_of(tree)
    choices = [(main, f"{NOT_TEXT},{_FRAME}")] if (main := body.css_first("main")) else []
    choices += [(body, f"{NOT_TEXT},{_FRAME},header"), (body, NOT_TEXT)]
    for node, without in choices:
        area = Area(node, without)
        if len(area.text) >= LEAST_TEXT:
            break
    return area
