"""Hedayati's improved genetic algorithm, and the baselines of that paper."""

from genre_rerank import Block, Method, hookimpl


@hookimpl
def register_methods() -> list[Method]:
    stems, baseline = [Block("tagged-stems", scaling="none")], "A baseline of `genetic`."
    return [
        Method("genetic", stems, "genetic", description="Tagged stems; evolved term weights."),
        Method("genetic-basic", stems, "genetic", {"improved": False}, description=baseline),
        Method("naive-bayes", stems, "naive-bayes", description=baseline),
        Method("knn", stems, "knn", description=baseline),
    ]
