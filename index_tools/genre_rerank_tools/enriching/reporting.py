"""The status of an index on either engine."""

from collections import Counter
from contextlib import closing
from itertools import chain

from genre_rerank_tools.engines.embedded.index import EmbeddedIndex
from genre_rerank_tools.engines.index import Index
from genre_rerank_tools.enriching.census import Census, is_current
from genre_rerank_tools.enriching.counts import Status
from genre_rerank_tools.enriching.models import BUNDLED, ChosenModel, ModelName, owners_model
from genre_rerank_tools.enriching.survey import Survey


def status_of(index: Index, model: ModelName | None) -> Status:
    model_id = ChosenModel.named(model).id if model else None
    if isinstance(index, EmbeddedIndex):
        return _of_embedded(index, model_id)
    return _of_server(Survey(index), model_id)


def _of_server(survey: Survey, model_id: str | None) -> Status:
    with closing(Census(survey)) as census:
        status, note = census.counts, survey.note("model")
        status.model = model_id or (note["id"] if note else _presumed_model(status))
        due = (page for page in census.pages() if not is_current(page, status.model))
        chunks = chain.from_iterable(due)
        status.out_of_date = sum(1 for chunk in chunks if chunk.model and not chunk.failed)
    return status


def _of_embedded(index: EmbeddedIndex, model_id: str | None) -> Status:
    """A page there is only ever written whole, so its model alone can be out of date."""
    status, sound = Status(), Counter[str]()
    for stored in index.stored_fields():
        status.add(stored)
        sound[stored["model"]] += not stored.get("failed")
    status.model = model_id or _presumed_model(status)
    status.out_of_date = sound.total() - sound[status.model]
    return status


def _presumed_model(status: Status) -> str:
    bundled = ChosenModel.named(BUNDLED).id
    return owners_model(status.models, bundled) or bundled
