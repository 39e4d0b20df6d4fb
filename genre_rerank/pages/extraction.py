"""The main text of a page, as trafilatura finds it."""

import warnings

from selectolax.lexbor import LexborHTMLParser

# trafilatura's parser silently drops what follows the 256th nested element.
_TOO_DEEP = " > ".join("*" * 250)

# trafilatura imports urllib3's SOCKS support, which complains of a package that we never use.
warnings.filterwarnings("ignore", message="SOCKS support in urllib3")


def extract(tree: LexborHTMLParser, url: str) -> str | None:
    """None if trafilatura finds no text, or would not see all of the page."""
    import trafilatura

    if tree.css_first(_TOO_DEEP):
        return None
    return trafilatura.extract(tree.html, url=url or None)
