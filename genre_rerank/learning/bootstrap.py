"""Intervals from resampling whole sites, since the pages of one site succeed or fail together."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from genre_rerank.arrays import Floats, Ints, Mask

RESAMPLES = 1000
_BLOCKS = 20


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, samples: Floats) -> "Estimate":
        """From the figure on the pages as they are, followed by the figure on each resample."""
        low, high = np.quantile(samples[1:], [0.025, 0.975]).tolist()
        return cls(float(samples[0]), low, high)


class Bootstrap:
    def __init__(self, sites: Ints) -> None:
        """`sites` has the number of each page's site, counted from 0."""
        pages, count = np.arange(len(sites)), int(sites.max()) + 1
        self._pages_of_site = csr_array((np.ones(len(sites)), (sites, pages)))
        # How often each resample draws each site. That is seldom more than ten, so a byte holds it.
        self._draws = np.ones((1 + RESAMPLES, count), np.uint8)
        chance = np.random.default_rng(0)
        for resample in self._draws[1:]:
            resample[:] = np.bincount(chance.integers(count, size=count), minlength=count)

    def totals(self, marks: Mask) -> Floats:
        """The marked pages, counted as they are (row 0) and then in each resample."""
        by_site = self._pages_of_site @ marks
        # A product turns its bytes into floats, so it takes a few resamples at a time.
        return np.concatenate([block @ by_site for block in np.array_split(self._draws, _BLOCKS)])

    def share(self, marks: Mask, among: Mask) -> Estimate:
        """A resample that holds none of the pages `among` says nothing, and is left out."""
        part, whole = self.totals(marks & among), self.totals(among)
        return Estimate.of(part[whole > 0] / whole[whole > 0])
