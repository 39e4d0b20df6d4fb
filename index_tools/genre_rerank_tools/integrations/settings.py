"""The types of settings, for the two frameworks whose components are pydantic models."""

import os
from typing import Annotated, Any

from pydantic import BeforeValidator, PlainSerializer, PlainValidator

from genre_rerank import Preference
from genre_rerank_tools.integrations.reranking import as_preference


def _file_name(value: Any) -> Any:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


SavedPreference = Annotated[
    Preference,
    PlainValidator(as_preference, json_schema_input_type=dict[str, Any]),
    PlainSerializer(Preference.to_json, return_type=dict[str, Any]),
]
ModelFile = Annotated[str | None, BeforeValidator(_file_name)]
