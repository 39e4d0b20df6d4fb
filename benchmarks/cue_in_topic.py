"""Whether a query's cue should stay among the words searched for, on the judged topics."""

import random
import tempfile
from dataclasses import replace

import judged
from common import table

from genre_rerank import Palette, Preference, infer
from genre_rerank_tools import open_index
from genre_rerank_tools.comparing.comparison import Comparison, Plan
from genre_rerank_tools.comparing.judged import JudgedQuery
from genre_rerank_tools.comparing.searchers import own_searcher

# Ways to ask for a genre that say nothing else of the page.
WORDINGS = {
    "blog": ["{} blog"],
    "collection": ["{} for sale", "buy {}"],
    "discussion": ["{} forum", "{} reddit"],
    "faq": ["{} faq"],
    "guide": ["how to {}", "{} tutorial", "{} tips"],
    "home": ["{} homepage"],
    "job": ["{} jobs"],
    "listing": ["list of {}"],
    "manual": ["{} docs", "{} manual"],
    "media": ["{} video", "{} youtube"],
    "news": ["{} news"],
    "paper": ["{} research paper", "{} arxiv"],
    "profile": ["{} biography"],
    "question": ["{} stackoverflow"],
    "recipe": ["{} recipe"],
    "review": ["{} reviews"],
    "software": ["{} download", "{} github"],
    "wiki": ["{} wiki"],
}


def rightly_inferred(palette: Palette) -> dict[str, Plan]:
    def preference(query: JudgedQuery) -> Preference:
        return Preference.infer(query.text, palette)

    return {
        "No inference": lambda query: (query.text, Preference()),
        "The cue stays": lambda query: (query.text, preference(query)),
        "The cue is left out": lambda query: (infer(query.text, palette).topic, preference(query)),
    }


def wrongly_inferred(palette: Palette) -> dict[str, Plan]:
    """The topic's own last word is taken for a sure cue of some genre."""
    strength = Preference.infer("bread recipe", palette).strength

    def preference(query: JudgedQuery) -> Preference:
        return Preference(query.genres, strength=strength)

    return {
        "No inference": lambda query: (query.text, Preference()),
        "The cue stays": lambda query: (query.text, preference(query)),
        "The cue is left out": lambda query: (query.text.rsplit(" ", 1)[0], preference(query)),
    }


def main() -> None:
    arguments = judged.parser(__doc__).parse_args()
    judged_set = judged.JudgedSet(arguments.data, arguments.cache)
    asking = [
        replace(query, text=wording.format(query.text))
        for query in judged_set.held_back(judged_set.queries)
        for wording in WORDINGS.get(query.genres[0], [])
    ]
    chance = random.Random(0)
    mistaken = [
        replace(topic, genres=(genre,))
        for topic in judged_set.held_back(judged_set.topics)
        for genre in chance.sample(sorted(WORDINGS), 3)
    ]
    cases = {
        "A right inference": (asking, rightly_inferred(judged_set.palette)),
        "A wrong inference": (mistaken, wrongly_inferred(judged_set.palette)),
    }
    with tempfile.TemporaryDirectory() as folder:
        index = open_index(folder)
        judged_set.fill(index, judged_set.documents())
        for title, (queries, plans) in cases.items():
            comparison = Comparison(queries, own_searcher(index))
            rows = [(name, float(comparison.run(plan).ndcg.mean())) for name, plan in plans.items()]
            table([title, f"nDCG@10, {len(queries)} queries"], rows)


if __name__ == "__main__":
    main()
