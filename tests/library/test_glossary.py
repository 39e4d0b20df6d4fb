import json

import pytest

from genre_rerank import Meaning, ModelError, Palette, PreferenceError, read_glossary

PALETTE = Palette(("runbook", "forum", "documentation", "article"))
CLEAN = '[runbook]\ndescription = "Steps"\naliases = ["playbook", "sop"]\nweak_cues = ["on call"]\n'
RUNBOOK = Meaning("Steps", aliases=("playbook", "sop"), weak_cues=("on call",))


def read(tmp_path, content):
    (file := tmp_path / "glossary.toml").write_bytes(content)
    return PALETTE.with_glossary(read_glossary(file))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        CLEAN.replace("runbook", "RunBook").replace("weak_cues", "Weak-Cues").encode(),
        CLEAN.replace('["playbook", "sop"]', '"playbook , sop,"').encode(),
    ],
)
def test_a_glossary_as_people_save_it(tmp_path, content):
    assert read(tmp_path, content).glossary == {"runbook": RUNBOOK}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "names no genre"),
        (b"runbook: steps", "not TOML.*line 1"),
        (CLEAN.encode("utf-16"), "save it as UTF-8"),
        (b'cues = ["x"]', "under a genre's heading"),
        (b'[runbook]\ncue = ["x"]', "has 'cue'; the keys are"),
        (b"[runbook]\ncues = [1]", "list of phrases"),
        (b'[runbook]\ncues = ["..."]', "has no word"),
        (b"[runbook]\ndescription = 1", "text in quotes"),
        (b'[runbook]\naliases = ["Forum"]', "cannot be an alias of 'runbook'"),
        (b'[runbook]\naliases = ["x"]\n[forum]\naliases = ["x"]', "cannot be an alias"),
        (b"[runbook]\n[Runbook]", "'runbook' twice"),
    ],
)
def test_a_bad_glossary_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(ModelError, match=cause):
        read(tmp_path, content)


def test_a_genre_that_the_palette_lacks_is_refused(tmp_path):
    with pytest.raises(PreferenceError, match="did you mean 'runbook'"):
        read(tmp_path, b"[runbok]")


def test_an_owners_meanings_are_stored_and_add_to_the_usual_ones():
    own = PALETTE.with_glossary({"runbook": RUNBOOK, "docs": Meaning(aliases=("kb",))})
    loaded = Palette.from_json(json.loads(json.dumps(own.to_json())))
    assert loaded.glossary == own.glossary
    assert [loaded.resolve(name) for name in ("SOP", "kb", "docs")] == [
        "runbook",
        "documentation",
        "documentation",
    ]
    assert loaded.description("documentation") == PALETTE.description("documentation") != ""


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("forums", "forum"), ("thread", "forum"), ("blogs", "article"), ("wiki", "documentation")],
)
def test_a_near_miss_or_an_absent_subgenre_gets_a_suggestion(typed, meant):
    with pytest.raises(PreferenceError, match=f"did you mean '{meant}'"):
        PALETTE.resolve(typed)


def test_a_palette_grows_subgenres_but_never_makes_one_of_a_genre():
    divided = Palette(("article",), families={"article": ("recipe",)})
    assert divided.holds(Palette(("article",)))
    assert not divided.holds(Palette(("article", "recipe")))
