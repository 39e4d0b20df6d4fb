"""Says what is wrong with a request without quoting it, as it may be many megabytes."""

from collections.abc import Mapping, Sequence
from typing import Any

_SHOWN = 5
# Where the usual message is cryptic, or speaks of Python's types.
_PLAINER = {
    "json_invalid": "The JSON is malformed at this character",
    "model_type": "Input should be an object",
    "model_attributes_type": "Input should be an object, sent as application/json",
}


def summary(problems: Sequence[Mapping[str, Any]]) -> str:
    """One line for the problems that pydantic found."""
    return "; ".join(map(_sentence, problems[:_SHOWN]))


def _sentence(problem: Mapping[str, Any]) -> str:
    place = ".".join(map(str, problem["loc"]))
    message = _PLAINER.get(problem["type"], problem["msg"])
    return f"{place}: {message}" if place else message
