"""Which model an index is scored by: its owner's until told otherwise, or else the bundled one."""

import os
from collections import Counter
from pathlib import Path
from typing import NamedTuple, TypeAlias

from genre_rerank import GenreModel, ModelError, Palette
from genre_rerank_tools.engines.server.connection import Json
from genre_rerank_tools.errors import EngineError

BUNDLED = "bundled"
"""Given in place of a file, it moves an index to the bundled model."""
EARLIER_BUNDLED_IDS = {"608f68ff7ea43dba"}  # 0.1.0's. A release that retrains adds the last one's.
ModelName: TypeAlias = str | os.PathLike[str]


class ChosenModel(NamedTuple):
    file: Path | None
    id: str
    palette: Palette

    @classmethod
    def named(cls, name: ModelName) -> "ChosenModel":
        file = None if os.fspath(name) == BUNDLED else Path(name).absolute()
        model = GenreModel.load(file)
        return cls(file, model.id, model.palette)

    @classmethod
    def noted(cls, note: Json, index_name: str) -> "ChosenModel":
        """The model of an earlier run, if its file is still the same."""
        try:
            model = cls.named(note["file"])
        except ModelError as error:
            raise not_at_hand(index_name, note["id"], str(error)) from error
        if model.id != note["id"]:
            raise not_at_hand(index_name, note["id"], f"{model.file} is now another")
        return model

    @property
    def note(self) -> Json | None:
        """What an index's mapping records of it. One with no note follows the bundled model."""
        return {"id": self.id, "file": str(self.file)} if self.file else None


def owners_model(models: Counter[str], bundled_id: str) -> str | None:
    """The commonest of the ids in an index's documents that no bundled model ever had."""
    bundled = EARLIER_BUNDLED_IDS | {bundled_id}
    return next((model for model, _ in models.most_common() if model not in bundled), None)


def not_at_hand(index_name: str, model_id: str, why: str) -> EngineError:
    return EngineError(
        f"{index_name} is scored by its owner's model {model_id} ({why}); name a file with "
        f"--model, or move to the bundled model with `--model {BUNDLED}`"
    )
