"""The method of the bundled model."""

from genre_rerank import Block, Method, hookimpl

# The squares of each expert's weights add up to about 1.
EXPERTS = [
    [
        Block("url", 0.7),
        Block("url-ngrams", 0.5, columns=40_000),
        Block("path-ngrams", 0.5, columns=30_000),
    ],
    [
        Block("headline", 0.62),
        Block("headline-ngrams", 0.55),
        Block("opening", 0.55, columns=40_000),
    ],
    [
        Block("words", 0.88, columns=100_000),
        Block("char-ngrams", 0.48, settings={"shortest": 4, "longest": 4}, columns=40_000),
    ],
    [
        Block("class-names", 0.62),
        Block("metadata", 0.35),
        Block("tags", 0.22),
        Block("layout", 0.45),
        Block("rhythm", 0.45),
        Block("shapes", 0.85, settings={"characters": 2500}, text_only=True, columns=20_000),
    ],
]
DEFAULT = Method(
    name="default",
    description="Four linear experts, on the URL, the headline, the wording and the structure.",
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
