"""How a page is built, in numbers that do not depend on its language."""

from collections import Counter
from typing import Any

import numpy as np

from genre_rerank import Area, Featurizer, Page, featurizer, hookimpl

PROSE = 100  # characters between two tags
COUNTED = (
    "a article blockquote br button code dl form h1 h2 h3 h4 img input label li p pre section "
    "select table textarea time tr ul details figure strong"
).split()


@featurizer("layout", needs_html=True)
def layout(page: Page) -> dict[str, Any]:
    """Sizes, shares and counts of the main area's elements, text and repeated blocks."""
    main = page.main
    tags, elements, size = main.tags, main.tags.total(), len(main.text) + 1
    links = np.array([len(link.text(strip=True)) for link in main.root.css("a")[:500]] or [0])
    linked_headings = len(main.root.css(":is(h2,h3,h4)>a,a>:is(h2,h3,h4)"))
    return {
        **{f"<{tag}>": tags[tag] for tag in COUNTED},
        **_text_numbers(main, size),
        **_repeats(main),
        "elements": elements,
        "text per element": size / elements,
        "% of text in links": 100 * links.sum() / size,
        "links as long as a headline": np.count_nonzero(links > 30),
        "links per 10 kB": 1e4 * tags["a"] / size,
        "images per 10 kB": 1e4 * tags["img"] / size,
        "paragraphs per 10 kB": 1e4 * tags["p"] / size,
        "linked images": len(main.root.css("a img")),
        "linked headings": linked_headings,
        "% of headings linked": 100 * linked_headings / (tags["h2"] + tags["h3"] + tags["h4"] + 1),
    }


def _text_numbers(main: Area, size: int) -> dict[str, Any]:
    lengths = np.fromiter(map(len, main.runs), np.int64)
    prose = np.flatnonzero(lengths >= PROSE)
    running = np.cumsum(lengths)
    # An article has its text in one stretch; a thread or a list spreads it out.
    densest = (running[20:] - running[:-20]).max(initial=0) or size
    return {
        "text": size,
        "runs of text": len(lengths),
        "longest run": lengths.max(),
        "runs of prose": len(prose),
        "% of text in prose": 100 * lengths[prose].sum() / size,
        "% of prose after prose": 100 * np.count_nonzero(np.diff(prose) < 3) / (len(prose) + 1),
        "runs before prose": prose[0] if len(prose) else len(lengths),
        "text in the densest stretch": densest,
        "% of text in the densest stretch": 100 * densest / size,
        "% of runs repeated": 100 * (1 - len(set(main.runs)) / len(lengths)),
    }


def _repeats(main: Area) -> dict[str, Any]:
    """Posts and product cards come from one template, so many classes occur equally often."""
    classes_by_count = Counter(main.classes.values())
    sizes = {count: count * (classes - 1) for count, classes in classes_by_count.items()}
    blocks = max(sizes.keys() - {1}, key=lambda count: (sizes[count], count), default=0)
    return {
        "repeated blocks": blocks,
        "classes in a repeated block": classes_by_count[blocks],
        "% of elements in repeated blocks": 100 * sizes.get(blocks, 0) / main.tags.total(),
        "classes used once": classes_by_count[1],
        "% of elements with a class": 100 * main.classes.total() / main.tags.total(),
    }


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [layout]
