"""LocalMaxs with fairSCP glue, as Kanaris and Stamatatos apply it to character n-grams."""

from collections.abc import Mapping

import numpy as np

from genre_rerank import Ints, SparseRow
from genre_rerank_plugins.hashing import HashedNgrams, code_points

LENGTHS = (3, 4, 5)


def dominant_ngrams(text: str, per_length: int) -> list[str]:
    """Of the commonest n-grams of each length, those whose glue beats their neighbours'."""
    candidates, probability = commonest(text, per_length)
    return local_maxima({gram: fair_scp(gram, probability) for gram in candidates})


def fair_scp(gram: str, probability: Mapping[str, float]) -> float:
    """The n-gram's probability squared, over the mean product of its two parts'."""
    cuts = range(1, len(gram))
    apart = sum(probability[gram[:cut]] * probability[gram[cut:]] for cut in cuts) / len(cuts)
    return probability[gram] ** 2 / apart


def local_maxima(glue: Mapping[str, float]) -> list[str]:
    """An n-gram must be at least as strong as each antecedent and stronger than each successor."""
    beaten = set()
    for gram, strength in glue.items():
        for antecedent in {gram[:-1], gram[1:]} & glue.keys():
            beaten.add(antecedent if strength >= glue[antecedent] else gram)
    return sorted(glue.keys() - beaten)


def commonest(text: str, per_length: int) -> tuple[list[str], dict[str, float]]:
    """The candidates, and the probability of each one and of all its parts."""
    hashed = HashedNgrams([code_points(text)], 1, max(LENGTHS))
    candidates, tables = [], {}
    for length, keys in hashed.by_length():
        # Sorted with their positions, so that each distinct key can be spelt out again.
        placed = np.sort(keys.astype(np.uint64) << 32 | np.arange(len(keys), dtype=np.uint64))
        tables[length] = counted = SparseRow.count((placed >> 32).astype(np.uint32))
        if length in LENGTHS:
            counts = counted.values.astype(np.int64)
            firsts = placed[np.cumsum(counts) - counts] & 0xFFFFFFFF
            best = firsts[np.argsort(-counts, kind="stable")[:per_length]].tolist()
            candidates += [text[start : start + length] for start in best]
    probability: dict[str, float] = {}
    for length, table in tables.items():
        parts = list({g[i : i + length] for g in candidates for i in range(len(g) - length + 1)})
        counts = table.values[np.searchsorted(table.keys, keys_of(parts, length))].tolist()
        probability |= {part: count / len(text) for part, count in zip(parts, counts, strict=True)}
    return candidates, probability


def keys_of(grams: list[str], length: int) -> Ints:
    """The hash of each of some n-grams of one length."""
    [(_, keys)] = HashedNgrams([code_points("".join(grams))], length, length).by_length()
    return keys[::length]
