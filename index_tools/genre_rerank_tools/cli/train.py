"""The commands that write a model: `train` and `extend`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from zipfile import is_zipfile

from typer import Option

from genre_rerank import GenreModel, ModelError, Registry, Result
from genre_rerank_tools.cli.lessons import PatternFile, Recipe, read_examples
from genre_rerank_tools.cli.options import OptionalSources, Sources, Work, many
from genre_rerank_tools.cli.tally import Tally
from genre_rerank_tools.cli.terminal import say

if TYPE_CHECKING:
    from genre_rerank.learning import Example

Out = Annotated[Path, Option(help="The model file to write.")]


def train(
    sources: Sources, out: Out, recipe: Recipe, work: Work, patterns: PatternFile = None
) -> None:
    """Train a model on labelled pages."""
    from genre_rerank import learning

    if work.model:
        raise ModelError("train starts afresh; to build on a model, use `genre-rerank extend`")
    _require_room(out)
    registry, vocabulary = Registry(), recipe.vocabulary_model()
    method = recipe.resolve(registry, labels_from_urls=bool(patterns))
    examples, tally = read_examples(sources, patterns, work)
    say(f"training on {len(examples):,} pages")
    model = learning.train(
        examples,
        method,
        registry=registry,
        seed=recipe.seed,
        vocabulary=vocabulary,
        on_unused=partial(_unused, tally),
    )
    _save(model, out)
    tally.finish()


def extend(
    out: Out,
    work: Work,
    sources: OptionalSources = None,
    patterns: PatternFile = None,
    mapping: Annotated[
        list[str] | None, many("YOURS=GENRE[,GENRE]", "Rename or merge genres.", "--map")
    ] = None,
) -> None:
    """Add the genres of some labelled pages to a model, or map your names onto its genres."""
    from genre_rerank import learning

    _require_room(out)
    base, rename = GenreModel.load(work.model), _renaming(mapping or [])
    if not sources:
        _save(learning.extend(base, rename=rename), out)
        return
    examples, tally = read_examples(sources, patterns, work)
    unused = partial(_unused, tally)
    model = learning.extend(
        base, examples, rename=rename, hide_url=bool(patterns), on_unused=unused
    )
    _save(model, out)
    tally.finish()


def _renaming(mapping: list[str]) -> dict[str, str]:
    rename: dict[str, str] = {}
    for line in mapping:
        new, _, olds = line.partition("=")
        for old in map(str.strip, olds.split(",")):
            if not (new.strip() and old) or old in rename:
                raise ModelError(f"--map takes shop=product,collection, each genre once: {line!r}")
            rename[old] = new.strip()
    return rename


def _require_room(out: Path) -> None:
    """Before the work, not after it."""
    if out.is_dir() or not out.parent.is_dir():
        raise ModelError(f"cannot write the model {out}: name a file in a folder that exists")
    if out.exists() and out.stat().st_size and not is_zipfile(out):
        raise ModelError(f"{out} exists and is not a model; name another file")


def _unused(tally: Tally, example: "Example", result: Result) -> None:
    tally.revise(example.page.id, result)
    if not result.failed:
        say(f"not trained on: {example.page.id}: {result.error}")


def _save(model: GenreModel, out: Path) -> None:
    model.save(out)
    say(f"wrote {out}, with the genres {model.palette}")
