"""Rank search results by the kind of page as well as its topic."""

from genre_rerank.arrays import Floats, Ints, Mask
from genre_rerank.errors import (
    GenreRerankError,
    ModelError,
    NoGenre,
    PageError,
    PluginError,
    PreferenceError,
    describe,
)
from genre_rerank.glossary import Meaning
from genre_rerank.glossary_file import read_glossary
from genre_rerank.inference.inferring import infer
from genre_rerank.inference.matching import CueInferrer
from genre_rerank.model.explaining import Explanation
from genre_rerank.model.genre_model import GenreModel
from genre_rerank.model.result import Result
from genre_rerank.model.rules import Rules
from genre_rerank.pages.area import Area
from genre_rerank.pages.decoding import decode
from genre_rerank.pages.page import Page
from genre_rerank.pages.parsing import MAX_PAGE_BYTES
from genre_rerank.pages.site import site_of
from genre_rerank.palette import Palette
from genre_rerank.plugin_api.calls import create
from genre_rerank.plugin_api.featurizer import BatchFeaturizer, Features, Featurizer, featurizer
from genre_rerank.plugin_api.hooks import hookimpl
from genre_rerank.plugin_api.inferrer import Inference, Inferrer
from genre_rerank.plugin_api.learner import Learner, TrainingSet
from genre_rerank.plugin_api.method import Block, Method
from genre_rerank.plugin_api.registry import PLUGIN_FILES_VARIABLE, Registry
from genre_rerank.plugin_api.rows import SparseRow, SparseRows, hash_names
from genre_rerank.search.chunks import MAX_CHUNKS, classify_chunks, group_chunks, join_chunks
from genre_rerank.search.classifying import Classifies
from genre_rerank.search.content import Content, page_digest
from genre_rerank.search.enricher import Enricher
from genre_rerank.search.fields import PARTS, Fields, lookup
from genre_rerank.search.flat import flat_keys, from_flat, to_flat
from genre_rerank.search.preference import Preference
from genre_rerank.search.reranking import Placed
from genre_rerank.search.stored import (
    FIELD,
    META_KEY,
    from_stored,
    notes_in,
    palette_in,
    to_mapping,
    to_stored,
)

__all__ = [
    "FIELD",
    "MAX_CHUNKS",
    "MAX_PAGE_BYTES",
    "META_KEY",
    "PARTS",
    "PLUGIN_FILES_VARIABLE",
    "Area",
    "BatchFeaturizer",
    "Block",
    "Classifies",
    "Content",
    "CueInferrer",
    "Enricher",
    "Explanation",
    "Features",
    "Featurizer",
    "Fields",
    "Floats",
    "GenreModel",
    "GenreRerankError",
    "Inference",
    "Inferrer",
    "Ints",
    "Learner",
    "Mask",
    "Meaning",
    "Method",
    "ModelError",
    "NoGenre",
    "Page",
    "PageError",
    "Palette",
    "Placed",
    "PluginError",
    "Preference",
    "PreferenceError",
    "Registry",
    "Result",
    "Rules",
    "SparseRow",
    "SparseRows",
    "TrainingSet",
    "classify_chunks",
    "create",
    "decode",
    "describe",
    "featurizer",
    "flat_keys",
    "from_flat",
    "from_stored",
    "group_chunks",
    "hash_names",
    "hookimpl",
    "infer",
    "join_chunks",
    "lookup",
    "notes_in",
    "page_digest",
    "palette_in",
    "read_glossary",
    "site_of",
    "to_flat",
    "to_mapping",
    "to_stored",
]
