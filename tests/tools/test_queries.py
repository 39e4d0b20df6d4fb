"""Queries as people type them find the same pages on every engine."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genre_rerank_tools import open_index
from genre_rerank_tools.engines.analysis import Analyzer
from genre_rerank_tools.engines.relevance import Clauses, term_fields
from genre_rerank_tools.engines.snippets import Highlighter
from genre_rerank_tools.engines.topics import Topic
from tests.support import document, store
from tests.tools.indexes import found

TEXTS = {
    "code": "what's new in x-y tests, the title of this unclosed case",
    "cpp": "Learn C++ templates from our long tutorial",
    "csharp": "Records in C#, with ASP.NET",
    "vitamin": "Vitamin C: how much vitamin C? A net gain",
    "node": "Streams in Node.js, at https://nodejs.example/api/stream",
    "monitor": "A 27 inch monitor versus a 32 inch one",
    "animal": "Jaguar, cat of South America",
    "car": "Jaguar sports cars",
    "hamlet": "To be or not to be",
    "hyphen": "Der Wasser\u00adkocher",
    "accents": unicodedata.normalize("NFD", "Un café à Zürich, mon résumé"),
    "greek": "Ο ΚΑΦΕ",
    "emoji": "Launch day🚀 ❤️",
    "wide": "ＵＳＢ ｹｰﾌﾞﾙ",
    "chinese": "请问电池充不进电怎么办",
    "apart": "电视和水池",
    "japanese": "バッテリーが充電できません",
    "korean": "배터리가 충전되지 않아요",
    "thai": "วิธีล้างกาต้มน้ำไฟฟ้าให้สะอาด",
    "more-thai": "น้ำตกในประเทศไทย",
    "khmer": "ខ្ញុំចូលចិត្តកាហ្វេណាស់",
    "order": "green light",
    "reversed": "light green",
    "cold": "Charging batteries at -5 degrees",
}
EXPECTED = {
    "code": ["what's", "x-y", '"unclosed', "title:", "title:*", "NEW \ud83d", "(tests"],
    "cpp": ["C++", "c++", '"c++ templates"'],
    "csharp": ["c#", ".NET"],
    "vitamin": ["c", "net"],
    "node": ["node", "node.js", "https://nodejs.example/api/stream"],
    "animal": ["jaguar -car", '-"sports cars" jaguar', "-Cars jaguar", "jaguar –car"],
    "hamlet": ['"to be or not to be"', "“to be”", "« to be »"],
    "hyphen": ["Wasserkocher", "Was\u00adserkocher"],
    "accents": ["café", "cafe", "cafe\u0301", "ZURICH", "resume", "résumés"],
    "greek": ["καφέ"],
    "emoji": ["🚀", "❤", "day"],
    "wide": ["usb", "ケーブル"],
    "chinese": ["电池", "电池充不进电的原因", '请教"电池"'],
    "japanese": ["バッテリー", "充電"],
    "korean": ["배터리"],
    "thai": ["กาต้มน้ำ", "ไฟฟ้า", "ซ่อมกาต้มน้ำรั่ว"],
    "khmer": ["កាហ្វេ"],
    "order": ['"green light"'],
    "cold": ["battery", "degrees -5"],
}


def test_queries_find_what_the_searcher_meant(target):
    index = store(open_index(target), [document(name, text) for name, text in TEXTS.items()])
    expected = {query: [name] for name, queries in EXPECTED.items() for query in queries}
    assert {query: found(index, query) for query in expected} == expected
    for query in '27" or 32" monitor', "27” or 32” monitor", '27 " or 32 " monitor':
        assert found(index, query)[0] == "monitor"
    totals = [index.search(query).total for query in ("", "-jaguar", "?!", "?! -jaguar")]
    assert totals == [len(TEXTS), len(TEXTS) - 2, 0, 0]


def test_a_title_counts_and_its_very_word_counts_more(target):
    titles = {"none": "Other", "stem": "Market", "exact": "Marketing"}
    pages = [document(name, "about marketing", title=title) for name, title in titles.items()]
    index = store(open_index(target), [*pages, document("title", "x", title="Old markets")])
    assert [name for name in found(index, "marketing") if name in titles] == [*reversed(titles)]
    assert (found(index, '"old market"'), len(found(index, "-old"))) == (["title"], 3)


def test_the_analyzer_is_the_indexs_own(target):
    store(open_index(target, analyzer="german"), [document("a", "Die alten Häuser")])
    assert found(open_index(target), "Haus") == ["a"]


@pytest.mark.parametrize(
    ("query", "passage", "marked"),
    [
        ("kettles", "Ünd <b>the</b> kettle boils.", ["kettle"]),
        (
            "cafe wasserkocher",
            "Cafe\u0301 mit Wasser\u00adkocher",
            ["Cafe\u0301", "Wasser\u00adkocher"],
        ),
        ("电池充不进电", "电视的电池充不进电", ["电池充不进电"]),
        ("smørrebrød", "To smørrebrød", ["smørrebrød"]),
    ],
)
def test_a_snippet_marks_the_match_and_stays_text(target, query, passage, marked):
    text = f"{'Früher ein Wort. ' * 900}{passage} {'More. ' * 20_000}"
    [hit] = store(open_index(target), [document("a", text)]).search(query).hits
    assert [hit.snippet[start:stop] for start, stop in hit.marks] == marked
    assert passage in hit.snippet and len(hit.snippet) <= 200


awkward_text = st.text('ab c+#-"“”«5.\u00ad\u0301é电池กิＡﾞ🚀\n', max_size=40) | st.text(max_size=40)


@given(awkward_text, awkward_text)
def test_any_query_parses_and_marks_lie_in_order_within_the_snippet(query, text):
    fields = term_fields("english")
    snippet = Highlighter(Clauses.of(Topic.of(query), fields), fields[0]).snippet(text + query)
    edges = [0, *(edge for mark in snippet.marks for edge in mark), len(snippet.text)]
    assert edges == sorted(edges)


@given(awkward_text)
def test_composed_and_decomposed_text_have_the_same_terms_and_none_has_a_space(text):
    analyzer = Analyzer("english")
    terms = analyzer.terms(text)
    assert terms == analyzer.terms(unicodedata.normalize("NFD", text))
    assert " ".join(terms).split() == terms
