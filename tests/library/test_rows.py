"""The batch kernels, each against a plain version."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genre_rerank import Block, SparseRow, SparseRows
from genre_rerank.learning.pile import Pile
from genre_rerank.model.encoder import Encoder
from genre_rerank.model.features import FeatureBlock, FeatureTable
from genre_rerank.model.lookup import Lookup

keys = st.integers(0, 2**32 - 1) | st.integers(0, 5)
counts = st.lists(st.dictionaries(keys, st.integers(1, 9), max_size=6), min_size=1, max_size=6)


def rows_of(dictionaries):
    return SparseRows.of(
        [
            SparseRow(np.array([*each], np.uint32), np.array([*each.values()], np.float32))
            for each in dictionaries
        ]
    )


def plain(rows):
    return [list(zip(row.keys.tolist(), row.values.tolist(), strict=True)) for row in rows]


def block_of(dictionaries, present=None):
    present = np.array(present or [True] * len(dictionaries))
    return FeatureBlock(rows_of(dictionaries).summed(), present, "tfidf")


@given(st.lists(st.lists(keys, max_size=8), max_size=5))
def test_counting_and_summing_agree_with_counter(lists):
    ones = SparseRows.of([SparseRow(np.array(k, np.uint32), np.ones(len(k))) for k in lists])
    expected = [sorted(Counter(each).items()) for each in lists]
    assert plain(SparseRows.count(ones.keys, ones.owners, len(lists))) == expected
    assert plain(ones.summed()) == expected


@given(counts)
def test_batches_are_joined_row_by_row(pages):
    twice = SparseRows.side_by_side([rows_of(pages)] * 2)
    assert plain(twice) == [2 * [*each.items()] for each in pages]


@given(st.lists(counts, min_size=1, max_size=3))
def test_batches_are_piled_end_to_end(batches):
    pile = Pile()
    for batch in batches:
        pile.add(
            FeatureTable(
                np.ones(len(batch), int), np.zeros((len(batch), 3)), {"a": block_of(batch)}
            )
        )
    expected = [sorted(page.items()) for batch in batches for page in batch]
    assert plain(pile.table().blocks["a"].rows) == expected


@given(st.sets(keys, min_size=1), st.lists(keys))
def test_the_lookup_agrees_with_a_list(known, others):
    known = sorted(known)
    places, found = Lookup(np.array(known, np.uint32))(np.array(known + others, np.uint32))
    expected = [known.index(key) if key in known else None for key in known + others]
    assert np.where(found, places, None).tolist() == expected


@given(counts)
def test_tfidf_is_log_counts_times_idf_at_the_blocks_length(pages):
    encoder = Encoder.fit(Block("any", weight=0.5), block_of(pages))
    frequency = Counter(key for page in pages for key in page)
    common = sorted(key for key in frequency if frequency[key] >= 2)
    for page, row in zip(pages, encoder(block_of(pages)), strict=True):
        idf = {key: 1 + np.log((1 + len(pages)) / (1 + frequency[key])) for key in common}
        values = np.array([np.log1p(page.get(key, 0)) * idf[key] for key in common])
        expected = 0.5 * values / (np.linalg.norm(values) or 1)
        assert row.dense(len(common)) == pytest.approx(expected, abs=1e-5)


def test_tfidf_keeps_the_commonest_columns():
    pages = [{1: 1, 2: 1, 3: 1}, {1: 1, 2: 1, 3: 1}, {1: 1, 3: 1}]
    assert Encoder.fit(Block("any", columns=2), block_of(pages)).keys.tolist() == [1, 3]


def test_standard_scaling_centres_clips_and_leaves_an_absent_page_empty():
    encoder = Encoder.fit(Block("any", scaling="standard"), block_of([{7: 0}, {7: np.e**2 - 1}]))
    rows = encoder(block_of([{7: np.e**2 - 1}, {}, {}, {7: 1e9}], [True, True, False, True]))
    assert [row.values.round(4).tolist() for row in rows] == [[1], [-1], [], [3]]
