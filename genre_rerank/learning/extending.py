"""Makes a trained model its owner's: corrections, rules, new genres, and other names."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from genre_rerank.errors import ModelError, PreferenceError
from genre_rerank.glossary import Meaning
from genre_rerank.learning.adjusting import LEAST_PAGES, Labelled, with_classes, with_corrections
from genre_rerank.learning.corpus import Corpus
from genre_rerank.learning.example import Example
from genre_rerank.learning.forms import Form, Plan
from genre_rerank.learning.renaming import Renaming
from genre_rerank.learning.samples import Sampler
from genre_rerank.learning.sites import site_numbers
from genre_rerank.learning.training import OnUnused, warn_of_unused
from genre_rerank.model.classes import NONE, Classes
from genre_rerank.model.genre_model import GenreModel
from genre_rerank.model.head import Head
from genre_rerank.model.result import Result
from genre_rerank.model.rules import Rules
from genre_rerank.model.vectorizer import Medium


def extend(
    model: GenreModel,
    examples: Iterable[Example] | Corpus = (),
    *,
    rename: Mapping[str, str] | None = None,
    rules: Iterable[tuple[str, str]] | None = None,
    glossary: Mapping[str, Meaning] | None = None,
    hide_url: bool = False,
    on_unused: OnUnused = warn_of_unused,
) -> GenreModel:
    """A model that follows the examples, with the old genres called as `rename` says.

    An example of an unknown genre adds that genre, and one of a known genre is a correction.
    `rules` are pairs of a URL pattern and a genre, and replace the model's own.
    Pass `hide_url` if the labels were derived from the URLs.
    """
    corpus = examples if isinstance(examples, Corpus) else _corpus(list(examples))
    if not (corpus or rename or glossary or rules is not None):
        raise ModelError("nothing to do: give labelled pages, rules, a glossary or new names")
    if model.palette.multilabel or (corpus and corpus.palette.multilabel):
        raise ModelError("only single-label models can be extended; train a new model instead")
    pages = _read(corpus, model, hide_url, on_unused) if corpus else {}
    promoted = _promoted(corpus, model) if corpus else []
    renaming = Renaming(model.classes, {name: name for name in promoted} | dict(rename or {}))
    spelling, new = _interpreted(corpus, model, renaming) if corpus else ({}, {})
    old_rules = [(pattern, renaming(label)) for pattern, label in model.rules.rules]
    rules = old_rules if rules is None else list(rules)
    needs_none = NONE in {*spelling.values(), *(label.casefold() for _, label in rules)}
    classes = renaming.classes(new | ({NONE: NONE} if needs_none else {}))
    classes = replace(classes, palette=classes.palette.with_glossary(glossary or {}))

    sources = [*map(renaming, model.classes.names), *new]
    mapping = np.array([[float(source == name) for name in classes.names] for source in sources])
    heads: dict[Medium, Head] = {}
    for medium, head in model.heads.items():
        if own := pages.get(medium):
            own = own._replace(labels=[spelling[label] for label in own.labels])
        elif new:
            raise ModelError(
                f"adding {min(new)!r} takes {LEAST_PAGES} usable {medium} pages, not 0"
            )
        if sources != list(classes.names) or new:
            head = with_classes(head, own, list(new), mapping)
        labels = [renaming(label) for label in head.corrections.labels]
        head = replace(head, corrections=replace(head.corrections, labels=labels))
        heads[medium] = with_corrections(head, own, classes) if own else head
    about = model.about | {"added": list(new), "renamed": renaming.changes}
    return GenreModel(classes, heads, about, Rules((p, _known(g, classes)) for p, g in rules))


def _corpus(examples: list[Example]) -> Corpus | None:
    return Corpus(examples) if examples else None


def _read(
    corpus: Corpus, model: GenreModel, hide_url: bool, on_unused: OnUnused
) -> dict[Medium, Labelled]:
    pages, used, reasons = {}, set[int](), dict[int, Result]()
    for medium, head in model.heads.items():
        plan = Plan(testing=(Form(medium, url=not hide_url),))
        samples = corpus.samples(Sampler(plan, ()), head.featurizers)
        if rows := [sample.row for sample in samples.listing]:
            labels = [corpus.labels[row][0] for row in rows]
            ids = [corpus.examples[row].page.id or f"page {row + 1}" for row in rows]
            pages[medium] = Labelled(samples.table, labels, ids)
        used.update(rows)
        reasons |= {row: why for (row, _), why in samples.refusals.items()} | samples.failures
    for row in sorted(reasons.keys() - used):
        on_unused(corpus.examples[row], reasons[row])
    if not pages:
        raise ModelError("none of the labelled pages can be used")
    return pages


def _promoted(corpus: Corpus, model: GenreModel) -> list[str]:
    """The subgenre, if any, that the examples make a genre of its own.

    Pages that mostly have the `genre` `recipe`, come from many sites and name no other subgenre
    are examples of that genre. Corrections are of several genres, or of one site.
    """
    known = {name.casefold() for members in model.palette.families.values() for name in members}
    named = [name for name in corpus.classes.names if name.casefold() in known]
    if corpus.palette.families or len(named) != 1:
        return []
    own = corpus.targets[:, corpus.classes.names.index(named[0])]
    sites = set(site_numbers(corpus.sites)[own])
    is_a_set_of_examples = own.mean() >= 0.5 and len(sites) >= LEAST_PAGES
    return [model.palette.resolve(named[0])] if is_a_set_of_examples else []


def _interpreted(
    corpus: Corpus, model: GenreModel, renaming: Renaming
) -> tuple[dict[str, str], dict[str, str]]:
    """What each of the corpus's classes is called in the model, and the genre of each new one."""
    classes = renaming.classes({})
    known = {name.casefold(): name for name in classes.palette.names}
    known |= {name.casefold(): renaming(name) for name in (*model.palette.names, NONE)}
    spelling, new = {}, {}
    for name, count in zip(corpus.classes.names, corpus.targets.sum(axis=0), strict=True):
        if name.casefold() in known:
            spelling[name] = known[name.casefold()]
        elif count >= LEAST_PAGES:
            genre = corpus.palette.genre_of(name)
            spelling[name] = name
            new[name] = classes.palette.genre_of(known.get(genre.casefold(), genre))
        else:  # too few to learn from, so an alias or a slip
            spelling[name] = _known(name, classes, f". Adding a genre takes {LEAST_PAGES} pages")
    return spelling, new


def _known(name: str, classes: Classes, advice: str = "") -> str:
    try:
        return NONE if name.casefold() == NONE else classes.palette.resolve(name)
    except PreferenceError as error:
        raise ModelError(f"{error}{advice}") from None
