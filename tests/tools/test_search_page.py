"""The search page, in a real Chromium, over the embedded engine and over a server."""

import socket

import pytest

from genre_rerank import Palette, Preference, Result
from genre_rerank_tools import Document, open_index
from genre_rerank_tools.workers.classifier import ModelFacts
from tests.conftest import SERVERS, server_named
from tests.support import store

TRAP = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
RARE = ("Q&A", "about", "event", "home", "job", "legal")
PALETTE = Palette(
    ("article", "forum", "product", "paper", *RARE),
    families={"article": ("news", "recipe"), "forum": ("discussion", "question")},
)


def stored(title, name, text, url=None):
    genre = PALETTE.genre_of(name)
    scores = dict.fromkeys(PALETTE.names, 0.0) | {genre: 1.0, name: 1.0}
    result = Result((genre,), scores, subgenres=(name,) if name != genre else ())
    return Document(
        title, f"https://example.org/{title}" if url is None else url, title, text, result
    )


def documents():
    """By topic, `kettle` ranks 125 shops in order, then a thread, then a question."""
    for n in range(125):
        yield stored(f"Shop {n}", "product", "kettle " * (130 - n) + "steel " * (5 + n))
    yield stored("Thread", "discussion", "😀 " + "kettle " * 5 + "steel " * 130)
    yield stored("Question", "question", "kettle " * 4 + "steel " * 131)
    yield stored("Bakery", "news", "sourdough sourdough sourdough recipe recipe")
    yield stored("Loaf", "recipe", "sourdough sourdough recipe flour water")
    yield stored("notes.html", "legal", "offline\nThe second line.", url="")
    yield stored(TRAP, "Q&A", f"trap {TRAP}", url="javascript:window.ran=1")
    for n, genre in enumerate(RARE):
        yield stored(f"Chunk {n}", genre, "chunk", url=f"https://example.org/long-{n // 3}")


def pytest_generate_tests(metafunc):
    on_a_server = [] if hasattr(metafunc.function, "is_browser_only") else [SERVERS[-1]]
    metafunc.parametrize("index", ["embedded", *on_a_server], indirect=True, scope="module")


def browser_only(test):
    """What the test checks is the same on every engine, so one is enough."""
    test.is_browser_only = True
    return test


@pytest.fixture(scope="module")
def index(request, tmp_path_factory):
    if request.param == "embedded":
        targets = [tmp_path_factory.mktemp("index")]
    else:
        targets = (server.target for server in server_named(request.param))
    for target in targets:
        yield store(open_index(target), documents(), ModelFacts(PALETTE, "test-model"))


@pytest.fixture(scope="module")
def url(serving, index):
    with serving(index) as address:
        yield address


@pytest.fixture(scope="module")
def page(browser, url):
    """One tab for most tests, since opening one takes longer than a test."""
    with browser.new_page(base_url=url) as page:
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        assert not errors


@pytest.fixture
def phone(browser, url):
    with browser.new_page(base_url=url, viewport={"width": 360, "height": 640}) as page:
        yield page


def expect(page, selector):
    from playwright.sync_api import expect

    return expect(page.locator(f"{selector}:visible"))


def shows(page, selector, text):
    from playwright.sync_api import expect

    expect(page.locator(f"{selector}:visible").first).to_contain_text(text, timeout=20_000)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_a_preference_by_keyboard_moves_a_hit_and_lives_in_the_url(page, url):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto("/")
    page.keyboard.type("kettle\n")
    shows(page, "#status", "127 pages")
    for _ in range(4):  # the search button, the two buttons of product, then forum
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    shows(page, "#ranked h3", "Thread")
    expect(page, "[aria-label='Prefer forum']").to_be_focused()
    page.reload()
    shows(page, "#ranked .move", "▲100+")
    shows(page, "#ranked mark", "kettle")
    shows(page, "#ranked .genre", "forum 100% › discussion 100%")
    shows(page, "#plain h3", "Shop 0")
    shows(page, "#legend", "Strength sets")
    page.go_back()
    shows(page, "#ranked h3", "Shop 0")
    assert all(request.startswith(url) for request in requests)


