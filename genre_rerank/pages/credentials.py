"""Keeps the `user:password@` of a URL out of whatever is stored or shown."""

import re

_USER_AND_PASSWORD = re.compile(
    r"""
    (?P<scheme> \s* (?:[a-z][a-z0-9+.-]*:)? // )
    (?:
        [^/?\#@:\[]* : (?!\d*[/?\#]) [^@/?\#]* [/?\#] [^@]* @  # not a port: a password with a /
        | [^/?\#]* @
    )
    | (?!mailto:) [^/@:\s]+ : [^/@\s]+ @ (?=[^/@\s]+/)  # no scheme
    """,
    re.IGNORECASE | re.VERBOSE,
)


def without_credentials(url: str) -> str:
    found = _USER_AND_PASSWORD.match(url) if "@" in url else None
    return (found["scheme"] or "") + url[found.end() :] if found else url
