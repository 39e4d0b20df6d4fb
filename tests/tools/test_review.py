import csv
import json

from genre_rerank import Page, Palette, Result
from genre_rerank.learning import Example, extend, train
from genre_rerank_tools import Entry, read_sources
from genre_rerank_tools.review import changes
from genre_rerank_tools.review.choosing import Candidate, Guess, guess, most_worth_labelling
from genre_rerank_tools.review.sheet import write_sheet
from tests.support import cli, lessons, refusal, write_lessons

LOGIN = (
    "Log in to your account. Email address. Password. Remember me. Forgot your password? "
    "Sign in. No account yet? Sign up."
)
PALETTE = Palette(("article", "forum"), families={"article": ("news", "blog")})


def candidate(url, news, blog):
    scores = {"article": news + blog, "news": news, "blog": blog, "forum": 1 - news - blog}
    result = Result(("article",), scores, subgenres=("news",))
    return Candidate.of(Entry(Page(url=url, text="Some text")), Guess("A title", result), PALETTE)


def wall(length):
    guessed = Guess("Log in", Result(error="a wall"), length)
    return Candidate.of(Entry(Page(id=str(length), text="x" * length)), guessed, PALETTE)


def test_the_least_certain_pages_come_first_a_site_at_a_time():
    candidates = [
        candidate("https://sure.com/", 0.98, 0.01),
        candidate("https://blog.a.co.uk/", 0.55, 0.45),
        candidate("https://b.co.uk/", 0.6, 0.0),
        candidate("https://www.A.co.uk/", 0.5, 0.5),
        candidate("https://c.com/", 0.8, 0.2),
    ]
    chosen = most_worth_labelling(candidates, 5)
    assert [candidates.index(each) for each in chosen] == [3, 2, 4, 0, 1]
    assert most_worth_labelling(candidates, 2) == chosen[:2]


def test_the_longest_walls_get_a_tenth_of_the_rows_and_any_that_are_left():
    pages = [candidate(f"https://site{n}.com/", 0.5, 0.4) for n in range(400)]
    walls = [wall(length) for length in range(100, 500)]
    assert most_worth_labelling(walls + pages, 20) == [*pages[:18], walls[-1], walls[-2]]
    assert most_worth_labelling(walls + pages[:1], 3) == [pages[0], walls[-1], walls[-2]]
    assert wall(0) is None


def test_a_page_taken_for_a_wall_can_be_corrected(model, tmp_path):
    page = Page(title="Log in", url="https://a.example/login", text=LOGIN)
    entry = Entry(page)
    [guessed] = guess(model, [entry])
    assert not guessed.result.genre
    sheet = tmp_path / "sheet.csv"
    write_sheet(sheet, [Candidate.of(entry, guessed, model.palette)])
    sheet.write_bytes(sheet.read_bytes().replace(b'\n"","none"', b'\n"service","none"'))
    corrected = extend(model, [Example(each.load(), each.genres) for each in read_sources([sheet])])
    assert corrected.classify([page])[0].genre == "service"


def test_the_sheet_shows_both_levels_and_only_a_filled_in_label_reads_back(tmp_path):
    sheet = tmp_path / "sheet.csv"
    write_sheet(
        sheet, [candidate("https://a.com/", 0.6, 0.1), candidate("https://b.com/", 0.6, 0.3)]
    )
    with sheet.open(encoding="utf-8-sig") as file:
        assert [row[:5] for row in csv.reader(file)] == [
            ["genre", "guess", "guess_subgenre", "confidence", "second_guess"],
            ["", "article", "news", "60%", "forum"],
            ["", "article", "news", "60%", "blog"],
        ]
    sheet.write_bytes(sheet.read_bytes().replace(b'\n""', b'\n"blog"', 1))
    entries = list(read_sources([sheet]))
    assert [(entry.genres, entry.subgenres) for entry in entries] == [(("blog",), ()), ((), ())]
    assert entries[0].load().text == "Some text"


def test_a_change_of_subgenre_is_no_change_of_genre():
    news, blog = (Result(("article",), subgenres=(name,)) for name in ("news", "blog"))
    forum, none = Result(("forum",)), Result(error="too little to judge")
    found = changes.Changes(examples=1)
    pairs = [(news, news), (news, blog), (forum, none), (news, forum), (blog, forum)]
    for number, pair in enumerate(pairs):
        found.add(changes.Judged(changes.Example(str(number), "", ""), *pair))
    assert (found.pages, found.genres.pages, found.subgenres.pages) == (5, 3, 1)
    moves = found.genres.commonest_first() + found.subgenres.commonest_first()
    assert [(m.old, m.new, m.pages, [page.id for page in m.examples]) for m in moves] == [
        ("article", "forum", 2, ["3"]),
        ("forum", None, 1, ["2"]),
        ("news", "blog", 1, ["1"]),
    ]


def test_diff_on_sources_and_on_an_index(small_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    renamed = [Example(e.page, [e.genres[0].replace("shop", "sale")]) for e in lessons()]
    train(renamed).save(tmp_path / "new.model")
    pages = write_lessons(tmp_path / "a.jsonl", lessons())
    models = "--against", small_model, "--model", tmp_path / "new.model"
    found = json.loads(cli("diff", pages, *models, "--json").stdout)
    assert (found["pages"], found["changed"], found["subgenre_changed"]) == (36, 12, 0)
    [change] = found["changes"]
    assert (change["from"], change["to"], change["pages"]) == ("shop", "sale", 12)
    assert [page["id"] for page in change["examples"]] == ["shop-0", "shop-1", "shop-2"]
    cli("index", pages, "--model", small_model)
    assert "12  shop -> sale" in cli("diff", *models).stdout
    assert "--model" in refusal("diff", pages)
