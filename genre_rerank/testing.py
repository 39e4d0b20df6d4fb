"""A test kit for plugin authors: `check_featurizer(my_featurizer)` in any test."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from genre_rerank.errors import GenreRerankError, NoGenre
from genre_rerank.model import archive
from genre_rerank.model.saving import dump_component, load_component
from genre_rerank.pages.page import Page
from genre_rerank.pages.specimen import specimen
from genre_rerank.plugin_api.calls import blaming, create, extract, prepare, row_of
from genre_rerank.plugin_api.featurizer import Featurizer
from genre_rerank.plugin_api.registry import import_file
from genre_rerank.plugin_api.rows import SparseRow

_AWKWARD = {
    "an empty page": Page(),
    "a page with an empty body": Page(html="<html><body></body></html>"),
    "a frameset": Page(html='<frameset><frame src="a.html"></frameset>'),
    "a page with no URL or title": Page(html="<p>One <b class>short</b> line.</p>"),
    "a text-only page": specimen().without_html(),
    "a page in Chinese": Page(html="<h1>电池</h1><p>电池充不进电，怎么办？😀</p>", url="http://[x"),
}


def check_featurizer(kind: type[Featurizer], pages: Sequence[Page] = (), **settings: Any) -> None:
    """Raise `AssertionError`, saying why, unless the featurizer keeps these rules.

    Its values are finite, on `pages` and on empty and text-only pages. They are the same on a
    second call, in a batch, after saving and loading, and in another process.
    """
    trials = {"an ordinary page": specimen(), **_AWKWARD, **{repr(page): page for page in pages}}
    trials = {what: page for what, page in trials.items() if page.has_html or not kind.needs_html}
    try:
        featurizer = create(kind, settings)
        examples = [page.replace() for page in trials.values()] * 4
        with blaming(featurizer):
            featurizer.fit(examples, [("ab"[i % 2],) for i in range(len(examples))])
        saved = archive.pack(dump_component(featurizer))
    except GenreRerankError as error:
        raise AssertionError(f"in fitting and saving, {error}") from error
    expected = _outputs(featurizer, trials)
    repeats: dict[str, Callable[[], dict[str, Any]]] = {
        "on a second call": lambda: _outputs(featurizer, trials),
        "in a batch": lambda: _outputs_together(featurizer, trials, expected),
        "after saving and loading": lambda: _outputs(_loaded(kind, saved), trials),
        "in another process": lambda: _outputs_elsewhere(kind, saved, trials),
    }
    for when, repeat in repeats.items():
        for what, output in repeat().items():
            if output != expected[what]:
                raise AssertionError(f"{kind.name!r} gives other features {when}, for {what}")


def _loaded(kind: type[Featurizer], saved: dict[str, bytes]) -> Featurizer:
    return load_component(kind, archive.unpack(saved))


def _outputs(featurizer: Featurizer, trials: dict[str, Page]) -> dict[str, Any]:
    outputs: dict[str, Any] = {}
    for what, page in trials.items():
        try:
            row = row_of(featurizer, page.replace())
            outputs[what] = row.keys.tolist(), row.values.tolist()
        except NoGenre as reason:
            outputs[what] = str(reason)
        except GenreRerankError as error:
            raise AssertionError(f"on {what}, {error}") from error
    return outputs


def _outputs_together(
    featurizer: Featurizer, trials: dict[str, Page], alone: dict[str, Any]
) -> dict[str, Any]:
    """A batch may round differently, so values that are close count as the same."""
    judged = [what for what in trials if not isinstance(alone[what], str)]
    try:
        prepared = [prepare(featurizer, trials[what].replace()) for what in judged]
        rows = extract(featurizer, prepared).rows
    except GenreRerankError as error:
        raise AssertionError(f"in a batch, {error}") from error
    return {
        what: alone[what] if _is_close(row, *alone[what]) else None
        for what, row in zip(judged, rows, strict=True)
    }


def _is_close(row: SparseRow, keys: list[int], values: list[float]) -> bool:
    return row.keys.tolist() == keys and np.allclose(row.values, values, atol=1e-4)


def _outputs_elsewhere(
    kind: type[Featurizer], saved: dict[str, bytes], trials: dict[str, Page]
) -> dict[str, Any]:
    """The other process has another hash seed, which shows up `hash()` and the order of sets."""
    module = sys.modules.get(kind.__module__)
    file = getattr(module, "__file__", None)
    if not file or not any(member is kind for member in vars(module).values()):
        raise AssertionError(f"define {kind.name!r} at the top level of a file, to be found again")
    job = file, kind.name, saved, {k: p.replace() for k, p in trials.items()}
    seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    environment = os.environ | {"PYTHONHASHSEED": seed, "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-P", "-m", __name__]
    run = subprocess.run(command, input=pickle.dumps(job), capture_output=True, env=environment)
    if run.returncode:
        raise AssertionError(f"in another process: {run.stderr.decode(errors='replace')[-1000:]}")
    outputs: dict[str, Any] = pickle.loads(run.stdout)
    return outputs


def _answer_parent() -> None:
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    file, name, saved, trials = pickle.load(sys.stdin.buffer)
    members = vars(import_file(file))
    kinds = (each for each in members.values() if isinstance(each, type))
    kind = next(k for k in kinds if issubclass(k, Featurizer) and getattr(k, "name", "") == name)
    pickle.dump(_outputs(_loaded(kind, saved), trials), replies)


if __name__ == "__main__":
    _answer_parent()
