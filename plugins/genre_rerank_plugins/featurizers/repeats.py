"""Runs of like siblings, and what they hold: posts, product cards and teasers differ in that."""

import numpy as np

from genre_rerank import Featurizer, Ints, Page, featurizer, hookimpl
from genre_rerank_plugins.signs import CENTS, CLOCK, CURRENCY, YEAR


@featurizer("repeats", needs_html=True)
def repeats(page: Page) -> dict[str, float]:
    """The size and contents of the main area's two chief runs of repeated blocks."""
    elements, main = page.elements, page.areas.main
    text = elements.total(elements.own_text_size * main)
    extent = elements.end - elements.index
    blocks = np.flatnonzero(main & (extent >= 4) & (text >= 10))
    run = _runs(page, blocks)
    lengths = np.bincount(run)
    if not len(blocks) or lengths.max() < 2:
        return {}

    classes = elements.attribute("class")
    holds = {
        "an image": elements.total(elements.named("img")),
        "a link": elements.total(elements.named("a")),
        "a heading": elements.total(elements.named("h2", "h3", "h4", "h5")),
        "a button": elements.total(elements.named("button", "input")),
        "prose": elements.total(elements.own_text_size >= 100),
        "a price": elements.matches(CURRENCY) + elements.matches(CENTS),
        "a date": elements.matches(YEAR) + elements.total(elements.named("time")),
        "a clock time": elements.matches(CLOCK),
        "an author": elements.total(classes.contains("author", "user", "avatar")),
    }
    holding = np.stack(list(holds.values()))[:, blocks] > 0
    run_text = np.bincount(run, text[blocks])
    # Siblings of very unequal build are the sections of a page, not items of one kind.
    sums, squares = np.bincount(run, extent[blocks]), np.bincount(run, extent[blocks] ** 2.0)
    evenness = sums**2 / (lengths * squares)
    cards = np.bincount(run, holding[1] & (holding[0] | holding[2]))
    rankings = {
        "longest run": run_text * evenness**2 * (1 - 1 / lengths),
        "card run": cards * np.sqrt(sums / lengths) * evenness * (lengths > 2),
    }
    whole, h1 = max(int(text[0]), 1), int(elements.named("h1").argmax())
    before = np.cumsum(elements.own_text_size * main)
    numbers: dict[str, float] = {"runs": np.count_nonzero(lengths > 2)}
    for name, ranking in rankings.items():
        best = int(ranking.argmax())
        if not ranking[best]:
            continue
        chosen = run == best
        items, share = blocks[chosen], 100 * run_text[best] / whole
        measures = {
            "items": len(items),
            "% of text": share,
            "% of elements": 100 * sums[best] / main.sum(),
            "text per item": run_text[best] / len(items),
            "elements per item": sums[best] / len(items),
            "% uneven": 100 * (1 - evenness[best]),
            "% spread of text": 100 * text[items].std() / text[items].mean(),
            "% of text in links": 100 * page.areas.link_text_size[items].sum() / run_text[best],
            "text since h1": max(0, before[items[0]] - before[h1]),
        }
        for what, part in zip(holds, holding[:, chosen].mean(axis=1).tolist(), strict=True):
            measures[f"has {what}"] = 2 * part
            measures[f"% of text with {what}"] = part * share / 10
        numbers |= {f"{name}: {measure}": value for measure, value in measures.items()}
    return numbers


def _runs(page: Page, blocks: Ints) -> Ints:
    """Number the groups of blocks that share their grandparent or parent, and their tags."""
    elements = page.elements
    kinds = len(elements.tag_names)
    keys = (elements.parent[blocks] * kinds + elements.kind[blocks]) * kinds
    return np.unique(keys + elements.kind[blocks + 1], return_inverse=True)[1]


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [repeats]
