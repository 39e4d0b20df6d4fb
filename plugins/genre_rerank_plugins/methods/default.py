"""The method of the bundled model."""

from genre_rerank import Block, Method, hookimpl

DEFAULT = Method(
    name="default",
    description="Text, title, URL, markup, metadata and layout, with a linear SVM.",
    blocks=[
        Block("char-ngrams"),
        Block("title", 0.4),
        Block("url", 0.6),
        Block("tags", 0.5),
        Block("class-names", 0.6),
        Block("metadata", 0.4),
    ],
    calibration="stacked",
)


@hookimpl
def register_methods() -> list[Method]:
    return [DEFAULT]
