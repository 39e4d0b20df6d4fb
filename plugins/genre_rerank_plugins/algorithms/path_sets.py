"""Subtrees compared by the cosine of their path sets, after Domínguez García and others."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

THRESHOLD = 0.99
LONGEST_PATH = 24  # tags; without a limit, deep nesting would cost the cube of its depth


class Paths(NamedTuple):
    """A subtree's downward paths, such as `body/b`: those from its root, and all of them."""

    rooted: frozenset[str]
    all: frozenset[str]

    @classmethod
    def of(cls, tag: str, children: Collection["Paths"]) -> "Paths":
        below = {path for child in children for path in child.rooted}
        longer = (f"{tag}/{path}" for path in below if path.count("/") < LONGEST_PATH - 1)
        rooted = frozenset({tag, *longer})
        return cls(rooted, rooted.union(*(child.all for child in children)))


def cosine(first: frozenset[str], second: frozenset[str]) -> float:
    return len(first & second) / math.sqrt(len(first) * len(second))


def repeated(path_sets: Iterable[frozenset[str]]) -> set[frozenset[str]]:
    """Those of some siblings' path sets that another one resembles.

    Sets this much alike must share one of their few rarest paths, so only such pairs are compared.
    """
    counts = Counter(path_sets)
    frequency = Counter(path for paths in counts for path in paths)
    rarest, holders = {}, defaultdict(list)
    for paths in counts:
        may_differ = len(paths) - math.floor(THRESHOLD**2 * len(paths))
        rarest[paths] = sorted(paths, key=lambda path: (frequency[path], path))[:may_differ]
        for path in rarest[paths]:
            holders[path].append(paths)

    def has_a_like(paths: frozenset[str]) -> bool:
        others = (other for path in rarest[paths] for other in holders[path] if other is not paths)
        return any(cosine(paths, other) > THRESHOLD for other in others)

    return {paths for paths, count in counts.items() if count > 1 or has_a_like(paths)}
