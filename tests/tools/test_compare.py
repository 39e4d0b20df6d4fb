"""`compare`: its files, its arithmetic, and the command on each engine."""

import json
import math

import numpy as np
import pytest
import typer
from scipy import stats
from typer.testing import CliRunner

from genre_rerank import Enricher, GenreRerankError
from genre_rerank_tools import open_index
from genre_rerank_tools.cli.compare import compare
from genre_rerank_tools.cli.groups import with_groups
from genre_rerank_tools.comparing.judged import JudgedQuery, read_judged
from genre_rerank_tools.comparing.measures import estimate, measure
from tests.support import document, store

TREC = "1 0 thread 2\n1 0 shop 0\n2 Q0 my page 1\n"
JUDGED = [
    JudgedQuery("kettle", ("forum",), {"thread": 2, "shop": 0}),
    JudgedQuery("green tea", (), {"my page": 1}),
]


@pytest.fixture
def file(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8", newline="")
        return tmp_path / name

    return write


def run(*arguments):
    app = typer.Typer()
    app.command()(with_groups(compare))
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def kettles(target):
    """By topic alone, the shop comes first for both words."""
    pages = [
        document("shop", "kettle kettle tea tea", "product"),
        document("thread", "kettle tea and more", "forum"),
    ]
    return store(open_index(target), pages)


@pytest.mark.parametrize(
    ("judgements", "queries"),
    [
        (TREC, "1\tkettle\tforum\n\n2\tgreen tea\n"),
        (TREC, '"1.0"\t"kettle"\t"forum"\n"2.0"\t"green\xa0 tea"\t""\n'),
        (TREC, "Our queries\r\nID;Query;Genre\r\n1;kettle;forum\r\n;;\r\n2;green tea;\r\n"),
        (
            "query-id\tcorpus-id\tscore\n1\tthread\t2.0\n1\tshop\t0\n2\tmy page\t1\n",
            "qid,text,genre\n1,kettle,forum\n2,green tea,\n",
        ),
        (
            "query,genre,id,rel\nkettle,forum,thread,2\nkettle,forum,shop,0\ngreen tea,,my page,1",
            None,
        ),
    ],
)
def test_the_same_judgements_in_each_format(file, judgements, queries):
    assert read_judged(file("judged", judgements), queries and file("queries", queries)) == JUDGED


def test_trec_topics(file):
    topics = """
        <top> <num> Number: 1 <title> kettle <desc> Description: how to descale one </top>
        <top> <num>2</num> <title>green
        tea</title> </top>
    """
    judged = read_judged(file("judged", TREC), file("topics", topics))
    assert [query.text for query in judged] == ["kettle", "green tea"]


def test_queries_that_cannot_be_measured_are_named(file):
    with pytest.warns(UserWarning) as notes:
        judged = read_judged(file("judged", TREC), file("queries", "1\tkettle\tforum\n3\tmug\n"))
    assert judged == JUDGED[:1]
    assert [str(note.message)[-3:] for note in notes] == ["'2'", "'3'"]


@pytest.mark.parametrize(
    ("judgements", "cause"),
    [
        (TREC, "--queries"),
        ("kettle,thread,2\n", "judged:1: expected TREC"),
        ("query,id,grade\nkettle,thread,high\n", "judged:2: a grade is a whole number"),
        ("query,id,grade\nkettle,thread,\n", "judged:2: this row has no `grade`"),
        ("query,id,grade\nkettle,thread,1\nkettle,thread,2\n", "judged:3: .* another grade"),
        ("query,id,grade,genre\nkettle,a,1,forum\nkettle,b,1,blog\n", "another genre"),
        ('query,id,grade\n"kettle,a,1\nmug,b,1\n', "quote"),
        ("query,id,grade\nkettle,thread,0\n", "no relevant page"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(file, judgements, cause):
    with pytest.raises(GenreRerankError, match=cause):
        read_judged(file("judged", judgements))


def test_the_measures():
    queries = [JudgedQuery("a", (), {"best": 2, "good": 1})] * 3
    ndcg, reciprocal_rank = measure(queries, [["x", "good", "good", "best"], [], ["best", "good"]])
    ideal = 2 + 1 / math.log2(3)
    assert ndcg == pytest.approx([(1 / math.log2(3) + 2 / math.log2(4)) / ideal, 0, 1])
    assert reciprocal_rank == pytest.approx([0.5, 0, 1])


def test_repeating_a_topic_does_not_narrow_the_interval():
    queries, gains = [JudgedQuery(text, (), {}) for text in "abcd"], np.array([0.1, 0.4, -0.2, 0.3])
    expected = stats.ttest_1samp(gains, 0).confidence_interval()
    assert estimate(queries, gains).interval == pytest.approx(expected)
    assert estimate(queries * 5, np.tile(gains, 5)).interval == pytest.approx(expected)
    assert estimate(queries[:1], gains[:1]).interval is None


def test_the_command(target, file):
    kettles(target)
    rows = "query,url,grade,genre\nkettle,{0}/thread,1,\ntea,{0}/shop,1,forum\n"
    judged = file("judged.csv", rows.format("https://example.org"))
    report = json.loads(run(judged, "--index", target, "--prefer", "forum", "--json"))
    second = 1 / math.log2(3)
    by_name = {row["ranking"]: row for row in report["rows"]}
    assert by_name["no preference"]["ndcg"] == pytest.approx((second + 1) / 2)
    assert by_name["strength 0.8"]["mrr"] == 0.75
    assert by_name["as a filter"]["mrr_gain"]["mean"] == -0.25
    assert [change["query"] for change in report["gains"] + report["losses"]] == ["kettle", "tea"]
    assert "Lost most at strength 0.8" in run(judged, "--index", target)


def test_an_inferred_preference(tmp_path, file):
    kettles(tmp_path / "index")
    judged = file("judged.csv", "query,id,grade\nkettle forum,thread,1\ntea,shop,1\n")
    report = json.loads(run(judged, "--index", tmp_path / "index", "--infer", "--json"))
    assert (report["with_preference"], report["gains"][0]["prefer"]) == (1, ["forum"])


def test_a_template_is_filled_with_the_words_as_text(server, file):
    kettles(server.target)
    judged = file("judged.tsv", 'query\tid\tgrade\n27" \\1 kettle\tthread\t1\n')
    template = file("body.json", json.dumps({"query": {"match": {"text": "{{ query }}"}}}))
    arguments = judged, "--index", server.target, "--prefer", "forum", "--template", template
    [gain] = json.loads(run(*arguments, "--json"))["gains"]
    assert (gain["ndcg_before"], gain["ndcg_after"]) == pytest.approx((1 / math.log2(3), 1))


def test_a_template_finds_urls_in_the_field_that_the_index_records(opensearch, model, file):
    enricher = Enricher(model, url="link")
    opensearch.create(**enricher.mapping())
    opensearch.put("a", next(enricher([{"link": "https://a.example/1", "text": "kettle"}])))
    judged = file("judged.csv", "query,url,grade\nkettle,https://a.example/1,1\n")
    body = {"query": {"match": {"text": "{{query}}"}}, "_source": False}
    options = "--prefer", "forum", "--template", file("body.json", json.dumps(body)), "--json"
    report = json.loads(run(judged, "--index", opensearch.target, *options))
    assert report["rows"][0]["ndcg"] == 1


@pytest.mark.parametrize(
    ("row", "options", "cause"),
    [
        ("kettle,thread,1", [], "no query has a preference"),
        ("kettle,thread,1", ["--prefer", "forums"], "did you mean"),
        ("kettle,T-1,1", ["--prefer", "forum"], "'T-1': hits have ids such as 'shop'"),
        ("kettle,thread,1", ["--template", "body.json"], "request to a server"),
    ],
)
def test_a_comparison_that_could_show_nothing_is_refused(tmp_path, file, row, options, cause):
    kettles(tmp_path / "index")
    with pytest.raises(GenreRerankError, match=cause):
        run(file("judged.csv", f"query,id,grade\n{row}"), "--index", tmp_path / "index", *options)
