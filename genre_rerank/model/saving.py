"""A head as plain data, and back. Loading refuses a plugin that is missing or has changed."""

import math
from typing import Any, TypeVar

import numpy as np

from genre_rerank.errors import GenreRerankError, PluginError
from genre_rerank.model import archive
from genre_rerank.model.calibration import Calibration
from genre_rerank.model.encoder import Encoder
from genre_rerank.model.extension import Extension
from genre_rerank.model.head import Head, Vectorizer
from genre_rerank.pages.specimen import specimen
from genre_rerank.plugin_api.calls import blaming, extract
from genre_rerank.plugin_api.component import Component
from genre_rerank.plugin_api.featurizer import Featurizer
from genre_rerank.plugin_api.registry import Registry
from genre_rerank.plugin_api.rows import SparseRow

C = TypeVar("C", bound=Component)


def dump_head(head: Head) -> dict[str, Any]:
    blocks = zip(head.vectorizer.featurizers, head.vectorizer.encoders, strict=True)
    return {
        "blocks": [
            {
                "featurizer": dump_component(featurizer),
                "fingerprint": _fingerprint(featurizer),
                "encoder": vars(encoder),
            }
            for featurizer, encoder in blocks
        ],
        "learner": dump_component(head.learner),
        "calibration": vars(head.calibration),
        "least_evidence": head.least_evidence,
        "background": head.background,
        "extensions": [vars(extension) for extension in head.extensions],
    }


def load_head(saved: dict[str, Any], genres: int, registry: Registry) -> Head:
    featurizers = [_load_featurizer(block, registry) for block in saved["blocks"]]
    encoders = [Encoder(**block["encoder"]) for block in saved["blocks"]]
    learner = load_component(registry.learner(saved["learner"]["name"]), saved["learner"])
    head = Head(
        Vectorizer(featurizers, encoders),
        learner,
        Calibration(**saved["calibration"]),
        saved["least_evidence"],
        saved["background"],
        [Extension(**extension) for extension in saved["extensions"]],
    )
    _require_fit(head, genres)
    return head


def _require_fit(head: Head, genres: int) -> None:
    """Score one row now, so that arrays of the wrong size fail the file and not every page."""
    encoders = head.vectorizer.encoders
    row = SparseRow(np.array([head.vectorizer.width - 1]), np.ones(1, np.float32))
    scaled = [each for each in encoders if each.scaling in ("tfidf", "standard")]
    try:
        scores = head.probabilities(row)
    except PluginError as error:
        raise ValueError(f"its arrays do not fit together: {error}") from error
    if len(scores) != genres or any(len(each.scale) != len(each.keys) for each in scaled):
        raise ValueError("its arrays do not fit together")


def dump_component(component: Component) -> dict[str, Any]:
    saved = {key: getattr(component, key) for key in ("name", "version", "settings", "state")}
    with blaming(component):
        archive.pack(saved)  # state that cannot be saved is the plugin's fault
    return saved


def load_component(kind: type[C], saved: dict[str, Any]) -> C:
    if kind.version != saved["version"]:
        raise PluginError(
            f"it needs version {saved['version']} of the plugin {kind.name!r}, and version "
            f"{kind.version} is installed; install that version, or train again"
        )
    component = kind(**saved["settings"])
    component.state = saved["state"]
    return component


def _load_featurizer(block: dict[str, Any], registry: Registry) -> Featurizer:
    saved = block["featurizer"]
    featurizer = load_component(registry.featurizer(saved["name"]), saved)
    if not math.isclose(_fingerprint(featurizer), block["fingerprint"], rel_tol=1e-3):
        raise PluginError(
            f"the plugin {featurizer.name!r} no longer gives the features that it gave in "
            "training; restore it, or train again"
        )
    return featurizer


def _fingerprint(featurizer: Featurizer) -> float:
    """One number for the features of a fixed page: it catches an edit that kept the version."""
    page = specimen() if featurizer.needs_html else specimen().without_html()
    try:
        row = extract(featurizer, page).row
    except GenreRerankError:
        return 0.0
    return float(np.sum(np.sin(row.keys + 1.0) * np.arcsinh(row.values.astype(float) + 0.5)))
