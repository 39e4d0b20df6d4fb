import re
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from genre_rerank_plugins.hashing import HashedNgrams, HashedWords, code_points


def spelt(hashed):
    """Each text's counts, by the features' readable names."""
    names = hashed.names()
    return [
        {names[key]: count for key, count in zip(row.keys.tolist(), row.values, strict=True)}
        for row in hashed.rows()
    ]


def batches(texts):
    return st.lists(texts, min_size=1, max_size=4)


@given(batches(st.text("ab é电😀", max_size=40)))
def test_ngrams_agree_with_slicing(texts):
    plain = [
        Counter(text[i : i + n] for n in (3, 4, 5) for i in range(len(text) - n + 1))
        for text in texts
    ]
    assert spelt(HashedNgrams([code_points(text) for text in texts], 3, 5)) == plain


@given(batches(st.text("abZé ,?\n电池", max_size=40)))
def test_words_agree_with_a_regular_expression(texts):
    plain = [Counter(re.findall(r"[abzé]+|\S", text.lower())) for text in texts]
    assert spelt(HashedWords(texts)) == plain


@given(batches(st.lists(st.sampled_from(["ab", "ba", "c"]), max_size=12)))
def test_pairs_keep_their_order_and_stay_within_their_text(texts):
    plain = [
        Counter(words + [" ".join(words[i : i + 2]) for i in range(len(words) - 1)])
        for words in texts
    ]
    assert spelt(HashedWords([" ".join(words) for words in texts], pairs=True)) == plain


def test_numbers_differ_by_length_alone():
    assert sorted(HashedWords(["1999 2024 7"]).rows().values) == [1, 2]
