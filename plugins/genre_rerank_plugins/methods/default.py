"""The method of the bundled model."""

from genre_rerank import Block, Method, hookimpl

DEFAULT = Method(
    name="default",
    description="Text, title, URL, markup, metadata and layout, with a linear SVM.",
    blocks=[
        Block("walls"),
        Block("words", 0.9),
        Block("title", 0.55),
        Block("url", 0.4),
        Block("url-ngrams", 0.45),
        Block("class-names", 0.65),
        Block("links", 0.4),
        Block("metadata", 0.24),
        Block("tags", 0.15),
        Block("layout", 0.26),
        # Beside markup, these two cost time and gain nothing.
        Block("char-ngrams", 0.5, text_only=True),
        Block("shapes", 0.4, text_only=True),
    ],
    calibration="stacked",
)


@hookimpl
def register_methods() -> list[Method]:
    return [DEFAULT]
