"""From text to the terms that are searched. The indexes that we write share it on every engine."""

import re
import unicodedata
from functools import cache

import tantivy

from genre_rerank_tools.errors import EngineError

DEFAULT_ANALYZER = "english"
NO_STEMMING = "standard"  # the servers' name for it
LANGUAGES = (
    "arabic danish dutch english finnish french german greek hungarian italian norwegian "
    "portuguese romanian russian spanish swedish tamil turkish"
).split()

# In these scripts no space ends a word. Each character is a term, and a word is sought as a phrase.
KATAKANA = "\u30a0-\u30ff"
SYLLABIC = "\u3040-\u309f\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff\uac00-\ud7af"
ALPHABETIC = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese and Khmer
UNSPACED = KATAKANA + SYLLABIC + ALPHABETIC

_TERM = "|".join(
    [
        r"[a-zA-Z](?:\+\+|#)|\.(?i:net)(?-u:\b)",  # C++, F# and .NET are not C, F and net
        rf"[\w&&[^{UNSPACED}]]+",
        rf"[\w&&[{UNSPACED}]]\p{{Mark}}*",
        r"\p{Extended_Pictographic}|\p{Regional_Indicator}{2}",  # an emoji or a flag
    ]
)
_INVISIBLE = "\u00ad\u034f\u200c-\u200f\u2060\ufe00-\ufe0f\ufeff"
_ACCENTS = "\u0300-\u0305\u0307-\u036f"  # but not the breve, which makes a letter in Cyrillic
_VOWEL_POINTS = "\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u0652"  # optional in Hebrew and Arabic
_IGNORED = re.compile(f"[{_INVISIBLE}{_ACCENTS}{_VOWEL_POINTS}]")
_OTHER_WIDTH = re.compile("[\uff00-\uffef]+")
_LONGEST_TERM = 100  # bytes


class Analyzer:
    """Stems in one of the `LANGUAGES`, or not at all."""

    def __init__(self, name: str) -> None:
        if not self.exists(name):
            raise EngineError(
                f"no stemmer for {name!r}; try a language such as german, or {NO_STEMMING}"
            )
        self.name = name.lower()
        self.tokenizer = self._tokenizer()

    @staticmethod
    def exists(name: str) -> bool:
        return name.lower() in (*LANGUAGES, NO_STEMMING)

    def terms(self, text: str) -> list[str]:
        return self.tokenizer.analyze(self.normalized(text))

    def normalized(self, text: str) -> str:
        """One spelling for text that reads the same. This is what the `tokenizer` is given."""
        if text.isascii():
            return text
        text = _OTHER_WIDTH.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
        return unicodedata.normalize("NFC", _IGNORED.sub("", unicodedata.normalize("NFD", text)))

    def _tokenizer(self) -> tantivy.TextAnalyzer:
        # Folding comes before stemming, or "résumé" and "resume" would get different stems.
        builder = (
            tantivy.TextAnalyzerBuilder(_splitter())
            .filter(tantivy.Filter.remove_long(_LONGEST_TERM))
            .filter(tantivy.Filter.lowercase())
            .filter(tantivy.Filter.ascii_fold())
        )
        if self.name != NO_STEMMING:
            builder = builder.filter(tantivy.Filter.stemmer(self.name))
        return builder.build()


@cache
def _splitter() -> tantivy.Tokenizer:
    """Compiling it takes as long as a search, so the analyzers share one."""
    return tantivy.Tokenizer.regex(_TERM)
