import pytest
from hypothesis import given
from hypothesis import strategies as st

from genre_rerank import MAX_PAGE_BYTES, Page, PageError
from tests.support import THREAD

CHINESE = "请问电动车的电池充不进电是什么原因？我已经换过充电器了，还是不行，谢谢大家的回复。" * 6
RUSSIAN = "Подскажите, почему аккумулятор не заряжается? Я уже поменял зарядное устройство. " * 6
FRENCH = "Ma batterie ne se recharge plus depuis l'été, et le voyant reste éteint. Une idée ? " * 6


@pytest.mark.parametrize(
    ("text", "head", "encoding"),
    [
        (CHINESE, f"<style>{'a{color:red}' * 1700}</style>", "gb2312"),
        (RUSSIAN, "", "windows-1251"),
        (FRENCH, "", "utf-16"),
        (FRENCH, '<meta charset="iso-8859-1">', "utf-8"),
    ],
    ids=["gb2312 after styles", "windows-1251", "utf-16", "utf-8 called latin-1"],
)
def test_any_encoding_gives_the_same_text_and_genre(model, text, head, encoding):
    html = f"<html><head>{head}</head><body><p>{text}</p></body></html>"
    encoded = Page(html=html.encode(encoding))
    assert encoded.text == text.strip()
    assert model.classify([encoded]) == model.classify([Page(html=html)])


@pytest.mark.parametrize(
    "html",
    [
        '<?xml version="1.0" encoding="UTF-8"?><html><body><p>one</p><p>two</p></body></html>',
        "<p>one</p>\0<p>two</p>",
        "<html><body>one</body></html> two",
        "one" + "<div>" * 300 + "two",
        "one" + "<div>" * 3000 + "two",
        "<table>" + "<tr><td><font>one" * 3000 + "</table>two",
    ],
    ids=["xml", "nul", "after the end", "300 deep", "3000 deep", "unclosed fonts"],
)
def test_broken_markup_loses_no_word(html):
    page = Page(html=html)
    assert set(page.searchable_text.split()) == set(page.main_text.split()) == {"one", "two"}


@pytest.mark.parametrize("depth", [0, 240, 255, 300, 3000])
@pytest.mark.parametrize("tag", ["<div>", "<font>"])
def test_extracted_text_is_whole_at_any_depth(depth, tag):
    html = f"<p>{FRENCH}</p>{tag * depth}<p>{RUSSIAN}</p>"
    assert Page(html=html).extracted_text.split() == (FRENCH + RUSSIAN).split()


def test_declarative_shadow_roots_are_read_and_other_templates_are_not():
    page = Page(
        html=f"""<x-page><template shadowrootmode="open"><style>p {{}}</style><p>{FRENCH}</p>
        <x-card><template shadowRootMode="closed"><p>nested</p></template></x-card>
        <template><p>inert</p></template><slot></slot></template><p>slotted</p></x-page>"""
    )
    assert page.text == f"{FRENCH.strip()}\nnested\nslotted"
    assert page.main_text.split() == page.text.split()
    assert FRENCH.strip() in page.extracted_text


@pytest.mark.parametrize(
    "url",
    [
        "https://me:secret@a.example/x",
        " https://secret@a.example/x ",
        "https://me@mail.example:secret@a.example/x",
        "https://me:sec/r#et@a.example/x",
        "//me:secret@a.example/x",
        "me:secret@a.example/x",
    ],
)
def test_credentials_are_dropped(url):
    page = Page(url=url)
    assert page.url in ("https://a.example/x", "//a.example/x", "a.example/x")
    assert page.id == page.url == Page(id=url).id.strip()


@pytest.mark.parametrize(
    "url",
    [
        "https://a.example/@wren",
        "https://a.example:8080/@wren?to=a@b",
        "http://[::1]:80/@wren",
        "mailto:wren@a.example",
        "post:1@2",
    ],
)
def test_an_at_sign_elsewhere_stays(url):
    assert Page(url=url).url == Page(id=url).id == url


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: "<table>" + "<tr><td>x" * 1_000_000, "tags"),
        (lambda: "<div>" * 200_000, "nested"),
        (lambda: "x" * (MAX_PAGE_BYTES + 1), "20 MB"),
        (lambda: b"%PDF-1.7\n" + b"1 0 obj " * 50, "binary"),
        (lambda: b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 8, "binary"),
    ],
)
def test_a_page_past_a_limit_is_refused(make, message):
    with pytest.raises(PageError, match=message):
        _ = Page(html=make()).text


def test_inline_tags_split_no_word_and_blocks_do():
    assert Page(html="<div>a<b>bc</b>d<p>e</p>f<br>g</div>").text == "abcd\ne\nf\ng"


def test_searchable_text_has_all_but_menus_and_code():
    page = Page(
        html="""<div class="has-nav"><nav><a href="/">home</a></nav><script>code</script>
        <ul class="menu"><li><a href="/">sale</a></ul><ul class="menu"><li>soup of the day</ul>
        <aside>aside</aside><footer>footer</footer></div>"""
    )
    assert page.searchable_text == "soup of the day\naside\nfooter"
    assert page.text.startswith("home\nsale")


def test_the_main_area_leaves_the_frame_out_and_the_shared_tree_whole():
    page = Page(html=THREAD)
    before = page.tree.html
    assert page.main_text.startswith("Light stays green") and "Privacy" not in page.main_text
    assert "Privacy" in page.searchable_text
    assert page.tree.html == before


def test_an_unclosed_header_does_not_hide_the_content():
    assert "words" in Page(html="<header><p>" + "many words " * 50).main_text


def test_a_crawlers_text_starts_at_the_title():
    page = Page(title="Boiling water | Site", text="Home Shop Boiling water | Site" + " more" * 20)
    assert page.main_text.startswith("Boiling water")


def test_views_for_plugin_authors():
    page = Page(
        html="""<title> A\n title</title><meta property="OG:type" content="article">
        <script type="application/ld+json">{}</script>
        <p class="x">one<svg><title>no</title></svg>"""
    )
    assert (page.title, page.meta, page.json_ld) == ("A title", {"og:type": "article"}, ["{}"])
    assert page.xpath("//p/@class") == ["x"]
    assert (page.main.tags["p"], page.main.classes) == (1, {"x": 1})


PIECES = (
    "<p> </p> <div> </div> <table> <td> <b> </b> <nav> <main> <a> <br> <select> "
    "<!--x--> &lt; \0 \ud83d"
)


@given(st.lists(st.sampled_from(PIECES.split()), max_size=30), st.text("abcé电", min_size=1))
def test_any_markup_keeps_its_word_and_gets_a_result(model, pieces, word):
    page = Page(html=f"{''.join(pieces)}<p>{word}</p>")
    [result] = model.classify([page])
    assert not result.failed or "binary" in result.error
    if pieces.count("\0") < 4:  # more, and it is taken for a binary file
        assert not result.failed
        assert word in page.text and page.text.encode()
