"""Brings the content of an older model file to today's format. Its scores stay as they were."""

from dataclasses import asdict
from typing import Any

from genre_rerank.model.calibration import Calibration
from genre_rerank.model.corrections import Corrections


def migrated(saved: dict[str, Any]) -> dict[str, Any]:
    return _from_format_1(saved) if saved["format"] == 1 else saved


def _from_format_1(saved: dict[str, Any]) -> dict[str, Any]:
    """It had a flat palette, no rules or corrections, and a scorer for each head."""
    scorers, heads = [], {}
    for number, (medium, head) in enumerate(saved["heads"].items()):
        scorers.append({"blocks": head["blocks"], "text_only": [], "learner": head["learner"]})
        heads[medium] = head | {
            "scorer": number,
            "calibration": asdict(Calibration.affine(**head["calibration"])),
            "corrections": asdict(Corrections.empty()),
            "reads_markdown": False,
        }
    return saved | {"classes": saved["genres"], "rules": [], "scorers": scorers, "heads": heads}
