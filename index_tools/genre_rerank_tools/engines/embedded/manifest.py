"""The file that marks a folder as an index, holds its palette, and says where its pages are."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from genre_rerank import Palette
from genre_rerank_tools.errors import EngineError

FORMAT = 2
PREFIX = "genre-rerank"
MANIFEST = f"{PREFIX}.json"
GENERATION_PREFIX = f"{PREFIX}-pages-"


@dataclass(frozen=True)
class Manifest:
    palette: Palette
    analyzer: str
    generation: int = 1
    """A tantivy index cannot gain columns, so a larger palette needs the next generation."""
    format: int = FORMAT

    @classmethod
    def read(cls, folder: Path) -> "Manifest | None":
        try:
            saved = json.loads((folder / MANIFEST).read_bytes())
            if saved["format"] > FORMAT:
                raise EngineError(
                    f"the index {folder} has format {saved['format']}, and this release reads "
                    f"{FORMAT}; upgrade genre-rerank"
                )
            generation = int(saved.get("generation", 0))
            return cls(Palette.from_json(saved), saved["analyzer"], generation, saved["format"])
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (ValueError, KeyError, TypeError) as error:
            raise EngineError(f"{folder / MANIFEST} is damaged") from error

    def write(self, folder: Path) -> None:
        """In one step: a reader finds this manifest or the last one, whenever the writer dies."""
        saved = {"format": self.format, "generation": self.generation, "analyzer": self.analyzer}
        partial = folder / f"{MANIFEST}.partial"
        with partial.open("w", encoding="utf-8") as file:
            json.dump(saved | self.palette.to_json(), file)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(folder / MANIFEST)

    def pages_in(self, folder: Path) -> Path:
        """Where the tantivy index is. Format 1 kept it beside the manifest."""
        return folder / f"{GENERATION_PREFIX}{self.generation}" if self.generation else folder
