"""Hedayati's genetic algorithm: a weight for each term, evolved to separate two sets of pages."""

from dataclasses import dataclass

import numpy as np

from genre_rerank import Floats, Mask

CROSSOVER_RATE = 0.8
BASIC_MUTATION_RATE = 0.05


def unit_rows(matrix: Floats) -> Floats:
    return np.asarray(matrix / np.maximum(np.linalg.norm(matrix, axis=-1, keepdims=True), 1e-12))


@dataclass
class Evolution:
    """The population is one matrix, a chromosome to a row."""

    pages: Floats
    """Of unit length."""
    positive: Mask
    random: np.random.Generator
    improved: bool = True

    def run(self, size: int, generations: int) -> tuple[Floats, float]:
        """The fittest weights, and the cosine above which a page is positive."""
        population = self.random.random((size, self.pages.shape[1]), np.float32)
        fitness = self.judge(population)[0]
        for generation in range(generations):
            children = self._children(population, fitness, generation / generations)
            population = np.vstack([population, children])
            fitness = np.concatenate([fitness, self.judge(children)[0]])
            survivors = np.argsort(-fitness, kind="stable")[:size]
            population, fitness = population[survivors], fitness[survivors]
        return unit_rows(population[0]), float(self.judge(population[:1])[1][0])

    def judge(self, population: Floats) -> tuple[Floats, Floats]:
        """Each chromosome's accuracy and threshold."""
        cosines = unit_rows(population) @ self.pages.T
        negatives = np.count_nonzero(~self.positive)
        thresholds = np.sort(cosines)[:, negatives - 1 : negatives + 2].mean(axis=1)
        return ((cosines > thresholds[:, None]) == self.positive).mean(axis=1), thresholds

    def _children(self, population: Floats, fitness: Floats, progress: float) -> Floats:
        size, genes = population.shape
        odds = fitness + 1e-9
        chosen = self.random.choice(size, (size,), p=odds / odds.sum())  # by roulette
        first, second = chosen[: size // 2], chosen[::-1][: size // 2]
        swap = fitness[first] < fitness[second]
        fitter, weaker = (
            population[np.where(swap, second, first)],
            population[np.where(swap, first, second)],
        )
        crossing = self.random.random(len(first)) < CROSSOVER_RATE
        cuts = self.random.integers(1, genes + 1, len(first)) * crossing
        # Up to the cut, the improved algorithm blends the parents and the basic one swaps them.
        alpha = 0.5 + 0.5 * progress if self.improved else 0.0
        shift = (1 - alpha) * (weaker - fitter) * (np.arange(genes) < cuts[:, None])
        children = np.vstack([fitter + shift, weaker - shift])
        rate = max(0.05, 0.45 - 0.5 * progress) if self.improved else BASIC_MUTATION_RATE
        chance, fresh = self.random.random((2, *children.shape), np.float32)
        return np.where(chance < rate, fresh, children)
