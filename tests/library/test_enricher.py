import base64
from itertools import count, islice

import pytest

from genre_rerank import Enricher, GenreRerankError, from_stored
from tests.support import THREAD, THREAD_TEXT

ENCODED = base64.b64encode(THREAD.encode()).decode()


@pytest.mark.parametrize(
    "document",
    [
        {"url": "https://a.example/", "title": "T", "body": THREAD_TEXT},
        {"full_html": THREAD},
        {"content": THREAD_TEXT.split("\n"), "title": ["T", "U"], "url": None},
        {"binaryContent": ENCODED},
        {"file": {"url": "file:///a"}, "meta.title": "T", "attachment": ENCODED},
        {"content": THREAD_TEXT, "attachment": base64.b64encode(b"%PDF-1.4").decode()},
    ],
)
def test_the_crawlers_fields_are_found(model, document):
    [enriched] = Enricher(model)([document])
    assert enriched.pop("page_genre")["label"] == "forum"
    assert enriched == document


def test_it_is_lazy_and_yields_failed_documents_too(model):
    documents = ({"n": n, "doc": {"words": "%PDF-" if n % 2 else THREAD_TEXT}} for n in count())
    good, bad = islice(Enricher(model, text="doc.words", field="kind")(documents), 2)
    assert good["kind"].keys() == {"label", "subgenre", "scores", "inputs", "model", "format"}
    assert bad["kind"]["error"] and "scores" not in bad["kind"]


def test_the_mapping_keeps_the_owners_meta(model):
    assert Enricher(model).mapping({"_meta": {"owner": "x"}})["_meta"]["owner"] == "x"


def test_a_newer_stored_format_is_refused():
    with pytest.raises(GenreRerankError, match="format 3"):
        from_stored({"format": 3})
