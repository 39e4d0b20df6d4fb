"""The `rewrite` command."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument

from genre_rerank import PreferenceError
from genre_rerank_tools.cli.options import Infer, ModelFile, Target
from genre_rerank_tools.cli.terminal import print_json, say
from genre_rerank_tools.engines.search import with_inferred
from genre_rerank_tools.interface.options import PreferenceOptions
from genre_rerank_tools.interface.query_words import query_words, searching_for
from genre_rerank_tools.sources.tables import read_text


def rewrite(
    options: PreferenceOptions,
    target: Target,
    body: Annotated[Path, Argument(help="A file with a request body, or -.")] = Path("-"),
    infer: Infer = False,
    model: ModelFile = None,
) -> None:
    """Print a request body rewritten to rank by genre too.

    The genres are checked against --index if it is given, and else against the model.
    """
    palette = target.palette_or(model)
    preference = options.preference().replace(field=target.field).checked(palette)
    request = _read(body)
    if infer:
        words = query_words(request)
        topic, preference, inferred = with_inferred(words, preference, palette)
        if inferred:
            request = searching_for(request, topic)
            say(str(inferred))
        elif not words:
            say("note: the body has no query text to infer a genre from")
    print_json(preference.apply(request), indent=2)


def _read(body: Path) -> Any:
    with sys.stdin.buffer if body == Path("-") else body.open("rb") as file:
        text = read_text(file, str(body))
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise PreferenceError(f"the request body is not valid JSON: {error}") from None
