"""Components for LangChain, LlamaIndex and Haystack. Each module needs its framework's extra."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """Around a framework's imports, so that their failure says what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        error.add_note(f"This needs an extra; in the checkout run: pip install '.[{extra}]'")
        raise
