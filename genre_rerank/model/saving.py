"""Heads as plain data, and back. Loading refuses a plugin that is missing or has changed."""

import math
from dataclasses import asdict
from typing import Any, TypeAlias, TypeVar

import numpy as np

from genre_rerank.errors import GenreRerankError, PluginError
from genre_rerank.model import archive
from genre_rerank.model.calibration import Calibration
from genre_rerank.model.classes import Classes
from genre_rerank.model.corrections import Corrections
from genre_rerank.model.encoder import Encoder
from genre_rerank.model.extension import Extension
from genre_rerank.model.features import FeatureBlock, FeatureTable
from genre_rerank.model.head import Head
from genre_rerank.model.vectorizer import Medium, Vectorizer
from genre_rerank.pages.specimen import specimen
from genre_rerank.plugin_api.calls import blaming, create, row_of
from genre_rerank.plugin_api.component import Component
from genre_rerank.plugin_api.featurizer import Featurizer
from genre_rerank.plugin_api.learner import Learner
from genre_rerank.plugin_api.registry import Registry
from genre_rerank.plugin_api.rows import SparseRow, SparseRows

C = TypeVar("C", bound=Component)
Scorer: TypeAlias = tuple[Vectorizer, Learner]  # what heads may share, and is then stored once


def dump_heads(heads: dict[Medium, Head]) -> dict[str, Any]:
    scorers = list(dict.fromkeys((head.vectorizer, head.learner) for head in heads.values()))
    return {
        "scorers": [_dump_scorer(*scorer) for scorer in scorers],
        "heads": {
            medium: {
                "scorer": scorers.index((head.vectorizer, head.learner)),
                "calibration": asdict(head.calibration),
                "least_evidence": head.least_evidence,
                "background": head.background,
                "extensions": [asdict(extension) for extension in head.extensions],
                "corrections": asdict(head.corrections),
                "reads_markdown": head.reads_markdown,
            }
            for medium, head in heads.items()
        },
    }


def load_heads(saved: dict[str, Any], classes: Classes, registry: Registry) -> dict[Medium, Head]:
    scorers = [_load_scorer(scorer, registry) for scorer in saved["scorers"]]
    heads = {}
    for medium, head in saved["heads"].items():
        vectorizer, learner = scorers[head["scorer"]]
        heads[medium] = Head(
            medium,
            vectorizer,
            learner,
            Calibration(**head["calibration"]),
            head["least_evidence"],
            head["background"],
            [Extension(**extension) for extension in head["extensions"]],
            Corrections(**head["corrections"]),
            head["reads_markdown"],
        )
        _require_fit(heads[medium], classes)
    return heads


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
    component = create(kind, saved["settings"])
    component.state = saved["state"]
    return component


def _dump_scorer(vectorizer: Vectorizer, learner: Learner) -> dict[str, Any]:
    blocks = [
        {
            "featurizer": dump_component(featurizer),
            "fingerprint": _fingerprint(featurizer),
            "encoder": asdict(encoder),
        }
        for featurizer, encoder in zip(vectorizer.featurizers, vectorizer.encoders, strict=True)
    ]
    text_only = sorted(vectorizer.text_only)
    return {"blocks": blocks, "text_only": text_only, "learner": dump_component(learner)}


def _load_scorer(saved: dict[str, Any], registry: Registry) -> Scorer:
    featurizers = [_load_featurizer(block, registry) for block in saved["blocks"]]
    encoders = [Encoder(**block["encoder"]) for block in saved["blocks"]]
    learner = load_component(registry.learner(saved["learner"]["name"]), saved["learner"])
    return Vectorizer(featurizers, encoders, saved["text_only"]), learner


def _require_fit(head: Head, classes: Classes) -> None:
    """Score each block's last column now, so that arrays that do not fit fail the file itself."""
    vectorizer, blocks = head.vectorizer, {}
    for name, encoder in zip(vectorizer.blocks, vectorizer.encoders, strict=True):
        last = SparseRow.count(encoder.keys[-1:])
        blocks[name] = FeatureBlock(SparseRows.of([last]), np.ones(1, bool), "auto")
    try:
        table = FeatureTable(np.ones(1, int), np.zeros((1, 3)), blocks)
        classes.results(head.probabilities(table, classes))
    except PluginError as error:
        raise ValueError(f"its arrays do not fit together: {error}") from error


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
        row = row_of(featurizer, page)
    except GenreRerankError:
        return 0.0
    return float(np.sum(np.sin(row.keys + 1.0) * np.arcsinh(row.values.astype(float) + 0.5)))
