"""Hedayati's terms: stems, told apart by the kind of tag that they stand in."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache, lru_cache

from genre_rerank import Featurizer, Page, PluginError, featurizer, hookimpl

# A word in several of these belongs to the first.
GROUPS = ("title", "h1 h2 h3", "a", "em strong b i", "li", "p")
_RANKS = {tag: rank for rank, tags in enumerate(GROUPS) for tag in tags.split()}
STOP_WORDS = frozenset(
    "a about after all also am an and any are as at be because been before being between both but "
    "by can could did do does each for from had has have he her here him his how i if in into is "
    "it its may me more most my no nor not of on only or other our out over she should so some "
    "such than that the their them then there these they this those through to too under up very "
    "was we were what when where which while who whom why will with would you your".split()
)


@featurizer("tagged-stems", needs_html=True)
def tagged_stems(page: Page) -> dict[str, float]:
    """Porter stems in six groups of tags, each count divided by its group's greatest."""
    stem, counts = _stemmer(), defaultdict[int, Counter[str]](Counter)
    ranks: dict[int, int] = {}
    for node in page.tree.css("html")[0].traverse(include_text=True):
        rank = ranks.get(node.parent.mem_id if node.parent else 0, len(GROUPS))
        if node.tag in ("script", "style"):
            continue
        if not node.is_text_node:
            ranks[node.mem_id] = min(rank, _RANKS.get(node.tag or "", rank))
        elif rank < len(GROUPS):
            words = re.findall(r"[^\W\d_]{2,}", (node.text_content or "").lower())
            counts[rank].update(stem(word) for word in words if word not in STOP_WORDS)
    features: dict[str, float] = {}
    for rank, stems in counts.items():
        greatest = max(stems.values(), default=1)
        features |= {f"<{GROUPS[rank]}> {each}": count / greatest for each, count in stems.items()}
    return features


@cache
def _stemmer() -> Callable[[str], str]:
    try:
        from nltk.stem import PorterStemmer
    except ImportError:
        raise PluginError("'tagged-stems' needs nltk: pip install '.[papers]'") from None
    return lru_cache(100_000)(PorterStemmer(PorterStemmer.ORIGINAL_ALGORITHM).stem)


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [tagged_stems]
