"""Fast kernels that the built-in text featurizers share."""

from genre_rerank_plugins.hashing.featurizer import NgramFeaturizer, WordFeaturizer
from genre_rerank_plugins.hashing.ngrams import HashedNgrams, code_points
from genre_rerank_plugins.hashing.words import HashedWords

__all__ = ["HashedNgrams", "HashedWords", "NgramFeaturizer", "WordFeaturizer", "code_points"]
