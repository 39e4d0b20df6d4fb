import csv
import json
import subprocess

import pytest

from genre_rerank import GenreModel
from tests.support import (
    COMMAND,
    DEMO,
    PRODUCT,
    THREAD,
    THREAD_TEXT,
    cli,
    json_lines,
    lessons,
    refusal,
    write_json_lines,
    write_lessons,
)


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def labelled(tmp_path):
    return write_lessons(tmp_path / "labelled.jsonl", lessons())


def test_the_demo_lifts_the_threads():
    plain, preferred = (
        [line.split()[1] for line in hits.splitlines()[1:]]
        for hits in cli("demo").stdout.split("\n\n")[1:3]
    )
    assert plain[0] == "product" and preferred[:3] == ["forum"] * 3


def test_classify_gives_a_line_for_each_page_in_order(tmp_path):
    (tmp_path / "empty.html").touch()
    (tmp_path / "pdf.html").write_bytes(b"%PDF-1.4")
    done = cli(
        "classify",
        "-",
        "empty.html",
        "pdf.html",
        "gone",
        DEMO / "docs-charger.html",
        "--json",
        input=THREAD,
        code=1,
    )
    lines = json_lines(done.stdout)
    assert [line["genre"] for line in lines] == ["forum", None, None, None, "documentation"]
    assert lines[0].keys() == {"id", "url", "genre", "subgenre", "subgenres", "genres", "scores"}
    assert lines[1]["id"] == str(tmp_path / "empty.html")
    assert (
        "pdf.html: a binary" in done.stderr
        and "3 pages done (1 with no genre), 0 skipped, 2 failed" in done.stderr
    )


def test_classify_explains():
    assert "class-names" in cli("classify", DEMO / "thread-cold.html", "--explain").stdout


def test_index_then_search(target):
    cli("index", DEMO / "pages.csv", "--index", target)
    found = json.loads(
        cli("search", "battery", "--index", target, "--prefer", "forum=2", "--json").stdout
    )
    assert found["hits"][0]["genre"] == "forum" and found["facets"]["forum"] == 3
    assert {"id", "url", "title", "snippet", "score", "genre", "scores"} <= found["hits"][0].keys()
    assert "forum" in cli("genres", "--index", target).stdout


def test_search_options(demo_index):
    search = ["search", "--index", demo_index]
    assert "10 found" in cli(*search, "-genre:product").stdout
    assert "x genre 1.000" in cli(*search, "battery", "--prefer", "forum", "--explain").stdout
    assert "== forum (3)" in cli(*search, "battery", "--group").stdout


def test_main_text_is_an_option():
    for folder, options, total in ("all", [], 1), ("main", ["--main-text"], 0):
        cli("index", DEMO / "article-sourdough.html", "--index", folder, *options)
        assert (
            json.loads(cli("search", "privacy", "--index", folder, "--json").stdout)["total"]
            == total
        )


def test_titles_stay_text(tmp_path):
    titles = ["half \ud83d emoji", "[red]x \x1b[31m", "=1+1"]
    pages = write_json_lines(
        tmp_path / "a.jsonl", [{"title": t, "text": THREAD_TEXT} for t in titles]
    )
    cli("index", pages)
    shown = cli("search", "fuse").stdout
    assert "3 found" in shown and "[red]x" in shown and "\x1b" not in shown
    cli("label", "--out", "sheet.csv")
    assert '"\'=1+1"' in (tmp_path / "sheet.csv").read_text("utf-8")


