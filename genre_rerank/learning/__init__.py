"""Training and evaluation. Importing this loads scikit-learn, which classifying never does."""

from genre_rerank.learning.corpus import Corpus, Example
from genre_rerank.learning.extending import extend
from genre_rerank.learning.folds import Split, cross_validate
from genre_rerank.learning.metrics import Estimate, Evaluation, evaluate
from genre_rerank.learning.training import train
from genre_rerank.learning.worth import Appraiser, FeatureGain, FeaturizerWorth

__all__ = [
    "Appraiser",
    "Corpus",
    "Estimate",
    "Evaluation",
    "Example",
    "FeatureGain",
    "FeaturizerWorth",
    "Split",
    "cross_validate",
    "evaluate",
    "extend",
    "train",
]
