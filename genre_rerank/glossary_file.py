"""Reads a glossary: a TOML file with a table of description, aliases and cues for each genre."""

import os
import tomllib
from pathlib import Path
from typing import Any

from genre_rerank.errors import ModelError
from genre_rerank.glossary import PHRASE_LISTS, Meaning

_KEYS = ("description", *PHRASE_LISTS)


def read_glossary(path: str | os.PathLike[str]) -> dict[str, Meaning]:
    """The meaning of each genre in the file, for `Palette.with_glossary`."""
    try:
        tables = tomllib.loads(Path(path).read_text("utf-8-sig"))
        if not tables:
            raise ValueError("it names no genre")
        return {genre: _meaning(genre, table) for genre, table in tables.items()}
    except UnicodeDecodeError:
        raise ModelError(f"cannot read the glossary {path}: save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise ModelError(f"cannot read the glossary {path}: it is not TOML: {error}") from None
    except (OSError, ValueError) as error:
        raise ModelError(f"cannot read the glossary {path}: {error}") from None


def _meaning(genre: str, table: Any) -> Meaning:
    if not isinstance(table, dict):
        raise ValueError(f"{genre!r} must stand under a genre's heading, such as [recipe]")
    parts = {key.casefold().replace("-", "_"): value for key, value in table.items()}
    if unknown := parts.keys() - _KEYS:
        raise ValueError(f"[{genre}] has {min(unknown)!r}; the keys are {', '.join(_KEYS)}")
    description = parts.pop("description", "")
    if not isinstance(description, str):
        raise ValueError(f"the description of [{genre}] must be text in quotes")
    phrases = {key: _phrases(value, f"the {key} of [{genre}]") for key, value in parts.items()}
    return Meaning(" ".join(description.split()), **phrases)


def _phrases(value: Any, what: str) -> tuple[str, ...]:
    """A list of strings, or one string with commas or line breaks between its phrases."""
    phrases = value.replace(",", "\n").splitlines() if isinstance(value, str) else value
    if not (isinstance(phrases, list) and all(isinstance(phrase, str) for phrase in phrases)):
        raise ValueError(f"{what} must be a list of phrases in quotes")
    phrases = [phrase.strip().replace("…", "...") for phrase in phrases if phrase.strip()]
    if wordless := [phrase for phrase in phrases if not any(map(str.isalnum, phrase))]:
        raise ValueError(f"{wordless[0]!r}, among {what}, has no word")
    return tuple(phrases)
