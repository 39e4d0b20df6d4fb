"""Every error that the product raises on purpose. Each message is one line that names the cause."""


class GenreRerankError(Exception):
    """The base of all the product's errors."""


class PageError(GenreRerankError):
    """One page cannot be read, or is past a limit."""


class NoGenre(GenreRerankError):
    """Raised by a featurizer to say that a page should get no genre, and why."""


class PluginError(GenreRerankError):
    """A plugin is missing, has changed, or has failed."""


class ModelError(GenreRerankError):
    """A model cannot be opened, saved or trained."""


class PreferenceError(GenreRerankError, ValueError):
    """A preference names an unknown genre, contradicts itself, or cannot be applied to a query."""


def describe(error: BaseException) -> str:
    """One line for any error. A foreign one keeps its type's name, which is often all it says."""
    message = " ".join(str(error).split())
    if isinstance(error, GenreRerankError):
        return message
    return f"{type(error).__name__}: {message}".removesuffix(": ")
