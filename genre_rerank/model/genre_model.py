"""The model: pages in, genre scores out."""

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from genre_rerank.errors import GenreRerankError, ModelError, NoGenre, PluginError, describe
from genre_rerank.model import archive
from genre_rerank.model.explaining import Explanation, explain
from genre_rerank.model.head import Head, evidence_in
from genre_rerank.model.result import Result
from genre_rerank.model.saving import dump_head, load_head
from genre_rerank.pages.page import Page
from genre_rerank.palette import Palette
from genre_rerank.plugin_api.registry import Registry

BUNDLED = Path(__file__).with_name("bundled.model")


class GenreModel:
    """A palette, and a head for HTML pages, for text pages, or one for each."""

    def __init__(self, palette: Palette, heads: dict[str, Head], about: dict[str, Any]) -> None:
        self.palette, self.heads = palette, heads
        self.about = about
        """How it was trained: the method's name and the number of pages of each genre."""

    @classmethod
    def load(
        cls, path: str | os.PathLike[str] | None = None, registry: Registry | None = None
    ) -> "GenreModel":
        """Open a model file, or the bundled model. Nothing in the file is ever run."""
        path, registry = Path(BUNDLED if path is None else path), registry or Registry()
        try:
            members = archive.read(path)
            saved = archive.unpack(members)
            genres, heads = tuple(saved["genres"]), saved["heads"].items()
            loaded = {form: load_head(head, len(genres), registry) for form, head in heads}
            model = cls(Palette.from_json(saved), loaded, saved["about"])
        except (ModelError, PluginError) as error:
            raise type(error)(f"cannot use the model {path}: {error}") from error
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
            raise ModelError(f"the model {path} is damaged ({describe(error)})") from error
        model.id = archive.digest(members)
        return model

    def save(self, path: str | os.PathLike[str]) -> None:
        archive.write(Path(path), self._members())

    @cached_property
    def id(self) -> str:
        """A hash of the model's content."""
        return archive.digest(self._members())

    def classify(self, pages: Iterable[Page]) -> list[Result]:
        """A result for each page, in order. A bad page gets one too, with its `error`."""
        return [self._classify(page) for page in pages]

    def explain(self, page: Page) -> Explanation:
        """Which featurizers and features drove a page's genre. Raises if the page has none."""
        return explain(*self._head_for(page))

    def _classify(self, page: Page) -> Result:
        if not page.is_parsed:
            page = page.replace()  # or a caller's list of 5,000 pages would keep 5,000 trees alive
        try:
            head, page = self._head_for(page)
            return Result.of(head.probabilities(head.vectorizer(page)), self.palette)
        except (GenreRerankError, MemoryError) as error:
            return Result.of_error(error)

    def _head_for(self, page: Page) -> tuple[Head, Page]:
        """The head that scores a page, and the page as that head reads it."""
        if page.has_html and "html" in self.heads:
            head = self.heads["html"]
        elif "text" in self.heads:
            head, page = self.heads["text"], page.without_html()
        else:
            raise NoGenre("the model needs HTML, and the page has none")
        head.require(evidence_in(page))
        return head, page

    def _members(self) -> dict[str, bytes]:
        heads = {form: dump_head(head) for form, head in self.heads.items()}
        return archive.pack({**self.palette.to_json(), "about": self.about, "heads": heads})
