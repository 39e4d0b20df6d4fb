"""The documents that an update would harm: a server reads each decimal number in them as a
double, and writes it back in its own spelling.
"""

from decimal import Decimal
from typing import Any

from genre_rerank_tools.engines.server.connection import Json
from genre_rerank_tools.engines.server.mappings import definition

_VECTORS = {"dense_vector", "knn_vector", "sparse_vector", "rank_features", "rank_vectors"}
_SPELT = {
    *("keyword", "constant_keyword", "wildcard", "version", "flattened", "flat_object"),
    *("text", "match_only_text", "search_as_you_type", "semantic_text"),
}


def altered_number(value: Any, mapping: Json, is_spelt: bool = False) -> Decimal | None:
    """The first number whose value would change, or its spelling where that is what is indexed.

    `value` is JSON that was read with `parse_float=Decimal`.
    """
    if mapping.get("type") in _VECTORS:
        return None
    kinds = [mapping, *mapping.get("fields", {}).values()]
    is_spelt = is_spelt or any(kind.get("type") in _SPELT for kind in kinds)
    if isinstance(value, Decimal):
        return None if (_keeps_spelling if is_spelt else _keeps_value)(value) else value
    if isinstance(value, dict):
        inner = [(v, definition(mapping, key)) for key, v in value.items() if _may_hold_one(v)]
    else:
        inner = [(each, mapping) for each in value if _may_hold_one(each)]
    found = (altered_number(each, its_mapping, is_spelt) for each, its_mapping in inner)
    return next((number for number in found if number is not None), None)


def _may_hold_one(value: Any) -> bool:
    return isinstance(value, Decimal | dict | list)


def _keeps_value(number: Decimal) -> bool:
    """Programs print a double either as briefly as they can, or to 17 digits."""
    double = float(number)
    return number == Decimal(repr(double)) or number == Decimal(f"{double:.17g}")


def _keeps_spelling(number: Decimal) -> bool:
    """Java uses an exponent outside this range."""
    is_plain = not number or Decimal("0.001") <= abs(number) < 10**7
    return is_plain and str(number) == repr(float(number))
