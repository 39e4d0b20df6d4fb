"""The method of the bundled model."""

from genre_rerank import Block, Method, hookimpl

DEFAULT = Method(
    name="default",
    description="Text, title, URL, markup, metadata and layout, with a linear SVM.",
    blocks=[
        Block("walls"),
        Block("char-ngrams", 0.5),
        Block("words", 0.7),
        Block("shapes", 0.3),
        Block("title", 0.5),
        Block("url", 0.4),
        Block("url-ngrams", 0.45),
        Block("class-names", 0.5),
        Block("links", 0.35),
        Block("metadata", 0.3),
        Block("tags", 0.15),
        Block("layout", 0.28),
    ],
    calibration="stacked",
)


@hookimpl
def register_methods() -> list[Method]:
    return [DEFAULT]
