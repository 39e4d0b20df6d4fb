import base64
from collections import defaultdict
from itertools import chain, count, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genre_rerank import (
    Content,
    Enricher,
    Fields,
    GenreRerankError,
    Page,
    classify_chunks,
    from_stored,
)
from tests.support import PRODUCT_TEXT, THREAD, THREAD_TEXT

pytestmark = pytest.mark.filterwarnings("ignore:found no URL")
URL = "https://a.example/t/1"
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


@pytest.mark.parametrize(
    "document",
    [
        {"page_content": "words", "metadata": {"source": URL, "title": "T"}},
        {"content": "words", "metadata": {"url": URL, "title": "T"}},
        {"content": "words", "meta": {"url": URL, "title": "T"}},
        {"markdown": "words", "metadata": {"sourceURL": URL, "title": "T"}},
        {"url": URL, "title": "T", "passages": [{"vector": [1]}, {"text": "words"}]},
    ],
)
def test_the_frameworks_fields_are_found(document):
    assert Fields().content(document) == Content(URL, "T", "words")


def test_a_path_runs_through_lists():
    document = {"a": [{"b": {"c": "x"}}, {"b.c": ["y", None]}, 7, [{"b": [{"c": "z"}]}]]}
    assert Fields(text="a.b.c").content(document).text == "x\ny\nz"


@pytest.mark.parametrize(
    "names", [{"text": "bdoy"}, {"text": "article"}, {"url": "lnik"}, {"title": "doc.haeding"}]
)
def test_a_misspelt_field_is_named(model, names):
    [misspelt] = names.values()
    with pytest.raises(GenreRerankError, match=f"no field '{misspelt}'; did you mean"):
        list(
            Enricher(model, **names)([{"link": URL, "body": THREAD_TEXT, "doc": {"heading": "T"}}])
        )


def test_a_document_that_lacks_the_named_field_says_so_and_stops_nothing(model):
    enricher = Enricher(model, text="words")
    [stub], [page] = enricher([{"url": URL}]), enricher([{"url": URL, "words": THREAD_TEXT}])
    assert stub["page_genre"]["error"] == "the document has no field 'words'"
    assert page["page_genre"]["label"] == "forum"


def test_it_says_when_it_finds_no_url(model):
    with pytest.warns(UserWarning, match="found no URL"):
        list(Enricher(model)([{"link": URL, "body": THREAD_TEXT}]))


def chunks_of(url, text):
    lines = enumerate(text.split("\n"))
    return [{"text": line, "metadata": {"source": url, "start_index": n}} for n, line in lines]


@given(st.randoms())
def test_a_list_of_chunks_in_any_order_gets_the_results_of_its_pages(model, chance):
    pages = {URL: THREAD_TEXT, "manual.pdf": PRODUCT_TEXT}
    chunks = [chunk for url, text in pages.items() for chunk in chunks_of(url, text)]
    chance.shuffle(chunks)
    results = dict(
        zip(pages, model.classify(Page(url=u, text=t) for u, t in pages.items()), strict=True)
    )
    expected = [results[chunk["metadata"]["source"]] for chunk in chunks]
    assert [from_stored(each["page_genre"]) for each in Enricher(model)(chunks)] == expected
    assert classify_chunks(model, list(map(Fields().content, chunks))) == expected


def test_no_page_of_a_stream_is_in_two_genres(model):
    pages = (chunks_of(f"{URL}{n}", (THREAD_TEXT, PRODUCT_TEXT)[n % 2]) for n in range(10))
    late = {"text": PRODUCT_TEXT, "metadata": {"source": f"{URL}0"}}
    labels = defaultdict(set)
    for each in Enricher(model)(chain(*pages, [late])):
        labels[each["metadata"]["source"]].add(each["page_genre"]["label"])
    assert labels[f"{URL}0"] == {"forum"} and {len(each) for each in labels.values()} == {1}


@pytest.mark.parametrize(
    "source", ["upload", "example.org", "a/pages.csv", "a/b.jsonl.gz", "a/feed.xml", "N/A", ""]
)
def test_a_source_that_is_no_pages_address_joins_nothing(model, source):
    documents = [{"text": t, "metadata": {"source": source}} for t in (THREAD_TEXT, PRODUCT_TEXT)]
    first, second = Enricher(model)(documents)
    assert first["page_genre"]["scores"] != second["page_genre"]["scores"]


@pytest.mark.parametrize(
    ("first", "second", "are_one_page"),
    [
        (URL, f"{URL}#reply-2", True),
        (f"{URL} ", URL, True),
        ("manual.pdf#page=1", "manual.pdf#page=2", True),
        (f"{URL}#/cart", f"{URL}#/help", False),
        (f"{URL}#!cart", f"{URL}#!help", False),
        ("docs/C# basics.md", "docs/C# records.md", False),
    ],
)
def test_the_sections_of_a_page_share_its_genre(model, first, second, are_one_page):
    documents = [{"url": first, "text": THREAD_TEXT}, {"url": second, "text": PRODUCT_TEXT}]
    one, other = (each["page_genre"]["scores"] for each in Enricher(model)(documents))
    assert (one == other) == are_one_page


@pytest.mark.parametrize("documents", [{"text": THREAD_TEXT}, [None]])
def test_what_is_no_list_of_documents_is_refused(model, documents):
    with pytest.raises(GenreRerankError, match="list or stream of dicts"):
        list(Enricher(model)(documents))
