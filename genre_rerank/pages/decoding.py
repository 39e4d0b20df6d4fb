"""From the bytes of a saved file to its text."""

_DAMAGED = "\N{REPLACEMENT CHARACTER}"


def decode(content: bytes) -> str:
    """Read a file as a browser does, unless it is evidently UTF-8.

    Tools that save a page as UTF-8 leave its old `<meta>` in place, and a browser believes that.
    """
    text = content.decode(errors="replace").removeprefix("\ufeff")
    if _is_evidently_utf8(text):
        return text
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(None, content)[1]


def _is_evidently_utf8(text: str) -> bool:
    """Other encodings seldom form a UTF-8 character by chance, so most of theirs are damaged."""
    if _DAMAGED not in text:
        return not text.isascii()
    beyond_ascii = len(text) - len(text.encode("ascii", errors="ignore"))
    return text.count(_DAMAGED) <= beyond_ascii / 2
