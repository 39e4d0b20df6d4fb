"""URL patterns that decide a page's genre: `docs.acme.com/*` is `manual`."""

import re
from collections.abc import Iterable
from fnmatch import translate
from glob import escape
from typing import NamedTuple


class Rule(NamedTuple):
    pattern: str
    label: str

    def __str__(self) -> str:
        return f"{self.pattern} {self.label}"


class Rules:
    """The first that matches wins. Only `*` is special; the scheme and `www.` may be left out."""

    def __init__(self, rules: Iterable[tuple[str, str]] = ()) -> None:
        self.rules = [Rule(*rule) for rule in rules]
        self._expressions = [_expression(rule.pattern) for rule in self.rules]

    def first_for(self, url: str) -> Rule | None:
        if not (url and self.rules):
            return None
        address = url.lower().partition("://")[2] or url.lower()
        address += "/" * ("/" not in address)  # a bare host is its site's front page
        spellings = {url.lower(), address, address.removeprefix("www.")}
        for rule, expression in zip(self.rules, self._expressions, strict=True):
            if any(map(expression.match, spellings)):
                return rule
        return None


def _expression(pattern: str) -> re.Pattern[str]:
    return re.compile(translate("*".join(map(escape, pattern.lower().split("*")))))
