"""From the bytes of a saved file to its text."""

from resiliparse.parse.encoding import bytes_to_str, detect_encoding


def decode(content: bytes) -> str:
    """UTF-8 if it is valid, else the declared or detected encoding, else damaged UTF-8.

    UTF-8 comes first because tools that save a page as UTF-8 leave its old `<meta>` in place.
    """
    # A generator, so that nothing is detected in valid UTF-8.
    other = (str(detect_encoding(each, from_html_meta=True)) for each in [content])
    return bytes_to_str(content, "utf-8", errors="replace", fallback_encodings=other)
