"""Every call into a plugin goes through here: its output is checked and its failures name it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from genre_rerank.errors import GenreRerankError, PluginError, describe
from genre_rerank.pages.page import Page
from genre_rerank.plugin_api.component import Component
from genre_rerank.plugin_api.featurizer import Featurizer
from genre_rerank.plugin_api.rows import SparseRow


class Extracted(NamedTuple):
    row: SparseRow
    named_numbers: bool
    """False for tokens, and so for a `Counter` of them."""


@contextmanager
def blaming(component: Component) -> Iterator[None]:
    try:
        yield
    except (GenreRerankError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        raise PluginError(f"plugin {component.name!r} failed: {describe(error)}") from error


def extract(featurizer: Featurizer, page: Page) -> Extracted:
    with blaming(featurizer):
        features = featurizer(page)
        if isinstance(features, str):
            raise TypeError("it returned one string, not a list of tokens")
        if isinstance(features, SparseRow):
            row = _checked(features)
        elif isinstance(features, Mapping):
            row = _checked(SparseRow.of_numbers(features))
        else:
            row = SparseRow.of_tokens(features)
        return Extracted(row, isinstance(features, Mapping) and not isinstance(features, Counter))


def _checked(row: SparseRow) -> SparseRow:
    keys, values = np.asarray(row.keys, np.uint32), np.asarray(row.values, np.float32)
    if not np.isfinite(values).all():
        raise ValueError("it returned NaN or infinity")
    if keys.shape != values.shape or (keys[1:] <= keys[:-1]).any():
        raise ValueError("a SparseRow needs distinct keys in rising order, and a value for each")
    return SparseRow(keys, values)
