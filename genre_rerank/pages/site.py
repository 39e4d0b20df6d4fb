"""Which site a page belongs to."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tldextract import TLDExtract


def site_of(url: str) -> str:
    """The registered domain, or the whole host if it has no public suffix. Empty with no URL."""
    host = _host_splitter()(url.lower())
    return host.top_domain_under_public_suffix or f"{host.subdomain}.{host.domain}".strip(".")


@cache
def _host_splitter() -> "TLDExtract":
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None)  # the bundled list; no fetch
