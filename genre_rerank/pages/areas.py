"""Which elements are menus, which are the frame round the content, and which are the main area."""

from functools import cached_property

import numpy as np

from genre_rerank.arrays import Ints, Mask
from genre_rerank.pages.elements import Elements

_MENU_NAMES = ("menu", "nav")
_FRAME_NAMES = ("footer", "sidebar", "cookie", "consent", "modal", "popup", "drawer")
_MENU_ROLES = ("navigation", "menu")
_FRAME_ROLES = ("banner", "contentinfo", "complementary", "dialog")


class Areas:
    """Masks over a page's elements. Tags and roles decide first, then class names and ids."""

    def __init__(self, elements: Elements) -> None:
        self._elements = elements

    @cached_property
    def link_text_size(self) -> Ints:
        """How much of each element's text is in links."""
        elements = self._elements
        return elements.total(elements.own_text_size * elements.within(elements.named("a")))

    @cached_property
    def menus(self) -> Mask:
        """Navigation: marked as such, and mostly links. A restaurant's menu is not."""
        elements = self._elements
        marked = elements.named("nav") | self._with_role(_MENU_ROLES)
        linked = self.link_text_size / np.maximum(elements.text_size, 1)
        named = self._called(_MENU_NAMES) & (linked > 0.8) & self._minor
        return elements.within((marked & (linked > 0.5)) | named)

    @cached_property
    def root(self) -> int:
        """The element that holds the main area: `<main>` if it has content, else the root."""
        elements = self._elements
        sizes = elements.text_size * (elements.named("main") | self._with_role(("main",)))
        return int(sizes.argmax()) if sizes.max() >= 200 else 0

    @cached_property
    def main(self) -> Mask:
        """The content: what lies under `root`, less menus, headers, footers, asides and dialogs."""
        elements = self._elements
        content = elements.within(elements.named("main", "article"))
        frame = (
            elements.named("nav", "aside", "dialog", "select")
            | (elements.named("header", "footer") & ~content)
            | self._with_role(_FRAME_ROLES)
            | self._called(_FRAME_NAMES)
        )
        outside = elements.within(frame & self._minor) | self.menus
        main = np.zeros(len(elements), bool)
        main[self.root : elements.end[self.root]] = True
        return main & ~outside

    @cached_property
    def _minor(self) -> Mask:
        """Elements that can be left out: a wrapper called `has-sidebar` holds the whole page."""
        elements = self._elements
        prose = elements.text_size - self.link_text_size
        holds_content = elements.total(elements.named("main", "h1")) > 0
        share = prose / max(prose[0], 1)
        minor: Mask = share < np.where(holds_content, 0.2, 0.6)
        minor[: self.root + 1] &= elements.end[: self.root + 1] <= self.root
        return minor & ~elements.named("body")

    def _called(self, words: tuple[str, ...]) -> Mask:
        attribute = self._elements.attribute
        return attribute("class").contains(*words) | attribute("id").contains(*words)

    def _with_role(self, roles: tuple[str, ...]) -> Mask:
        return self._elements.attribute("role").contains(*roles)
