"""What a preference gains on judged queries, beside the other ways to ask for a genre."""

import random
import tempfile
from dataclasses import replace

import common
import judged
import numpy as np
from judged import JudgedSet

from genre_rerank import Floats, Preference
from genre_rerank_tools import Index, open_index
from genre_rerank_tools.comparing.comparison import STRENGTHS, Comparison, Plan
from genre_rerank_tools.comparing.judged import JudgedQuery
from genre_rerank_tools.comparing.measures import estimate
from genre_rerank_tools.comparing.searchers import own_searcher


def plain(query: JudgedQuery) -> tuple[str, Preference]:
    return query.text, Preference()


def preferring(strength: float = Preference().strength) -> Plan:
    return lambda query: (query.text, Preference(query.genres, strength=strength))


def filtering(query: JudgedQuery) -> tuple[str, Preference]:
    return query.text, Preference(only=query.genres)


class Benchmark:
    def __init__(self, judged_set: JudgedSet, index: Index) -> None:
        self._set, self._searcher = judged_set, own_searcher(index)

    def topic_alone(self) -> None:
        self._table("Topic alone", self._set.topics, {"No preference": plain}, "No preference")

    def topic_and_genre(self) -> None:
        plans: dict[str, Plan] = {
            "No preference": plain,
            "The genre's word in the query": lambda q: (f"{q.text} {q.genres[0]}", Preference()),
            "`--only`, the hard filter": filtering,
            "`--prefer`": preferring(),
            "A filter on the true label": lambda q: (
                q.text,
                Preference(only=map(judged.true, q.genres)),
            ),
        }
        self._table("Topic and genre", self._set.queries, plans, "`--only`, the hard filter")

    def strengths(self) -> None:
        plans = {f"{strength:g}": preferring(strength) for strength in STRENGTHS}
        self._table("Strength", self._set.queries, plans, f"{Preference().strength:g}")

    def wrong_preference(self) -> None:
        """Any genre would have done for the searcher, but one was asked for at random."""
        chance = random.Random(0)
        queries = [
            replace(topic, genres=(genre,))
            for topic in self._set.topics
            for genre in chance.sample(self._set.genres, 3)
        ]
        plans = {f"`--prefer` at {each:g}": preferring(each) for each in (0.2, 0.4, 0.8)}
        plans = {"No preference": plain, **plans, "`--only`": filtering}
        self._table("A wrong preference", queries, plans, "No preference")

    def _table(
        self, title: str, queries: list[JudgedQuery], plans: dict[str, Plan], baseline: str
    ) -> None:
        comparison, reported = Comparison(queries, self._searcher), self._set.held_back(queries)
        runs = {name: comparison.run(plan) for name, plan in plans.items()}
        held_back = np.isin([query.text for query in queries], [query.text for query in reported])

        def with_interval(values: Floats, form: str) -> str:
            return format(estimate(reported, values[held_back]), form)

        header = [title, f"nDCG@10, {len(reported)} held-back queries", "MRR@10"]
        header += [f"nDCG@10 against {baseline}", f"nDCG@10, all {len(queries)}"]
        rows = (
            [
                name,
                with_interval(run.ndcg, ".3f"),
                float(run.reciprocal_rank[held_back].mean()),
                with_interval(run.ndcg - runs[baseline].ndcg, "+.3f") if name != baseline else "",
                float(run.ndcg.mean()),
            ]
            for name, run in runs.items()
        )
        common.table(header, rows)


def main() -> None:
    parser = judged.parser(__doc__)
    parser.add_argument("--index", help="a new index's URL, for a server; by default a folder")
    arguments = parser.parse_args()
    judged_set = JudgedSet(arguments.data, arguments.cache)
    with tempfile.TemporaryDirectory() as folder:
        index = open_index(arguments.index or folder)
        judged_set.fill(index, judged_set.documents())
        benchmark = Benchmark(judged_set, index)
        benchmark.topic_alone()
        benchmark.topic_and_genre()
        benchmark.strengths()
        benchmark.wrong_preference()


if __name__ == "__main__":
    main()
