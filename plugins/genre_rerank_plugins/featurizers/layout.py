"""How a page is built, in numbers that do not depend on its language."""

import numpy as np

from genre_rerank import Featurizer, Page, featurizer, hookimpl

COUNTED = (
    "a article blockquote br button code dl form h1 h2 h3 h4 img input label li option p pre "
    "section select table textarea time tr ul details figure strong"
).split()
TEXT_HOLDERS = {
    "paragraphs": ("p",),
    "lists": ("li",),
    "headings": ("h1", "h2", "h3", "h4", "h5"),
    "code": ("pre", "code"),
    "tables": ("table",),
    "forms": ("form",),
    "buttons": ("button",),
    "quotes": ("blockquote",),
}


@featurizer("layout", needs_html=True)
def layout(page: Page) -> dict[str, float]:
    """Sizes, shares and counts of the elements in the main area."""
    elements, main = page.elements, page.areas.main
    own = elements.own_text_size * main
    size, count = max(int(own.sum()), 1), max(int(main.sum()), 1)
    tags = dict(zip(elements.tag_names, np.bincount(elements.kind, main).tolist(), strict=True))
    numbers = {f"<{tag}>": tags.get(tag, 0) for tag in COUNTED}
    for name, holders in TEXT_HOLDERS.items():
        inside = elements.within(elements.named(*holders))
        numbers[f"% of text in {name}"] = 100 * int(own @ inside) / size

    in_link = elements.within(elements.named("a")) & main
    headings, images = elements.named("h2", "h3", "h4", "h5") & main, elements.named("img") & main
    linked_headings = headings & (2 * page.areas.link_text_size > elements.text_size)
    prose = own * (own >= 100)
    prose_by_parent = np.bincount(elements.parent[1:], prose[1:], len(elements))
    running = np.cumsum(own)
    h1 = int(elements.named("h1").argmax())
    first_prose = h1 + int((prose[h1:] > 0).argmax())
    after_h1 = slice(h1, h1 + 150)
    return numbers | {
        "text": size,
        "elements": count,
        "% of the page's text": 100 * size / max(int(elements.text_size[0]), 1),
        "text per element": size / count,
        "% of text in links": 100 * int(own @ in_link) / size,
        "% of text in prose": 100 * int(prose.sum()) / size,
        "prose blocks": np.count_nonzero(prose),
        "longest block": own.max(),
        "prose under one parent": prose_by_parent.max(),
        "% of text under one parent": 100 * prose_by_parent.max() / size,
        "parents of prose": np.count_nonzero(prose_by_parent),
        "depth of text": int(own @ elements.depth) / size,
        "linked images": np.count_nonzero(images & in_link),
        "images per 10 kB": 1e4 * np.count_nonzero(images) / size,
        "links per 10 kB": 1e4 * tags.get("a", 0) / size,
        "linked headings": np.count_nonzero(linked_headings),
        "% of headings linked": 100 * linked_headings.sum() / max(headings.sum(), 1),
        "h1 text": elements.text_size[h1] * (h1 > 0),
        "text from h1 to prose": running[first_prose] - running[h1],
        "elements from h1 to prose": first_prose - h1,
        "text after h1": own[after_h1].sum(),
        "controls after h1": elements.named("button", "input", "select")[after_h1].sum(),
    }


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [layout]
