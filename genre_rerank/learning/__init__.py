"""Training and evaluation. Importing this loads scikit-learn, which classifying never does."""

from genre_rerank.learning.ablation import Ablation, FeatureGain, FeaturizerGain
from genre_rerank.learning.bootstrap import Estimate
from genre_rerank.learning.corpus import Corpus
from genre_rerank.learning.example import Example
from genre_rerank.learning.extending import extend
from genre_rerank.learning.figures import Figures, GenreFigures
from genre_rerank.learning.folds import Split, cross_validate, folds_of
from genre_rerank.learning.forms import Form
from genre_rerank.learning.metrics import Evaluation, Mistake, evaluate
from genre_rerank.learning.samples import Batch, Sampler, Samples
from genre_rerank.learning.trainer import Trainer
from genre_rerank.learning.training import train

__all__ = [
    "Ablation",
    "Batch",
    "Corpus",
    "Estimate",
    "Evaluation",
    "Example",
    "FeatureGain",
    "FeaturizerGain",
    "Figures",
    "Form",
    "GenreFigures",
    "Mistake",
    "Sampler",
    "Samples",
    "Split",
    "Trainer",
    "cross_validate",
    "evaluate",
    "extend",
    "folds_of",
    "train",
]