def test_mistakes_get_one_clear_line(demo_index, tmp_path):
    (tmp_path / "bad.model").write_text("not a model")
    assert "no such file" in refusal("classify", "gone.html")
    assert "did you mean 'forum'" in refusal(
        "search", "x", "--prefer", "forums", "--index", demo_index
    )
    assert "not a number" in refusal("search", "x", "--prefer", "forum=much", "--index", demo_index)
    assert "damaged" in refusal("classify", DEMO, "--model", "bad.model")
    assert "no index" in refusal("search", "x")
    assert "not a model" in refusal("train", DEMO, "--out", "bad.model")
    assert "something else" in refusal("index", DEMO, "--index", tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["bad.model"]


def test_rewrite():
    body = json.loads(cli("rewrite", "--prefer", "forum", input='\ufeff{"size": 3}').stdout)
    assert body["size"] == 3 and "page_genre.scores.forum" in str(body["query"])
    assert "not valid JSON" in refusal("rewrite", input="{")
    assert "wrap" in refusal("rewrite", input='{"range": {"year": {"gte": 2020}}}')


def test_a_messy_labels_file_gives_the_same_model(tmp_path):
    (tmp_path / "p").mkdir()
    clean, messy = ["path,genre"], ["My labels", "", "Path;Genre"]
    names = {"forum": "Q&A", "shop": "news.local", "manual": "NA"}
    for number, example in enumerate(lessons()):
        (tmp_path / f"p/{number}.html").write_text(example.page.html)
        genre = names[example.genres[0]]
        clean.append(f"p/{number}.html,{genre}")
        messy += [f"p\\{number}.html;{genre if number % 5 else genre.swapcase() + ' '}", ";"]
    (tmp_path / "clean.csv").write_text("\n".join(clean))
    (tmp_path / "messy.csv").write_text("\r\n".join(messy), encoding="utf-8-sig")
    for name in "clean", "messy":
        cli("train", f"{name}.csv", "--out", f"{name}.model")
    assert (tmp_path / "clean.model").read_bytes() == (tmp_path / "messy.model").read_bytes()
    cli("index", "clean.csv", "--model", "clean.model")
    assert "12 found" in cli("search", "", "--only", "NA", "--prefer", "Q&A").stdout


def test_evaluate_a_method_and_write_a_report(labelled, tmp_path):
    options = ["--folds", "2", "--method", "words", "--featurizer", "tags", "--features", "3"]
    found = json.loads(cli("evaluate", labelled, *options, "--report", "r.html", "--json").stdout)
    assert (found["accuracy"], found["macro_f1"]) == (1, 1) and found["calibration_error"] < 0.2
    assert found["featurizers"][0]["milliseconds"] > 0 and len(found["features"]) == 3
    report = (tmp_path / "r.html").read_text("utf-8")
    assert report.count("<svg") == 2 and "<script" not in report and 'href="http' not in report


def test_evaluate_a_model_against_another_palette(labelled):
    found = json.loads(cli("evaluate", labelled, "--json").stdout)
    assert found["pages"] == 24 and sum(found["confusion"]["shop"].values()) == 12


@pytest.mark.parametrize(
    ("clue", "option"), [("url", "--no-url"), ("markup", "--text-only")], ids=["url", "markup"]
)
def test_evaluate_hides_what_it_is_told_to(tmp_path, clue, option):
    def record(genre, number):
        path, name = (genre, "box") if clue == "url" else ("page", genre)
        html = f"<div class={name}>The same few words stand on every one of these pages.</div>"
        return {"url": f"https://site{number}.example/{path}", "html": html, "genre": genre}

    pages = [record(genre, number) for genre in ("red", "blue") for number in range(12)]
    labelled = write_json_lines(tmp_path / "a.jsonl", pages)
    cli("train", labelled, "--out", "m")
    for how in ["--model", "m"], ["--folds", "2"]:
        runs = (cli("evaluate", labelled, *how, *hidden, "--json") for hidden in ([], [option]))
        assert [json.loads(run.stdout)["accuracy"] for run in runs] == [1, 0.5]


def test_ablation_finds_the_featurizer_that_matters(labelled):
    options = ["--method", "words", "--drop", "frequent-words", "--ablate", "--folds", "2"]
    added = ["--featurizer", "words", "--featurizer", "title"]
    found = json.loads(cli("evaluate", labelled, *options, *added, "--json").stdout)
    gains = {each["featurizer"]: each["accuracy_gain"] for each in found["featurizers"]}
    assert gains == {"words": pytest.approx(2 / 3), "title": 0}


def test_unused_pages_are_summed_up(tmp_path):
    blanks = [{"id": n, "text": " ", "genre": "shop"} for n in range(20)]
    done = cli(
        "train",
        write_lessons(tmp_path / "a.jsonl", lessons()),
        write_json_lines(tmp_path / "b.jsonl", blanks),
        "--out",
        "m",
    )
    assert "skipped 20: too little to judge" in done.stderr and len(done.stderr.splitlines()) == 4


def test_labels_from_url_patterns_teach_the_pages_not_the_pattern(tmp_path):
    records = [{"url": f"{e.page.url}/{e.genres[0]}/x", "html": e.page.html} for e in lessons()]
    (tmp_path / "patterns.txt").write_text("*/forum/* talk\n*/shop/* sale\n")
    done = cli(
        "train",
        write_json_lines(tmp_path / "a.jsonl", records),
        "--patterns",
        "patterns.txt",
        "--out",
        "m",
    )
    assert "skipped 12: no pattern matches" in done.stderr
    misleading = lessons("shop")[0].page.replace(url="https://new.example/forum/x")
    model = GenreModel.load("m")
    assert model.classify([misleading]) == model.classify([misleading.replace(url=None)])
    assert model.classify([misleading])[0].genre == "sale"


def test_the_labelling_sheet_goes_back_into_train(labelled, tmp_path, small_model):
    cli("label", labelled, "--out", "sheet.csv", "--size", "20", "--model", small_model)
    assert "may hold your labels" in refusal("label", labelled, "--out", "sheet.csv")
    with (tmp_path / "sheet.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    for number, row in enumerate(rows[1:15]):
        row[0] = "ab"[number % 2]
    with (tmp_path / "sheet.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    assert "14 pages done, 6 skipped" in cli("train", "sheet.csv", "--out", "m").stderr


def test_extend(tmp_path):
    pages = write_lessons(tmp_path / "a.jsonl", lessons("manual"))
    cli("extend", pages, "--map", "shop=product,collection", "--out", "m")
    found = json_lines(cli("classify", "-", pages, "--model", "m", "--json", input=PRODUCT).stdout)
    assert [line["genre"] for line in found] == ["shop", *["manual"] * 12]


def test_a_rule_is_obeyed_and_named(tmp_path):
    (tmp_path / "rules.txt").write_text("# ours\nvoltcart.example/products/*  manual\n")
    assert "1 rule" in cli("extend", "--rules", "rules.txt", "--out", "m").stderr
    shown = cli("classify", DEMO / "pages.csv", "--model", "m", "--explain").stdout
    assert shown.count("by the rule voltcart.example/products/* manual") == 1
    assert shown.count("documentation/manual") == 2


def test_a_closed_pipe_is_no_error(labelled):
    command = [*COMMAND, "classify", *[str(labelled)] * 30, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
