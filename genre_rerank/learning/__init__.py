"""Training and evaluation. Importing this loads scikit-learn; classifying and searching never do."""

from genre_rerank.learning.corpus import Corpus, Example
from genre_rerank.learning.folds import cross_validate
from genre_rerank.learning.training import train

__all__ = ["Corpus", "Example", "cross_validate", "train"]
