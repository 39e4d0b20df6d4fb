import pytest

from genre_rerank import Preference, PreferenceError
from genre_rerank_tools.integrations.chunks import Chunk
from genre_rerank_tools.integrations.reranking import ChunkReranker, as_preference


def test_weights_by_genre_are_told_from_a_saved_preference():
    assert as_preference({"forum": 2, "wiki": 1}) == Preference({"forum": 2, "wiki": 1})
    assert as_preference({"strength": 0.5}) == Preference(strength=0.5)


def test_a_score_that_is_no_number_is_named():
    rerank = ChunkReranker(Preference("forum"), False, None, None, None)
    chunks = [Chunk("", {"page_genre_label": "forum"})] * 2
    with pytest.raises(PreferenceError, match="score"):
        rerank(chunks, ["high", 0.5], None)
