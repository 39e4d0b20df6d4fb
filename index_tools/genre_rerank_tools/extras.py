"""Optional dependencies."""

from importlib.util import find_spec

from genre_rerank import GenreRerankError


def missing_extra(extra: str, *modules: str) -> str | None:
    """What to tell the user, if any of the extra's modules is not installed."""
    if all(map(find_spec, modules)):
        return None
    return f"needs an extra; in the checkout run: pip install '.[{extra}]'"


def require_extra(extra: str, *modules: str) -> None:
    if advice := missing_extra(extra, *modules):
        raise GenreRerankError(f"this {advice}")
