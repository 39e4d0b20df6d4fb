"""Optional dependencies."""

from importlib.util import find_spec

from genre_rerank import GenreRerankError


def require_extra(extra: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise GenreRerankError(
            f"this needs an extra; in the checkout run: pip install '.[{extra}]'"
        )
