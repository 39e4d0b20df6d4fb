import pytest

from genre_rerank import GenreModel, Page, Registry
from genre_rerank.learning import train
from genre_rerank.testing import check_featurizer
from tests.support import THREAD, lesson, lessons

BUILT_IN = Registry([], installed=False).registrations()


def of_kind(kind):
    return [pytest.param(found.item, id=found.name) for found in BUILT_IN if found.kind == kind]


@pytest.mark.parametrize("kind", of_kind("featurizer"))
def test_each_featurizer_passes_the_test_kit(kind):
    check_featurizer(kind, [Page(html=THREAD)])


@pytest.mark.parametrize("method", of_kind("method"))
@pytest.mark.parametrize("genres", [("forum", "shop"), ("forum", "shop", "manual")], ids=len)
def test_each_method_trains_saves_loads_and_explains(method, genres, tmp_path):
    train(lessons(*genres), method).save(tmp_path / "model")
    model, pages = GenreModel.load(tmp_path / "model"), [lesson(g, 99).page for g in genres]
    assert tuple(result.genre for result in model.classify(pages)) == genres
    assert model.explain(pages[0]).featurizers
