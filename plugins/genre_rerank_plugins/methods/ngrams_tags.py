"""Kanaris and Stamatatos, "Learning to Recognize Webpage Genres"."""

from genre_rerank import Block, Method, hookimpl

NGRAMS = Block("dominant-ngrams", scaling="unit")
WORDS = Block("frequent-words", scaling="unit")
TAGS = Block("tag-frequencies", 0.5, "standard")


@hookimpl
def register_methods() -> list[Method]:
    svm = {"cost": 3.0}
    return [
        Method("ngrams-tags", [NGRAMS, TAGS], "linear", svm, description="N-grams and tags; SVM."),
        Method("ngrams", [NGRAMS], "linear", svm, description="`ngrams-tags` without the tags."),
        Method("words", [WORDS], "linear", svm, description="The baseline of `ngrams`."),
    ]