def test_few_genres_show_at_rest_and_subgenres_on_demand(page):
    page.goto("/")
    expect(page, ".chip").to_have_count(6)
    button(page, "3 more").click()
    expect(page, ".chip").to_have_count(9)  # no page is a paper
    button(page, "Options for forum").click()
    expect(page, "#options .name").to_have_text(["forum", "discussion", "question"])
    button(page, "Only question").click()
    expect(page, "#ranked h3").to_have_text(["Question"])
    page.keyboard.press("Escape")
    expect(page, "#options").to_have_count(0)


@browser_only
def test_a_click_on_a_genre_searches_for_the_typed_words(page):
    page.goto("/")
    page.get_by_label("Query").fill("sourdough")
    button(page, "Prefer article").click()
    shows(page, "#status", "2 pages")
    expect(page, "#query").to_have_value("sourdough")


def test_the_inferred_preference_is_shown_and_undone_with_one_click(page):
    page.goto("/?q=sourdough recipe")
    shows(page, "#choices button", "Prefer recipe you typed “recipe”")
    shows(page, "#ranked h3", "Loaf")
    page.locator("#choices button").click()
    shows(page, "#ranked h3", "Bakery")
    page.get_by_label("Query").fill("flour recipe")
    page.keyboard.press("Enter")
    shows(page, "#choices button", "Prefer recipe")


@pytest.mark.parametrize(
    ("parameters", "choice", "found"),
    [
        ("q=kettle genre:forum", "Only forum", "2 pages"),
        ("q=kettle -genre: shop", "Hide product", "2 pages"),
        ("q=kettle&avoid=article", "Avoid article", "127 pages"),
        ("q=kettle&only=Forum", "Only forum", "2 pages"),
        ("q=kettle&prefer=thread=2", "Prefer discussion weight 2", "127 pages"),
        ("q=kettle&only=unknown", "Only unknown ignored: no such genre", "127 pages"),
    ],
)
def test_the_controls_show_all_that_is_on_and_can_undo_it(page, parameters, choice, found):
    page.goto(f"/?{parameters}")
    shows(page, "#status", found)
    expect(page, "#choices button").to_have_text([choice])
    page.locator("#choices button").click()
    shows(page, "#status", "127 pages. Click a genre")
    assert page.url.endswith("/?q=kettle")


@browser_only
def test_clear_all_undoes_even_choices_that_contradict_each_other(page):
    page.goto("/?q=kettle&prefer=forum&without=forum&strength=0.3")
    shows(page, "#status", "both wanted and unwanted")
    button(page, "Clear all").click()
    shows(page, "#status", "127 pages")
    expect(page, "#preference").to_have_count(0)


@browser_only
def test_a_stopped_service_is_named_and_can_be_tried_again(page, serving, index):
    with serving(index) as address:
        page.goto(f"{address}/?q=kettle&page=3")
        shows(page, "#page", "Page 3 of 13")
    button(page, "Next").click()
    shows(page, "#status", "cannot be reached. Check that it is running")
    expect(page, ":is(.chip, #page, h3)").to_have_count(0)
    with serving(index, port=int(address.rpartition(":")[2])):
        button(page, "Try again").click()
        shows(page, "#page", "Page 4 of 13")


@browser_only
def test_a_stalled_service_shows_a_waiting_state_and_then_times_out(phone, serving, index):
    page = phone  # a tab of its own, as its clock is replaced
    page.clock.install()
    with serving(index) as address:
        page.goto(f"{address}/?q=kettle")
        shows(page, "#status", "127 pages")
    with socket.create_server(("127.0.0.1", int(address.rpartition(":")[2]))):  # never answers
        page.get_by_label("Query").fill("sourdough")
        page.keyboard.press("Enter")
        shows(page, "#status", "Searching…")
        expect(page, "h3").to_have_count(0)
        page.clock.fast_forward(20_000)
        shows(page, "#status", "did not answer in 20 seconds")


@browser_only
def test_the_slider_holds_still_while_it_is_dragged(page):
    page.goto("/?q=kettle&prefer=forum")
    shows(page, "#strength-value", f"{Preference().strength:.2f}")
    slider = page.get_by_label("Strength")
    box, values = slider.bounding_box(), []
    page.mouse.move(box["x"] + box["width"] - 1, middle := box["y"] + box["height"] / 2)
    page.mouse.down()
    for x in range(int(box["width"]), -1, -8):
        page.mouse.move(box["x"] + x, middle)
        values.append(float(slider.input_value()))
        assert slider.bounding_box() == box
    page.mouse.up()
    assert values == sorted(values, reverse=True) and (values[0], values[-1]) == (1, 0)
    shows(page, "#ranked h3", "Shop 0")


