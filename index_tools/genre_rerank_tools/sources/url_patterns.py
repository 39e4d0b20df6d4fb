"""A small file of URL patterns, each with a genre: `*/recipes/*  recipe`."""

import re
from pathlib import Path

from genre_rerank import Rules
from genre_rerank_tools.errors import SourceError
from genre_rerank_tools.sources.tables import read_text

_GAP = r"""["']?(?:\s*(?:[,;\t|]|->|=>)\s*|\s*[=:]\s+|\s+)["']?"""
_GENRE = r"""[^\s*/,;"'=][^*/,;\t"]*?"""
_PATTERN = r"""[^\s"']*[*/][^\s"']*?"""
_RULES = (
    re.compile(rf"(?P<pattern>{_PATTERN}){_GAP}(?P<genre>{_GENRE})"),
    re.compile(rf"(?P<genre>{_GENRE}){_GAP}(?P<pattern>{_PATTERN})"),
)


def read_patterns(path: Path) -> Rules:
    with path.open("rb") as file:
        lines = read_text(file, str(path)).splitlines()
    rules = []
    for number, line in enumerate(lines, 1):
        line = re.sub(r"(^|\s)#.*", "", line).strip(" \t\xa0,;|\"'")
        rule = next(filter(None, (each.fullmatch(line) for each in _RULES)), None)
        if rule and ("*" in rule["pattern"] or "." in rule["pattern"]):
            rules.append((rule["pattern"], rule["genre"].strip()))
        elif line and (rules or "*" in line or line.startswith("/")):  # else it is a heading
            raise SourceError(f"{path}:{number} is not like `*/recipes/* recipe`: {line}")
    if not rules:
        raise SourceError(f"{path} has no line like `*/recipes/* recipe`")
    return Rules(rules)
