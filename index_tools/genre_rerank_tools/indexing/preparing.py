"""What worker processes do with the entries to be indexed."""

from genre_rerank import GenreModel
from genre_rerank_tools.engines.documents import Document
from genre_rerank_tools.sources.entry import Entry


def prepare(model: GenreModel, entries: list[Entry], *, main_text: bool) -> list[Document]:
    pages = [entry.load() for entry in entries]
    # The text comes first: the model reuses a page's tree, but keeps none that it has made.
    texts = [page.extracted_text if main_text else page.searchable_text for page in pages]
    return [
        Document(page.id, page.url, page.title, text, result, entry.source_file)
        for entry, page, text, result in zip(
            entries, pages, texts, model.classify(pages), strict=True
        )
    ]
