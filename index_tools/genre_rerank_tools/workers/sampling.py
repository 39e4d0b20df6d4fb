"""Reads a corpus's features in worker processes, for training."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from genre_rerank import Featurizer, GenreRerankError, Registry, create
from genre_rerank.learning import Batch, Sampler, Samples
from genre_rerank_tools.workers.pool import TIME_LIMIT, Pool


def in_workers(
    sampler: Sampler,
    featurizers: Sequence[Featurizer],
    batches: list[Batch],
    workers: int | None = None,
    time_limit: float = TIME_LIMIT,
) -> Iterator[Samples | GenreRerankError]:
    """A `spread` for a `Corpus`: all cores, and a page that hangs or crashes costs itself alone."""
    settings = {featurizer.name: featurizer.settings for featurizer in featurizers}
    with Pool(partial(_featurizers, settings), workers, time_limit) as pool:
        for _, samples in pool.map(sampler, batches, batch=1):
            yield samples


def _featurizers(settings: dict[str, dict[str, Any]]) -> Sequence[Featurizer]:
    """By name, since a plugin's class may not be importable until the registry has loaded it."""
    registry = Registry()
    return [create(registry.featurizer(name), own) for name, own in settings.items()]
