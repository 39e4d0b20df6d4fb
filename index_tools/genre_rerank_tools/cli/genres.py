"""The `genres` command."""

from genre_rerank_tools import Index
from genre_rerank_tools.cli.options import AsJson, ModelFile, Target
from genre_rerank_tools.cli.terminal import print_json, print_table
from genre_rerank_tools.interface.replies import palette_description


def genres(target: Target, model: ModelFile = None, as_json: AsJson = False) -> None:
    """Describe the genres of the bundled model, of --model, or of --index."""
    palette = target.palette_or(model)
    if as_json:
        print_json(palette_description(palette))
        return
    columns = {"genre": [name if name in palette.genres else f"  {name}" for name in palette.names]}
    if target.index:
        counts = _page_counts(target.open())
        columns["pages"] = [f"{counts.get(name, 0):,}" for name in palette.names]
    columns["meaning"] = [palette.description(name) for name in palette.names]
    print_table(list(columns), zip(*columns.values(), strict=True))


def _page_counts(index: Index) -> dict[str, int]:
    everything = index.search("", size=0)
    counts = dict(everything.facets)
    for subgenres in everything.subgenre_facets.values():
        counts |= subgenres
    return counts
