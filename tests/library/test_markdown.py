import pytest
from hypothesis import given
from hypothesis import strategies as st

from genre_rerank import Page
from genre_rerank.pages.markdown import without_markdown

MARKDOWN = """\
# Kettle will *not* boil

[wren](https://example.org/members/wren) wrote: ![avatar](https://example.org/a.png)

- **Thanks**, but has anyone else tried `descaling` it? Mine still fails after two weeks.

| Posts | Joined |
|---|---|
| 41 | 2024 |
"""
PLAIN = """\
Kettle will not boil
wren wrote:
Thanks, but has anyone else tried descaling it? Mine still fails after two weeks.
Posts
Joined
41
2024"""


def test_marks_and_addresses_go_and_the_first_heading_is_the_title():
    page = without_markdown(Page(text=MARKDOWN))
    assert (page.text, page.title) == (PLAIN, "Kettle will not boil")


@pytest.mark.parametrize(("given_title", "title"), [(None, "From above"), ("Given", "Given")])
def test_front_matter_gives_the_title_and_no_text(given_title, title):
    source = f'---\ntitle: "From above"\nlayout: post\n---\n{MARKDOWN}'
    page = without_markdown(Page(text=source, title=given_title))
    assert (page.text, page.title) == (PLAIN, title)


def test_markdown_gets_the_scores_of_its_plain_text(model):
    plain = Page(text=PLAIN, title="Kettle will not boil")
    first, second = model.classify([Page(text=MARKDOWN), plain])
    assert first.scores and first == second


@given(st.text("ab <>&_-1.\n", max_size=60))
def test_plain_text_is_left_as_it_is(text):
    assert without_markdown(Page(text=text)).text == text


@given(st.lists(st.sampled_from(["[", "](", ")", "**", "\n", "# ", "```", "<", "> ", "x", "|"])))
def test_broken_markdown_is_still_read(pieces):
    assert "kettle" in without_markdown(Page(text="kettle\n\n" + "".join(pieces))).text
