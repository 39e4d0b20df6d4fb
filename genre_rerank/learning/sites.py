"""Folds that keep each site's pages together, since they share a template."""

import warnings
from collections.abc import Sequence

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from genre_rerank.arrays import Ints, Mask


def site_numbers(sites: Sequence[str]) -> Ints:
    """A number for each page's site. A page with no site is a site of its own."""
    numbers: dict[str | int, int] = {}
    return np.array([numbers.setdefault(site or i, len(numbers)) for i, site in enumerate(sites)])


def assign_folds(targets: Mask, groups: Ints, folds: int, seed: int) -> Ints:
    """Each page's fold, with genres spread evenly and no group in two folds."""
    # A multi-label page counts as its rarest genre.
    strata = np.where(targets, targets.sum(axis=0), len(targets) + 1).argmin(axis=1)
    names, groups = np.unique(groups, return_inverse=True)
    groups = np.random.default_rng(seed).permutation(len(names))[groups]
    if np.bincount(strata).max() < folds:
        return groups % folds
    if len(names) == len(groups):
        splits = StratifiedKFold(folds, shuffle=True, random_state=seed).split(strata, strata)
    else:
        splits = StratifiedGroupKFold(folds).split(strata, strata, groups)
    fold_of = np.zeros(len(targets), np.int64)
    with warnings.catch_warnings(action="ignore"):  # of genres with fewer pages than folds
        for fold, (_, held_out) in enumerate(splits):
            fold_of[held_out] = fold
    return fold_of
