"""`search`, `rewrite` and `genres`, run in this process."""

import json

import pytest
from typer.testing import CliRunner

from genre_rerank import Preference
from genre_rerank_tools import open_index
from genre_rerank_tools.cli.commands import app_with
from genre_rerank_tools.interface.query_words import query_words, searching_for
from tests.support import store
from tests.tools.indexes import TWO_LEVELS, labelled

[ASKED] = Preference.infer("kettle forum", TWO_LEVELS.palette).prefer


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("index")
    pages = [
        labelled("a", "kettle by force", "product"),
        labelled("b", "kettle won't boil", "question", forum=0.9, question=0.7, discussion=0.2),
        labelled("c", "kettle talk and more", "discussion"),
    ]
    store(open_index(folder), pages, TWO_LEVELS)

    def run(command, *arguments, **options):
        line = [command, "--index", str(folder), *arguments]
        return CliRunner().invoke(app_with([command]), line, **options)

    return run


@pytest.mark.parametrize("arguments", [["--explian"], ["kettle", "--explian"], ["--prefr=forum"]])
def test_a_mistyped_option_is_not_a_query(run, arguments):
    done = run("search", *arguments)
    assert done.exit_code == 2 and "No such option" in done.stderr


@pytest.mark.parametrize(
    "arguments", [["-genre:forum"], ["-boil -talk"], ["--force push"], ["--", "--force"]]
)
def test_a_query_may_begin_with_a_minus(run, arguments):
    hits = json.loads(run("search", "--json", *arguments).stdout)["hits"]
    assert [hit["id"] for hit in hits] == ["a"]


def test_search_shows_both_levels(run):
    shown = run("search", "kettle", "--prefer", "question", "--explain", "--group").stdout
    assert "== forum (2): discussion 1, question 1" in shown
    assert "[forum 0.90 > question 0.70]" in shown and "from P(question) = 0.70" in shown
    assert shown.endswith("3 found. By genre: forum 2 (discussion 1, question 1), product 1\n")


def test_genres_counts_both_levels(run):
    rows = run("genres").stdout.splitlines()[2:5]
    assert [row.split()[:2] for row in rows] == [
        ["forum", "2"],
        ["discussion", "1"],
        ["question", "1"],
    ]
    assert [row.startswith("  ") for row in rows] == [False, True, True]


def test_search_says_what_it_inferred(run):
    assert (
        f'preference for {ASKED}, from "forum"' in run("search", "kettle forum", "--infer").stdout
    )
    reply = json.loads(run("search", "kettle forum", "--infer", "--json").stdout)
    assert reply["inferred"]["prefer"] == {ASKED: 1} and reply["hits"][0]["genre"] == "forum"


def test_rewrite_infers_from_the_bodys_words_unless_a_genre_is_named(run):
    body = json.dumps({"query": {"match": {"text": "kettle forum"}}})
    inferred = run("rewrite", "--infer", input=body)
    assert f"scores.{ASKED}" in str(json.loads(inferred.stdout)) and ASKED in inferred.stderr
    assert '"text": "kettle"' in inferred.stdout
    named = run("rewrite", "--infer", "--prefer", "product", input=body)
    assert f"scores.{ASKED}" not in named.stdout and not named.stderr
    assert "no query text" in run("rewrite", "--infer", input="{}").stderr


@pytest.mark.parametrize(
    "query",
    [
        {"match": {"text": "typed"}},
        {"match": {"text": {"query": "typed", "operator": "and"}}},
        {"multi_match": {"fields": ["title"], "query": "typed"}},
        {"neural": {"embedding": {"query_text": "typed"}}},
        {
            "bool": {
                "filter": {"match": {"tag": "blog"}},
                "must": [{"match_phrase": {"t": "typed"}}],
            }
        },
        {"function_score": {"query": {"simple_query_string": {"query": "typed"}}}},
    ],
)
def test_the_searchers_words_are_found_in_a_body(query):
    assert query_words({"query": query}) == "typed"
    assert query_words({"retriever": {"standard": {"query": query}}}) == "typed"
    assert str(searching_for({"query": query}, "new")) == str({"query": query}).replace(
        "typed", "new"
    )
