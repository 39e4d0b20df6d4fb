"""What worker processes do with the entries to be indexed."""

from genre_rerank import GenreModel
from genre_rerank_tools.engines.documents import Document
from genre_rerank_tools.sources.entry import Entry


def prepare(model: GenreModel, entries: list[Entry], *, main_text: bool) -> list[Document]:
    pages = [entry.load() for entry in entries]
    documents = []
    for entry, page, result in zip(entries, pages, model.classify(pages), strict=True):
        text = page.extracted_text if main_text else page.searchable_text
        documents.append(Document(page.id, page.url, page.title, text, result, entry.source_file))
    return documents
