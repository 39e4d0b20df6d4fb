"""The search page, in a real Chromium."""

import shutil
from dataclasses import replace

import pytest

from genre_rerank import Preference
from genre_rerank_tools import open_index
from tests.support import document, need, need_module, store

TRAP = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    pages = [
        document(f"p{n}", "kettle " * 3 + "steel " * n, "product", f"Shop {n}") for n in range(12)
    ]
    thread = document("t", "😀 kettle kettle " + "steel " * 14, "forum", "Thread")
    trap = replace(document("x", f"trap {TRAP}", "Q&A", TRAP), url="javascript:window.ran=1")
    store(open_index(folder := tmp_path_factory.mktemp("index")), [*pages, thread, trap])
    return folder


@pytest.fixture(scope="module")
def url(serving, folder):
    with serving(open_index(folder)) as address:
        yield address


@pytest.fixture
def page():
    need_module("playwright")
    need(chromium := shutil.which("chromium"), "chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET).new_page()


def shows(page, selector, text):
    from playwright.sync_api import expect

    expect(page.locator(selector).first).to_have_text(text)


def test_a_wish_by_keyboard_moves_a_hit_and_lives_in_the_url(page, url):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(url)
    shows(page, "#status", "14 found")
    page.keyboard.type("kettle\n")
    shows(page, "#status", "13 found")
    for _ in range(5):  # the search button, the first chip's three buttons, then forum's first
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    for _ in "now", "after reloading":
        shows(page, "#wished h3", "Thread")
        shows(page, "#wished .move", "▲12")
        shows(page, "#wished mark", "kettle")
        shows(page, "#plain h3", "Shop 0")
        page.reload()
    page.go_back()
    shows(page, "#wished h3", "Shop 0")
    assert all(request.startswith(url) for request in requests)


def test_filters_paging_and_strength(page, url):
    page.goto(f"{url}/?q=kettle&prefer=forum")
    page.get_by_role("button", name="Next").click()
    shows(page, "#page", "Page 2 of 2")
    shows(page, "#strength-value", str(Preference().strength))
    page.get_by_label("Strength").fill("0")
    shows(page, "#wished h3", "Shop 0")
    page.get_by_label("hide product").click()
    shows(page, "#status", "1 found")
    shows(page, "[data-genre=product] .count", "12")


def test_markup_stays_text_and_fits_a_phone(page, url):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{url}/?q=trap")
    shows(page, "#wished h3", TRAP)
    assert page.evaluate("[window.ran, document.querySelector('main [href]')]") == [None, None]
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_page_asks_for_the_token(page, serving, folder):
    with serving(open_index(folder), token="sesame") as address:
        page.goto(address)
        page.get_by_label("Access token").fill("sesame")
        page.keyboard.press("Enter")
        shows(page, "#status", "14 found")
