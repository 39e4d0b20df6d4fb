"""What a searcher typed, as words and phrases. There is no syntax to get wrong."""

import re
from dataclasses import dataclass

from genre_rerank_tools.errors import QueryError

MAX_LENGTH = 2000
MAX_TERMS = 200
UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"  # Chinese and Japanese
_QUOTED = re.compile(r'["“„]([^"“”]*\w[^"“”]*)["”“]')
_RUN = re.compile(f"[{UNSPACED}]+")
_SCRIPTS = re.compile("[\u30a0-\u30ff]+|[^\u30a0-\u30ff]+")  # katakana spells whole words
_LONGEST_WORD = 4


@dataclass(frozen=True)
class Topic:
    """A page must hold every `required` phrase; failing those, any of the words or phrases."""

    words: str
    phrases: list[str]
    required: list[str]
    is_empty: bool

    @classmethod
    def of(cls, text: str) -> "Topic":
        if len(text) > MAX_LENGTH or len(re.findall(rf"[{UNSPACED}]|\w+", text)) > MAX_TERMS:
            raise QueryError(f"a query may have {MAX_TERMS} words and {MAX_LENGTH} characters")
        text = text.encode(errors="replace").decode()
        rest = _QUOTED.sub(" ", text)
        runs = [part for run in _RUN.findall(rest) for part in _SCRIPTS.findall(run)]
        phrases = [phrase for run in runs for phrase in _likely_words(run)]
        return cls(_RUN.sub(" ", rest), phrases, _QUOTED.findall(text), text.strip() in ("", "*"))


def _likely_words(run: str) -> list[str]:
    """A short run is one word. A long one is several, and most words have two characters."""
    if len(run) <= _LONGEST_WORD or "\u30a0" <= run[0] <= "\u30ff":
        return [run]
    return [run[i : i + 2] for i in range(len(run) - 1)]
