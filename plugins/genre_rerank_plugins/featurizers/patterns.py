"""The nine features of Domínguez García and others. A pattern is an element like a sibling."""

from dataclasses import dataclass, field
from statistics import mean, median

from selectolax.lexbor import LexborNode

from genre_rerank import Featurizer, Page, featurizer, hookimpl
from genre_rerank_plugins.algorithms.path_sets import Paths, repeated

INLINE = (
    "a abbr acronym b bdo big cite code dfn em font i kbd label q s samp small span strike strong "
    "sub sup tt u var"
).split()
PSEUDO_BLOCK = "dd dt frameset li tbody td tfoot th thead tr".split()
NEVER_CANDIDATES = {*INLINE, *PSEUDO_BLOCK, "p"}


@dataclass
class Element:
    tag: str
    depth: int
    offset: int
    """Characters of HTML before it."""
    length: int
    text: int = 0
    children: list["Element"] = field(default_factory=list)
    is_pattern: bool = False
    inner_patterns: int = 0


@featurizer("patterns", needs_html=True)
def patterns(page: Page) -> dict[str, float]:
    """The number, size, place and depth of a page's repeated subtrees."""
    elements = _elements(page.tree.css("html")[0])
    _mark_patterns(elements)
    root, found = elements[0], [element for element in elements if element.is_pattern]
    outermost, end = [], 0
    for pattern in found:
        if pattern.offset >= end:
            outermost.append(pattern)
            end = pattern.offset + pattern.length
    lengths, depths = [p.length for p in found] or [0], [p.depth for p in found] or [0]
    return {
        "patterns": len(found),
        "outer patterns": sum(pattern.inner_patterns >= 2 for pattern in outermost),
        "share of HTML": sum(pattern.length for pattern in outermost) / root.length,
        "share of text": sum(pattern.text for pattern in outermost) / max(root.text, 1),
        "mean length": mean(lengths),
        "median length": median(lengths),
        "offset of the first": found[0].offset if found else 0,
        "mean depth": mean(depths),
        "median depth": median(depths),
    }


def _elements(root: LexborNode) -> list[Element]:
    """In document order, each with the length of its own tags and text alone."""
    elements: dict[int, Element] = {}
    offset = 0
    for node in root.traverse(include_text=True):
        parent = elements.get(node.parent.mem_id) if node.parent else None
        if node.is_text_node and parent:
            text = node.text_content or ""
            parent.length, offset = parent.length + len(text), offset + len(text)
            parent.text += 0 if parent.tag in ("script", "style") else len(text.strip())
        elif node.is_element_node and (tag := node.tag):
            attributes = sum(
                len(f' {name}="{value or ""}"') for name, value in node.attributes.items()
            )
            length = len(f"<{tag}></{tag}>") + attributes
            element = Element(tag, parent.depth + 1 if parent else 0, offset, length)
            elements[node.mem_id], offset = element, offset + length
            if parent:
                parent.children.append(element)
    return list(elements.values())


def _mark_patterns(elements: list[Element]) -> None:
    """From the leaves up, summing lengths on the way."""
    paths: dict[int, Paths] = {}
    shapes: dict[tuple[str, frozenset[Paths]], Paths] = {}  # like subtrees share one path set
    for element in reversed(elements):
        below = [(child, paths.pop(id(child))) for child in element.children]
        candidates = [(c, p.all) for c, p in below if c.children and c.tag not in NEVER_CANDIDATES]
        alike = repeated(each for _, each in candidates) if len(candidates) > 1 else set()
        for child, path_set in candidates:
            child.is_pattern = path_set in alike
        for child in element.children:
            element.length += child.length
            element.text += child.text
            element.inner_patterns += child.inner_patterns + child.is_pattern
        shape = element.tag, frozenset(each for _, each in below)
        if shape not in shapes:
            shapes[shape] = Paths.of(*shape)
        paths[id(element)] = shapes[shape]


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [patterns]
