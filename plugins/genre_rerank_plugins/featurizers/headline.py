"""What a page calls itself, and the words that follow: a byline, a price, the first post."""

from genre_rerank import Featurizer, Ints, Page, hookimpl
from genre_rerank_plugins.hashing import NgramFeaturizer, WordFeaturizer, code_points

MAX_HEADLINE = 150


class Headline(WordFeaturizer):
    """Words and pairs of the title, or else of the first line, with marks for where it ends."""

    name = "headline"

    def prepare(self, page: Page) -> str:
        return f"^ {page.title or _first_line(page)} $"


class HeadlineNgrams(NgramFeaturizer):
    """Character n-grams of the title and the main heading, which find words in any language."""

    name = "headline-ngrams"

    def prepare(self, page: Page) -> Ints:
        headline = f"{page.title} {_heading(page) or _first_line(page)}"
        return code_points(f" {headline[:MAX_HEADLINE].lower().strip()} ")


class Opening(WordFeaturizer):
    """Words and pairs from where the main text repeats the heading or the title."""

    name = "opening"
    defaults = {"characters": 300}

    def prepare(self, page: Page) -> str:
        text = page.main_text
        headlines = (each[:25] for each in (_heading(page), page.title) if len(each) > 5)
        places = (text.find(headline, 0, max(200, len(text) // 2)) for headline in headlines)
        start = next((place for place in places if place >= 0), 0)
        return text[start : start + self.settings["characters"]]


def _heading(page: Page) -> str:
    return page.main.heading if page.has_html else ""


def _first_line(page: Page) -> str:
    return page.main_text[:100].partition("\n")[0]


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [Headline, HeadlineNgrams, Opening]
