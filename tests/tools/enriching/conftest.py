from contextlib import ExitStack, nullcontext
from functools import cache
from types import SimpleNamespace

import pytest

from genre_rerank import GenreModel
from genre_rerank_tools import Classifier, open_index
from genre_rerank_tools.enriching import api, backfill, models


@pytest.fixture(scope="session")
def running_classifiers():
    with ExitStack() as stack:
        yield cache(lambda file, limit: stack.enter_context(Classifier(file, 1, limit)))


@pytest.fixture(autouse=True)
def shared_workers(monkeypatch, running_classifiers, model):
    """Starting a worker and opening the bundled model for every run would take most of the time."""

    def shared(file, _, time_limit):
        return nullcontext(running_classifiers(file, time_limit))

    def load(file):
        return GenreModel.load(file) if file else model

    monkeypatch.setattr(backfill, "Classifier", shared)
    monkeypatch.setattr(models, "GenreModel", SimpleNamespace(load=load))


@pytest.fixture
def enrich(server):
    def run(index=None, model=None, **options):
        return api.enrich(index or open_index(server.target), model, **options)

    return run
