"""What `train`, `extend` and `evaluate` share: labelled pages, and the method to learn them by."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from genre_rerank import GenreModel, Method, PluginError, Registry, Result
from genre_rerank_tools import SourceError
from genre_rerank_tools.cli.options import Work, entries_of, many
from genre_rerank_tools.cli.tally import Tally
from genre_rerank_tools.cli.terminal import say
from genre_rerank_tools.sources.reading import count_entries
from genre_rerank_tools.sources.url_patterns import UrlPatterns
from genre_rerank_tools.workers.pool import Pool
from genre_rerank_tools.workers.tasks import screen

if TYPE_CHECKING:
    from genre_rerank.learning import Example

PatternFile = Annotated[
    Path | None, Option("--patterns", help="Label by URL, with lines like: */recipes/* recipe")
]


@dataclass
class Recipe:
    method: Annotated[str, Option(help="One that `plugins` lists.")] = "default"
    featurizer: Annotated[list[str] | None, many("NAME", "Add this featurizer.")] = None
    drop: Annotated[list[str] | None, many("NAME", "Leave this featurizer out.")] = None
    settings: Annotated[
        list[str] | None, many("PLUGIN.SETTING=VALUE", "Change a setting.", "--set")
    ] = None
    vocabulary: Annotated[
        Path | None, Option(help="Reuse what this model's featurizers learnt.")
    ] = None
    seed: Annotated[int, Option(min=0, max=2**32 - 1, help="For folds and learners.")] = 0

    def resolve(self, registry: Registry, labels_from_urls: bool) -> Method:
        method = registry.method(self.method).adding(*self.featurizer or [])
        dropped = [registry.featurizer(name).name for name in self.drop or []]
        by_url = [
            b.featurizer for b in method.blocks if registry.featurizer(b.featurizer).needs_url
        ]
        if labels_from_urls and by_url:
            say(f"note: the labels come from URLs, so these are left out: {', '.join(by_url)}")
            dropped += by_url
        for setting in self.settings or []:
            name, equals, value = setting.partition("=")
            if not (equals and "." in name):
                raise PluginError(f"--set takes PLUGIN.SETTING=VALUE, not {setting!r}")
            with suppress(ValueError):
                value = json.loads(value)
            component, _, key = name.rpartition(".")
            method = method.setting(component, **{key: value})
        return method.dropping(*dropped)

    def vocabulary_model(self) -> GenreModel | None:
        return GenreModel.load(self.vocabulary) if self.vocabulary else None


def read_examples(
    sources: list[str], patterns: Path | None, work: Work
) -> tuple[list["Example"], Tally]:
    """The pages that have a label and can be read. The tally holds the rest."""
    from genre_rerank.learning import Example

    entries, examples = entries_of(sources), []
    entries = UrlPatterns(patterns).label(entries) if patterns else entries
    unlabelled = "no pattern matches its URL" if patterns else "no genre is given"
    entries = (
        e if e.genres or e.failed else replace(e, skipped=e.skipped or unlabelled) for e in entries
    )
    pool = Pool(type(None), work.workers, work.time_limit)
    with pool, Tally(lambda: count_entries(sources)) as tally:
        for entry, _ in tally.without_failures(pool.map(screen, tally.without_skips(entries))):
            examples.append(Example(entry.load(), entry.genres, entry.site))
            tally.count(entry.page.id, Result())
    if not examples:
        raise SourceError(
            "no page has a label: give a CSV with a `genre` column, a folder with a subfolder "
            "for each genre, or --patterns that match the pages' URLs"
        )
    return examples, tally
