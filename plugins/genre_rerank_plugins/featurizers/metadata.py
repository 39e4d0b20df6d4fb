"""What a page declares itself to be, for search engines and social networks."""

import re

from genre_rerank import Featurizer, Page, featurizer, hookimpl

# A search, not a parse: much of the web's JSON-LD is not valid JSON.
_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"(\w+)')


@featurizer("metadata", needs_html=True)
def metadata(page: Page) -> list[str]:
    """Open Graph, JSON-LD and microdata types, the generator, and which meta tags are present."""
    meta, items = page.meta, page.tree.css("[itemtype]")
    types = [name for script in page.json_ld for name in _TYPE.findall(script)]
    types += [item.attrs.sget("itemtype").rpartition("/")[2] for item in items]
    return [
        *(f"schema {name}" for name in types),
        *(f"meta {name}" for name in meta),
        *(f"generator {word}" for word in meta.get("generator", "").lower().split()[:1]),
        *3 * [f"og:type {meta.get('og:type', 'none').lower()}"],
    ]


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [metadata]
