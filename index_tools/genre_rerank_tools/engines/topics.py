"""What a searcher typed, as words and phrases. No query is a syntax error."""

import re
import unicodedata
from dataclasses import dataclass

from genre_rerank_tools.engines.analysis import ALPHABETIC, KATAKANA, SYLLABIC, UNSPACED
from genre_rerank_tools.errors import QueryError

MAX_LENGTH = 2000
MAX_TERMS = 200

_PART = re.compile(
    rf"""
    (?P<minus> (?<!\S) [-–−] )?  # a word processor turns the hyphen into a dash
    (?:
        # A quotation mark straight after a word or a number, as in 27", opens nothing.
        (?<![^\W{UNSPACED}]) ["“„«] (?P<quoted> (?:(?<=«)|(?!\s)) [^"“”«»]+ ) ["”“»]
        | (?P<url> (?<!\S) (?:https?://|www\.) \S+ )
        # `-5` is a number and `-l` an option, but `-car` and `-3d` are words to leave out.
        | (?(minus) (?P<word> (?=\w) (?![\d.,]+(?!\S) | [a-zA-Z](?!\S)) \S+ ) | (?!) )
    )
    """,
    re.VERBOSE,
)
_UNSPACED_RUN = re.compile(f"[{KATAKANA}]+|[{SYLLABIC}]+|[{ALPHABETIC}]+")
_LETTER = re.compile(r"\w\W*")  # with its marks


@dataclass(frozen=True)
class Topic:
    """A page must hold every `required` phrase or, with none, any of the words and `phrases`."""

    words: str
    phrases: tuple[str, ...]
    required: tuple[str, ...]
    excluded: tuple[str, ...]
    genre: str | None = None
    """Narrows the matches themselves, and so their facets, to one genre."""

    @classmethod
    def of(cls, text: str) -> "Topic":
        text = unicodedata.normalize("NFC", text.encode(errors="replace").decode())
        if len(text) > MAX_LENGTH or _count_terms(text) > MAX_TERMS:
            raise QueryError(f"a query may have {MAX_TERMS} words and {MAX_LENGTH} characters")
        phrases, required, excluded = [], [], []
        for part in _PART.finditer(text):
            if part["minus"]:
                excluded.append(part["quoted"] or part["word"])
            elif part["quoted"]:
                required.append(part["quoted"])
            else:
                phrases.append(part["url"])
        rest = _PART.sub(" ", text)
        phrases += [word for run in _UNSPACED_RUN.findall(rest) for word in _likely_words(run)]
        words = _UNSPACED_RUN.sub(" ", rest).strip()
        return cls(words, tuple(phrases), tuple(required), tuple(excluded))

    @property
    def matches_all(self) -> bool:
        """All but the `excluded`, that is."""
        return self.words in ("", "*") and not self.phrases and not self.required


def _count_terms(text: str) -> int:
    """Each character of an unspaced script is a term."""
    words = re.findall(r"\w+", _UNSPACED_RUN.sub(" ", text))
    return len(words) + sum(map(len, _UNSPACED_RUN.findall(text)))


def _likely_words(run: str) -> list[str]:
    """A short run is one word. A long one may be several, so each stretch of it is sought too."""
    letters = _LETTER.findall(run)
    usual_length = 4 if re.match(f"[{ALPHABETIC}]", run) else 2
    spells_one_word = re.match(f"[{KATAKANA}]", run)
    if spells_one_word or len(letters) <= usual_length + 2:
        return [run]
    starts = range(len(letters) - usual_length + 1)
    return [run, *("".join(letters[start : start + usual_length]) for start in starts)]
