import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import genre_rerank.inference
from genre_rerank import (
    Inference,
    Inferrer,
    Meaning,
    Palette,
    PluginError,
    Preference,
    infer,
    read_glossary,
)
from genre_rerank.glossary import USUAL, USUAL_FAMILIES

SUBGENRES = {name for members in USUAL_FAMILIES.values() for name in members}
FULL = Palette(tuple(name for name in USUAL if name not in SUBGENRES), families=USUAL_FAMILIES)
SEVEN = Palette(
    ("article", "collection", "documentation", "forum", "listing", "product", "service")
)
LANGUAGES = sorted((Path(genre_rerank.inference.__file__).parent / "languages").glob("*.toml"))


@pytest.mark.parametrize(
    ("query", "genres", "topic"),
    [
        ("sourdough recipe", "recipe", "sourdough"),
        ("K8s ingress DOCS", "manual", "K8s ingress"),
        ("best headphones reddit", "discussion", "best headphones"),
        ("nursing jobs ohio", "job", "nursing ohio"),
        ("how to fix wifi reddit", "discussion", "how to fix wifi"),
        ("how to trim a video", "guide", "trim a video"),
        ("how to cook rice", "recipe", "how to cook rice"),
        ("pump manual 2019 pdf", "manual", "pump 2019 pdf"),
        ("wifi drops site:reddit.com", "discussion", "wifi drops"),
        ('"let it be" lyrics', "literature", '"let it be" lyrics'),
        ("acme privacy policy", "legal", "acme privacy policy"),
        ("react vs. vue", "guide review", "react vs. vue"),
        ("the news", "news", "the news"),
        ("Käsekuchen Rezept", "recipe", "Käsekuchen"),
        ("offres d’emploi Lyon", "job", "Lyon"),
        ("como hacer jabón", "guide", "jabón"),
        ("рецепт борща", "recipe", "борща"),
    ],
)
def test_a_query_that_asks_for_a_genre(query, genres, topic):
    inference = infer(query, FULL)
    assert (" ".join(inference.genres), inference.topic) == (genres, topic)


@pytest.mark.parametrize(
    "query",
    [
        *("", "world economic forum", "steve jobs", "manual transmission", "contact lenses"),
        *("pasta -reddit", "pasta no video", '"the recipe" band', "video.js", "x genre:forum"),
        "word " * 40 + "recipe",
    ],
)
def test_a_query_that_asks_for_none(query):
    assert infer(query, FULL) == Inference(query)
    assert Preference.infer(query, FULL) == Preference()


def test_confidence_sets_the_strength_and_nothing_is_filtered():
    sure, unsure = (Preference.infer(query, FULL) for query in ("kettle reviews", "best kettle"))
    assert sure.prefer == unsure.prefer == {"review": 1}
    assert 0 < unsure.strength < sure.strength <= Preference().strength
    assert not (sure.only or sure.without or sure.avoid)


def test_a_subgenres_cue_falls_to_its_family_and_stays_in_the_topic():
    inference = infer("sourdough recipe", SEVEN)
    assert (inference.genres, inference.topic) == (("article",), "sourdough recipe")
    assert infer("ingress docs", SEVEN).genres == ("documentation",)
    assert not infer("nursing jobs", SEVEN).genres


@pytest.mark.parametrize(
    ("query", "genres"),
    [
        ("how to restart kafka runbooks", ("Runbook",)),
        ("django 5 release notes", ("release_notes",)),
        ("kettle for sale", ("shop",)),
        ("kettle q&a", ("Q&A",)),
        ("the other kettle", ()),
    ],
)
def test_an_owners_genres_have_cues(query, genres):
    palette = Palette(("Runbook", "release_notes", "shop", "Q&A", "other", "documentation"))
    assert infer(query, palette).genres == genres


def test_an_owners_glossary_adds_to_the_usual_cues_and_overrules_them():
    own = FULL.with_glossary(
        {
            "faq": Meaning(cues=("docs", "+kb ..."), weak_cues=("... stuck",)),
            "job": Meaning(idioms=("jobs",)),
        }
    )
    assert infer("vpn docs", FULL).genres == ("manual",)
    assert infer("vpn docs", own).genres == infer("vpn faq", own).genres == ("faq",)
    assert infer("kb vpn", own).topic == "kb vpn" and not infer("vpn kb", own).genres
    assert infer("vpn stuck", own).confidence < infer("vpn docs", own).confidence
    assert not infer("flink jobs", own).genres


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda path: path.stem)
def test_every_built_in_cue_asks_for_its_genre(language):
    """An idiom of another genre or language could silence one."""
    for genre, meaning in read_glossary(language).items():
        for cue in meaning.cues + meaning.weak_cues:
            assert genre in infer(cue.replace("...", "zebra"), FULL).genres, cue


@given(st.lists(st.sampled_from(["how", "to", "docs", "best", '"', "-", "no"]) | st.text()))
def test_any_query_gives_a_part_of_itself_and_genres_of_the_palette(words):
    query = " ".join(words)
    inference = infer(query, SEVEN)
    assert set(inference.genres) <= set(SEVEN.names) and inference.cue in query
    assert inference.topic.strip() or inference.topic == query


@pytest.mark.parametrize(("genres", "confidence"), [(("poem",), 1), (("forum",), 7)])
def test_a_faulty_inferrer_is_named(genres, confidence):
    class Faulty(Inferrer):
        name = "faulty"

        def infer(self, query, palette):
            return Inference(query, genres, confidence)

    with pytest.raises(PluginError, match="the inferrer 'faulty' failed"):
        infer("kettle", SEVEN, Faulty())


def test_inferring_imports_no_scikit_learn():
    script = (
        "import sys; from genre_rerank import Palette, Preference\n"
        "assert Preference.infer('tea reddit', Palette(('forum',))).prefer\n"
        "assert 'sklearn' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("query", ["docs -python", "docs genre:wiki"])
def test_a_cue_stays_if_only_filters_would_be_left(query):
    inference = infer(query, Palette(("manual", "wiki")))
    assert (inference.topic, inference.genres) == (query, ("manual",))
