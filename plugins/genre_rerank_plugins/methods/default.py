"""The method of the bundled model."""

from genre_rerank import Block, Method, hookimpl

ADDRESS_AND_HEADLINE = [
    Block("url", 0.5),
    Block("url-ngrams", 0.5, columns=45_000),
    Block("headline", 0.45, columns=30_000),
    Block("headline-ngrams", 0.4, columns=40_000),
    Block("opening", 0.4, columns=30_000),
]
WORDING = [
    Block("words", 0.9, columns=90_000),
    Block(
        "char-ngrams", 0.45, settings={"shortest": 4, "longest": 4}, text_only=True, columns=30_000
    ),
]
STRUCTURE = [
    Block("class-names", 0.62, columns=20_000),
    Block("metadata", 0.35),
    Block("tags", 0.22, "tfidf"),
    Block("layout", 0.45, "standard"),
    Block("rhythm", 0.45),
    Block("short-lines", 0.5, text_only=True, columns=20_000),
    Block("shapes", 0.6, settings={"characters": 2000}, text_only=True, columns=10_000),
]
EXPERTS = [ADDRESS_AND_HEADLINE, WORDING, STRUCTURE]
DEFAULT = Method(
    name="default",
    description="Three linear experts: on the URL and headline, the wording, and the structure.",
    blocks=[block for expert in EXPERTS for block in expert],
    learner="experts",
    learner_settings={"groups": [[block.featurizer for block in expert] for expert in EXPERTS]},
    calibration="stacked",
    all_forms=True,
    wall_filter=Block("walls", settings={"most_under_a_heading": 330}),
)


@hookimpl
def register_methods() -> list[Method]:
    return [DEFAULT]
