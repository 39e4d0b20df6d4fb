"""The `compare` command."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from genre_rerank_tools.cli.options import AsJson, FieldNames, Infer, Target
from genre_rerank_tools.cli.terminal import print_json, print_table
from genre_rerank_tools.extras import require_extra
from genre_rerank_tools.interface.options import PreferenceOptions

if TYPE_CHECKING:
    from genre_rerank_tools.comparing.comparison import Change, Report


def compare(
    judgements: Annotated[Path, Argument(help="TREC judgements, or a CSV: query,id,grade.")],
    options: PreferenceOptions,
    target: Target,
    names: FieldNames,
    queries: Annotated[
        Path | None, Option(help="TREC topics, or a table of each query's id, words and genre.")
    ] = None,
    infer: Infer = False,
    template: Annotated[
        Path | None, Option(help="Your own request body, with {{query}} where the words go.")
    ] = None,
    depth: Annotated[int, Option(min=1, max=1000, help="How many hits count.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Measure what preferences gain on your own judged queries."""
    require_extra("compare", "ir_measures")
    from genre_rerank_tools.comparing.comparison import Comparison
    from genre_rerank_tools.comparing.judged import read_judged
    from genre_rerank_tools.comparing.searchers import own_searcher, template_searcher

    judged, index = read_judged(judgements, queries), target.open(names)
    searcher = template_searcher(index, template) if template else own_searcher(index)
    preference = options.preference().replace(field=index.field)
    report = Comparison(judged, searcher, depth).report(preference, index.palette, infer)
    if as_json:
        print_json(asdict(report))
        return
    _print_rows(report)
    _print_changes(report.gains, f"Gained most at strength {preference.strength:g}")
    _print_changes(report.losses, f"Lost most at strength {preference.strength:g}")


def _print_rows(report: "Report") -> None:
    gain = "gain (95% interval)"
    header = ["ranking", f"nDCG@{report.depth}", gain, f"MRR@{report.depth}", gain]
    baseline, *others = report.rows
    rows = [[baseline.ranking, f"{baseline.ndcg:.3f}", "", f"{baseline.mrr:.3f}", ""]]
    for row in others:
        ndcg = [f"{row.ndcg:.3f}", f"{row.ndcg_gain:+.3f}"]
        mrr = [f"{row.mrr:.3f}", f"{row.mrr_gain:+.3f}"]
        rows.append([row.ranking, *ndcg, *mrr])
    title = f"Queries: {report.queries:,}, of which {report.with_preference:,} with a preference"
    print_table(header, rows, title)


def _print_changes(changes: "list[Change]", title: str) -> None:
    rows = [
        [each.query, "|".join(each.prefer), f"{each.ndcg_before:.3f}", f"{each.ndcg_after:.3f}"]
        for each in changes
    ]
    if rows:
        print()
        print_table(["query", "prefer", "nDCG before", "after"], rows, title)
