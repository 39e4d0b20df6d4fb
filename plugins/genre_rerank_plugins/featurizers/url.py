"""What an address gives away: `/t/kettles/1042` is a thread and `/2024/05/kettles` an article."""

import re

from genre_rerank import Featurizer, Ints, Page, featurizer, hookimpl
from genre_rerank_plugins.hashing import NgramFeaturizer, code_points

MAX_LENGTH = 300
_PARTS = re.compile(r"(?:\w+://)?(?:[^/?#]*@)?(?:www\.)?([^/?#:]*)(?::\d*)?([^?#]*)(\?[^#]*)?")
_WORD = re.compile(r"[^\W\d_]+|0+")
_FRONT_PAGE = re.compile(r"(?:/|/(?:index|home|default)\.\w+|/~?([^/]+)/\1\.\w+)$")
_ZEROS = str.maketrans("123456789", "000000000")


def _parts(address: str) -> tuple[str, ...]:
    """Host, path and query, in lower case and with every digit a 0."""
    match = _PARTS.match(address[:MAX_LENGTH].lower().translate(_ZEROS))
    return match.groups("") if match else ()


@featurizer("url", needs_url=True)
def url(page: Page) -> list[str]:
    """The words of the URL, and the shape of its path."""
    if not page.url:
        return []
    host, path, query = _parts(page.url)
    segments = [segment for segment in path.split("/") if segment]
    last = _WORD.findall(segments[-1]) if segments else []
    return [
        *(f"{label}." for label in host.split(".")[:-2]),
        *(f"{word}/" for word in _WORD.findall("/".join(segments[:-1]))),
        *(f"?{word}" for word in re.findall(r"[?&]([^=&]+)", query)),
        *_WORD.findall(path),
        *(f"^/{segment}" for segment in segments[:1]),
        *(f"{word}$" for word in last[-1:]),
        *["a folder's own page"] * bool(_FRONT_PAGE.search(path)),
        f"depth {min(len(segments), 5)}",
        f"{min(len(last), 8)} words at the end",
        f"shape /{'/'.join(map(_shape, segments[-4:]))}",
        *(f"ends in {_shape(segment)}{'/' * path.endswith('/')}" for segment in segments[-1:]),
    ]


def _shape(segment: str) -> str:
    name = "0" if "000" in segment else "a-a" if segment.count("-") > 1 else "a"
    return f"{segment[0] * (segment[0] in '~@')}{name}{'.a' * ('.' in segment)}"


class UrlNgrams(NgramFeaturizer):
    """Character n-grams of the URL, which find `forum` in `kettleforums.net`."""

    name = "url-ngrams"
    needs_url = True

    def prepare(self, page: Page) -> Ints:
        return code_points(f"{''.join(_parts(page.url))}$")


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [url, UrlNgrams]
