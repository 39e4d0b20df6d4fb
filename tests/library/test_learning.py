import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from genre_rerank import (
    Block,
    Featurizer,
    Method,
    ModelError,
    Page,
    Registry,
    Result,
    hookimpl,
    site_of,
)
from genre_rerank.learning import (
    Ablation,
    Corpus,
    Example,
    cross_validate,
    evaluate,
    train,
)
from genre_rerank_tools import read_sources
from tests.support import lesson, lessons

WORDS = Method("test", [Block("words")])


def test_training_twice_gives_the_same_model():
    assert train(lessons()).id == train(lessons()).id


def test_several_labels():
    model = train(lessons("forum", "shop", "manual", "forum|shop"))
    both, one = model.classify([lesson("forum|shop", 99).page, lesson("manual", 99).page])
    assert (set(both.genres), one.genres) == ({"forum", "shop"}, ("manual",))


def test_one_genre_is_not_enough():
    with pytest.raises(ModelError, match="two genres"):
        train(lessons("forum"))


def test_an_unusable_page_is_reported():
    with pytest.warns(UserWarning, match="not trained on blank"):
        train([*lessons(), Example(Page(id="blank"), "shop")])


def test_nothing_is_fitted_on_a_held_out_site():
    folds = []

    class Spy(Featurizer):
        name = "spy"

        def fit(self, pages, labels):
            self.sites = {page.url for page in pages}
            folds.append(self.sites)

        def __call__(self, page):
            return {"seen": page.url in self.sites}

    class Plugin:
        @hookimpl
        def register_featurizers(self):
            return [Spy]

    corpus = Corpus(lessons())  # each site has a page of each genre
    cross_validate(corpus, WORDS.adding("spy"), registry=Registry([Plugin()]), folds=3)
    assert [sum(e.page.url in fold for fold in folds) for e in corpus.examples] == [2] * len(corpus)


def test_random_labels_cannot_be_learnt():
    chance = random.Random(0)
    texts = (" ".join("".join(chance.choices("abcde", k=4)) for _ in range(60)) for _ in range(200))
    corpus = Corpus(Example(Page(text=text), chance.choice("ab")) for text in texts)
    assert evaluate(corpus, cross_validate(corpus, WORDS)).accuracy.value < 0.62


def test_a_site_is_a_registered_domain():
    assert site_of("https://a.b.example.co.uk/x") == "example.co.uk"


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abc")), min_size=1))
def test_the_figures_agree_with_scikit_learn(pairs):
    labels, guesses = zip(*pairs, strict=True)
    results = [Result((g,), dict.fromkeys("abc", 0.1) | {g: 0.8}) for g in guesses]
    found = evaluate(Corpus(Example(Page(), label) for label in labels), results)
    accuracy = np.mean([a == b for a, b in pairs])
    assert found.accuracy.value == pytest.approx(accuracy)
    assert found.calibration_error == pytest.approx(abs(0.8 - accuracy))
    expected = f1_score(labels, guesses, labels=sorted(set(labels)), average="macro")
    assert found.macro_f1.value == pytest.approx(expected)


def test_no_genre_is_an_error_and_a_foreign_label_is_only_tabulated():
    corpus = Corpus(Example(Page(), label) for label in ("A", "a", "foreign"))
    right = Result(("a",), {"a": 1.0, "b": 0.0})
    found = evaluate(corpus, [right, Result(error="too little"), right])
    assert (found.pages, found.accuracy.value, found.confusion["foreign"]["a"]) == (2, 0.5, 1)


def test_information_gain_is_one_bit_for_a_word_that_splits_two_genres():
    [best] = Ablation(Corpus(lessons("forum", "shop")), WORDS).features(1)
    assert best.bits == pytest.approx(1)
    assert (
        best.feature
        in (lesson("forum", 0).page.main_text + lesson("shop", 0).page.main_text).lower()
    )


def test_a_vocabulary_is_reused_on_another_corpus():
    first = train(lessons("forum", "shop"), "ngrams")
    keys = [
        train(lessons("forum", "manual"), "ngrams", vocabulary=each)
        .heads["text"]
        .vectorizer.featurizers[0]
        .state["keys"]
        .tolist()
        for each in (first, None)
    ]
    assert (
        first.heads["text"].vectorizer.featurizers[0].state["keys"].tolist() == keys[0] != keys[1]
    )


def test_the_default_method_reaches_its_accuracy_on_unseen_sites(data):
    entries = read_sources([data / "wcxb/labels.csv"])
    corpus = Corpus(Example(entry.load(), entry.genres, entry.site) for entry in entries)
    found = evaluate(corpus, cross_validate(corpus, Registry().method("default")))
    assert found.accuracy.value > 0.89 and found.macro_f1.value > 0.84
    assert found.calibration_error < 0.03


def test_a_text_only_block_joins_the_html_head_when_added():
    def heads_with_title(method):
        heads = train(lessons(), method).heads
        return [form for form, head in heads.items() if "title" in head.vectorizer.blocks]

    method = Method("small", [Block("tags"), Block("title", text_only=True)])
    assert heads_with_title(method) == ["text"]
    assert heads_with_title(method.adding("title")) == ["html", "text"]
