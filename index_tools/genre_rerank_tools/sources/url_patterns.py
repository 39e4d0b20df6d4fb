"""Labels from a small file of URL patterns: `*/recipes/*  recipe`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from glob import escape
from pathlib import Path

from genre_rerank_tools.errors import SourceError
from genre_rerank_tools.sources.entry import Entry
from genre_rerank_tools.sources.tables import read_text

_GAP = r"""["']?(?:\s*(?:[,;\t|]|->|=>)\s*|\s*[=:]\s+|\s+)["']?"""
_GENRE = r"""[^\s*/,;"'=][^*/,;\t"]*?"""
_PATTERN = r"""[^\s"']*[*/][^\s"']*?"""
_RULES = (
    re.compile(rf"(?P<pattern>{_PATTERN}){_GAP}(?P<genre>{_GENRE})"),
    re.compile(rf"(?P<genre>{_GENRE}){_GAP}(?P<pattern>{_PATTERN})"),
)


class UrlPatterns:
    """The first pattern that matches a URL gives its genre. Only `*` is special."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            lines = read_text(file, str(path)).splitlines()
        self._rules: list[tuple[str, tuple[str, ...]]] = []
        for number, line in enumerate(lines, 1):
            line = re.sub(r"(^|\s)#.*", "", line).strip(" \t\xa0,;|\"'")
            rule = next(filter(None, (each.fullmatch(line) for each in _RULES)), None)
            if rule and ("*" in rule["pattern"] or "." in rule["pattern"]):
                pattern = "*".join(map(escape, rule["pattern"].lower().split("*")))
                self._rules.append((pattern, tuple(map(str.strip, rule["genre"].split("|")))))
            elif line and (self._rules or "*" in line or line.startswith("/")):  # else a heading
                raise SourceError(f"{path}:{number} is not like `*/recipes/* recipe`: {line}")
        if not self._rules:
            raise SourceError(f"{path} has no line like `*/recipes/* recipe`")

    def genres(self, url: str) -> tuple[str, ...]:
        forms = url.lower(), url.lower().partition("://")[2], url.lower().partition("://www.")[2]
        for pattern, genres in self._rules:
            if url and any(fnmatchcase(form, pattern) for form in forms):
                return genres
        return ()

    def label(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        return (replace(entry, genres=self.genres(entry.page.url)) for entry in entries)
