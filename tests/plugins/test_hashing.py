import re
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from genre_rerank_plugins.hashing import HashedNgrams, HashedWords, code_points


def spelt(hashed):
    row, names = hashed.row(), hashed.names()
    return {names[key]: count for key, count in zip(row.keys.tolist(), row.values, strict=True)}


@given(st.text("ab é电😀", max_size=40))
def test_ngrams_agree_with_slicing(text):
    plain = Counter(text[i : i + n] for n in (3, 4, 5) for i in range(len(text) - n + 1))
    assert spelt(HashedNgrams(code_points(text), 3, 5)) == plain


@given(st.text("abZé ,?\n电池", max_size=40))
def test_words_agree_with_a_regular_expression(text):
    assert spelt(HashedWords(text)) == Counter(re.findall(r"[abzé]+|\S", text.lower()))


@given(st.lists(st.sampled_from(["ab", "ba", "c"]), max_size=12))
def test_pairs_keep_their_order(words):
    pairs = [" ".join(words[i : i + 2]) for i in range(len(words) - 1)]
    assert spelt(HashedWords(" ".join(words), pairs=True)) == Counter(words + pairs)


def test_numbers_differ_by_length_alone():
    assert sorted(HashedWords("1999 2024 7").row().values) == [1, 2]
