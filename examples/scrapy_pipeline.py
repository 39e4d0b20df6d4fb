"""A Scrapy item pipeline that adds genres, and a spider to show it.

scrapy runspider examples/scrapy_pipeline.py -a url=https://example.org/ -O pages.jsonl
"""

from collections.abc import Iterator
from typing import Any

import scrapy

from genre_rerank import Enricher


class GenrePipeline:
    def __init__(self) -> None:
        self.enricher = Enricher()

    def process_item(self, item: dict[str, Any]) -> dict[str, Any]:
        [enriched] = self.enricher([item])
        del enriched["html"]  # the model is more accurate with it, but the index need not keep it
        return enriched


class PageSpider(scrapy.Spider):
    name = "pages"
    custom_settings = {"ITEM_PIPELINES": {GenrePipeline: 300}, "TELNETCONSOLE_ENABLED": False}

    def __init__(self, url: str) -> None:
        super().__init__(start_urls=[url])

    def parse(self, response: Any) -> Iterator[dict[str, Any]]:
        yield {
            "url": response.url,
            "title": response.css("title::text").get(),
            "html": response.text,
        }
