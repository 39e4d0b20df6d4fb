"""The options of a run."""

from dataclasses import dataclass

from genre_rerank_tools.errors import EngineError
from genre_rerank_tools.workers.pool import TIME_LIMIT


@dataclass(frozen=True, kw_only=True)
class Settings:
    rate: float | None = None
    """The most updates a second."""
    slice: tuple[int, int] = (1, 1)
    """Do part I of N. Parts may be counted from 0 or from 1: part 0 is part N."""
    force: bool = False
    replace_palette: bool = False
    external_versions: bool = False
    dry_run: bool = False
    workers: int | None = None
    time_limit: float = TIME_LIMIT

    def __post_init__(self) -> None:
        part, parts = self.slice
        if not (0 <= part <= parts and parts >= 1):
            raise EngineError(f"a slice is part I of N, such as 2/4; not {part}/{parts}")
        if self.rate is not None and not self.rate > 0:
            raise EngineError(f"a rate must be above 0, not {self.rate}")
