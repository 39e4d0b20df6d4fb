"""From the bytes of a saved file to its text."""

from resiliparse.parse.encoding import bytes_to_str, detect_encoding
from w3lib.encoding import resolve_encoding


def decode(content: bytes) -> str:
    """UTF-8 if it is valid, else the declared or detected encoding, else damaged UTF-8.

    UTF-8 comes first because tools that save a page as UTF-8 leave its old `<meta>` in place.
    """
    # Generators, so that nothing is detected in valid UTF-8.
    labels = (str(detect_encoding(each, from_html_meta=True)) for each in [content])
    # A label means what it does to a browser: Shift_JIS is cp932.
    other = (resolve_encoding(label) or label for label in labels)
    return bytes_to_str(content, "utf-8", errors="replace", fallback_encodings=other)
