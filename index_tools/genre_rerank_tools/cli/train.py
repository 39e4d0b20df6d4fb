"""The commands that write a model: `train` and `extend`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from zipfile import is_zipfile

from typer import Option

from genre_rerank import GenreModel, ModelError, Registry, Result, read_glossary
from genre_rerank_tools.cli.labelled import PatternFile, corpus_of, labelled_entries
from genre_rerank_tools.cli.method_options import MethodOptions
from genre_rerank_tools.cli.options import OptionalSources, Sources, Work, many
from genre_rerank_tools.cli.tally import Tally
from genre_rerank_tools.cli.terminal import counted, say
from genre_rerank_tools.sources.url_patterns import read_patterns

if TYPE_CHECKING:
    from genre_rerank.learning import Example

Out = Annotated[Path, Option(help="The model file to write.")]
GlossaryFile = Annotated[
    Path | None, Option(help="A TOML file of descriptions, aliases and query cues for your genres.")
]


def train(
    sources: Sources,
    out: Out,
    options: MethodOptions,
    work: Work,
    patterns: PatternFile = None,
    glossary: GlossaryFile = None,
) -> None:
    """Train a model on labelled pages."""
    from genre_rerank import learning

    if work.model:
        raise ModelError("train starts afresh; to build on a model, use `genre-rerank extend`")
    _require_room(out)
    registry, vocabulary = Registry(), options.vocabulary_model()
    method = options.resolve(registry, labels_from_urls=bool(patterns))
    meanings = read_glossary(glossary) if glossary else None
    entries, tally = labelled_entries(sources, patterns)
    say(f"training on {counted(len(entries), 'page')}")
    model = learning.train(
        corpus_of(entries, work),
        method,
        registry=registry,
        seed=options.seed,
        vocabulary=vocabulary,
        glossary=meanings,
        on_unused=partial(_unused, tally),
    )
    _save(model, out)
    tally.finish()


def extend(
    out: Out,
    work: Work,
    sources: OptionalSources = None,
    rules: Annotated[
        Path | None, Option(help="Decide genres by URL, with lines like: docs.acme.com/* manual")
    ] = None,
    mapping: Annotated[
        list[str] | None, many("YOURS=GENRE[,GENRE]", "Rename or merge genres.", "--map")
    ] = None,
    patterns: PatternFile = None,
    glossary: GlossaryFile = None,
) -> None:
    """Correct a model, give it rules, add genres to it, or rename the ones it has."""
    from genre_rerank import learning

    _require_room(out)
    if patterns and not sources:
        raise ModelError("--patterns labels the pages of a source; for rules, use --rules")
    base, rename = GenreModel.load(work.model), _renaming(mapping or [])
    url_rules = read_patterns(rules).rules if rules else None
    meanings = read_glossary(glossary) if glossary else None
    entries, tally = labelled_entries(sources, patterns) if sources else ([], Tally(lambda: None))
    model = learning.extend(
        base,
        corpus_of(entries, work) if entries else (),
        rename=rename,
        rules=url_rules,
        glossary=meanings,
        hide_url=bool(patterns),
        on_unused=partial(_unused, tally),
    )
    _save(model, out)
    if sources:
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
    tally.done -= 1
    if result.failed:
        tally.fail(example.page.id, result.error)
    else:
        tally.skip(example.page.id, str(result.error))


def _save(model: GenreModel, out: Path) -> None:
    model.save(out)
    corrections = {page for head in model.heads.values() for page in head.corrections.ids}
    counts = {"correction": len(corrections), "rule": len(model.rules.rules)}
    own = "".join(f"{counted(count, noun)}, " for noun, count in counts.items() if count)
    say(f"wrote {out}, with {own}{'and ' * bool(own)}the genres {model.palette}")
