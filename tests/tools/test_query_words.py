import pytest

from genre_rerank_tools.interface.query_words import searching_for


@pytest.mark.parametrize(
    ("words", "topic", "sent"),
    [
        ("kettle forum", "kettle", "kettle"),
        ("kettle AND forum", "kettle AND", "kettle AND forum"),
        ("kettle title:forum", "kettle title:", "kettle title:forum"),
    ],
)
def test_a_query_string_keeps_its_cue_if_an_operator_may_need_it(words, topic, sent):
    body = {"query": {"query_string": {"query": words}}}
    assert searching_for(body, topic) == {"query": {"query_string": {"query": sent}}}
