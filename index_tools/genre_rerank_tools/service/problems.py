"""Says what is wrong with a request without quoting it, as it may be many megabytes."""

from collections.abc import Mapping, Sequence
from typing import Any

_SHOWN = 5


def summary(problems: Sequence[Mapping[str, Any]]) -> str:
    """One line for the problems that pydantic found."""
    return "; ".join(map(_sentence, problems[:_SHOWN]))


def _sentence(problem: Mapping[str, Any]) -> str:
    place = ".".join(map(str, problem["loc"]))
    message = "Input should be an object" if problem["type"] == "model_type" else problem["msg"]
    return f"{place}: {message}" if place else message