@browser_only
def test_arrow_keys_on_the_slider_make_one_history_entry(page):
    page.goto("/?q=kettle&prefer=forum&strength=0.5")
    shows(page, "#strength-value", "0.50")
    for _ in range(4):
        page.get_by_label("Strength").press("ArrowRight")
    page.wait_for_url("**strength=0.7")
    page.go_back()
    shows(page, "#strength-value", "0.50")


@browser_only
def test_a_wrong_token_is_not_accepted_and_can_be_put_right(page, serving, index):
    with serving(index, token="sésame") as address:
        page.goto(f"{address}/?q=kettle")
        for wrong in "wrong", "“sésame”":
            shows(page, "#status", "Enter the access token")
            page.get_by_label("Access token").fill(wrong)
            page.keyboard.press("Enter")
            shows(page, "#status", "Not accepted")
            page.reload()
        page.get_by_label("Access token").fill("sésame")
        page.keyboard.press("Enter")
        shows(page, "#status", "127 pages")


@pytest.mark.parametrize("number", [99, 10**30])
def test_a_page_past_the_end_is_the_last(page, number):
    page.goto(f"/?q=kettle&page={number}")
    shows(page, "#page", "Page 13 of 13")
    expect(page, "#ranked li").to_have_count(7)


@browser_only
def test_next_takes_the_focus_along_and_never_passes_the_last_page(page):
    page.goto("/?q=kettle&page=11")
    button(page, "Next").press("Enter")
    shows(page, "#page", "Page 12 of 13")
    expect(page, "#status").to_be_focused()
    expect(page, "#status").to_be_in_viewport()
    button(page, "Next").evaluate("next => { next.click(); next.click(); }")
    shows(page, "#page", "Page 13 of 13")
    assert page.url.endswith("page=13")


def test_a_filter_that_leaves_nothing_says_so(page):
    page.goto("/?q=kettle&only=legal")
    shows(page, "#status", "Your filter hides all that matches: 127 pages")
    expect(page, "h3").to_have_count(0)
    button(page, "Remove the filter").click()
    shows(page, "#ranked h3", "Shop 0")
    page.goto("/?q=zeppelin&only=legal")
    shows(page, "#status", "Nothing found")


def test_a_hit_past_rank_100_has_an_arrow(page):
    page.goto("/?q=kettle&prefer=forum&strength=1&page=12")
    expect(page, "#ranked .move").to_have_text(["▼2"] * 10)


def test_a_page_from_a_local_file_can_be_read(page):
    page.goto("/?q=offline")
    button(page, "notes.html").click()
    shows(page, "dialog", "The second line.")
    page.keyboard.press("Escape")
    expect(page, "#ranked h3 button").to_be_focused()


def test_chunks_of_one_page_can_be_collapsed(page):
    page.goto("/?q=chunk")
    expect(page, "#ranked li").to_have_count(6)
    page.get_by_label("One hit a page").check()
    expect(page, "#ranked li").to_have_count(2)
    page.goto("/?q=chunk&collapse=true&page=5")
    expect(page, "#page").to_have_text("Page 1")


def test_markup_stays_text(page):
    page.goto(f"/?q=trap&only={TRAP}")
    shows(page, "#choices .name", TRAP)
    button(page, TRAP).click()
    shows(page, "#reader-text", TRAP)
    assert page.evaluate("[window.ran, document.querySelector('main [href]')]") == [None, None]


@browser_only
def test_a_phone_shows_one_list_with_its_first_hit_on_the_first_screen(phone):
    phone.goto("/?prefer=forum&without=job")
    expect(phone, "#ranked li:first-child").to_be_in_viewport(ratio=1)
    expect(phone, "#plain").to_have_count(0)
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360
    button(phone, "By topic alone").click()
    expect(phone, "#plain li").to_have_count(10)
    expect(phone, "#ranked").to_have_count(0)
