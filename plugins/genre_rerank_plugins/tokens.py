"""Splitting short strings into tokens, the same way for every featurizer."""

import re

# Chinese and Japanese have no spaces, so each of their characters is a word.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\d_\u3040-\u30ff\u3400-\u9fff]+|\d+|[^\w\s]")
_ZEROS = str.maketrans("123456789", "000000000")


def words(text: str) -> list[str]:
    """Lower-case words, punctuation marks, and numbers as their shape: 2024 is `0000`."""
    return _WORD.findall(text.lower().translate(_ZEROS))
