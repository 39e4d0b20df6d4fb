"""The options that several commands share."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from genre_rerank import FIELD, PLUGIN_FILES_VARIABLE, Fields, GenreModel, Palette, PluginError
from genre_rerank_tools import Classifier, Credentials, SourceError, open_index
from genre_rerank_tools.engines.opening import DEFAULT_TARGET
from genre_rerank_tools.workers.pool import TIME_LIMIT

if TYPE_CHECKING:
    from genre_rerank_tools import Entry, Index

SOURCE_HELP = "HTML or text files, folders, a CSV of pages, JSON Lines, WARC, URLs, or -."
Sources = Annotated[list[str], Argument(metavar="SOURCE...", help=SOURCE_HELP)]
OptionalSources = Annotated[list[str] | None, Argument(metavar="[SOURCE...]", help=SOURCE_HELP)]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Infer = Annotated[
    bool, Option("--infer", help="Prefer the genre that the query asks for, if none is named.")
]
ModelFile = Annotated[Path | None, Option(help="A model file.  [default: the bundled model]")]
PluginFiles = Annotated[
    list[Path] | None, Option(metavar="FILE", help="A plugin in a single .py file.")
]


def many(metavar: str, help: str, *names: str) -> Any:
    return Option(*names, metavar=metavar, help=f"{help} Repeatable.")


def entries_of(sources: list[str]) -> "Iterator[Entry]":
    from genre_rerank_tools import read_sources  # searching starts without it

    if not any(each == "-" or "://" in each or Path(each).exists() for each in sources):
        raise SourceError(f"{sources[0]}: no such file or folder")
    return read_sources(sources)


def use_plugins(files: list[Path] | None) -> None:
    """Through the environment, so that worker processes have them too."""
    for file in files or []:
        if not file.is_file():
            raise PluginError(f"{file}: no such file")
    names = [*os.environ.get(PLUGIN_FILES_VARIABLE, "").split(os.pathsep), *map(str, files or [])]
    os.environ[PLUGIN_FILES_VARIABLE] = os.pathsep.join(dict.fromkeys(filter(None, names)))


@dataclass
class Work:
    model: ModelFile = None
    plugin: PluginFiles = None
    workers: Annotated[int | None, Option(min=1, help="Processes.  [default: one a core]")] = None
    time_limit: Annotated[float, Option(min=0.2, help="Seconds for one page.")] = TIME_LIMIT

    def __post_init__(self) -> None:
        use_plugins(self.plugin)

    def classifier(self) -> Classifier:
        return Classifier(self.model, self.workers, self.time_limit)


@dataclass
class Target:
    index: Annotated[
        str | None,
        Option(metavar="TARGET", help=f"A folder or a URL.  [default: {DEFAULT_TARGET}]"),
    ] = None
    field: Annotated[str, Option(help="The genre field on a server.")] = FIELD
    api_key: Annotated[str | None, Option(help="Or set GENRE_RERANK_API_KEY.")] = None
    user: Annotated[str | None, Option(help="Or set GENRE_RERANK_USER.")] = None
    password: Annotated[str | None, Option(help="Or set GENRE_RERANK_PASSWORD.")] = None
    cloud_id: Annotated[str | None, Option(help="Or set GENRE_RERANK_CLOUD_ID.")] = None
    ca_file: Annotated[str | None, Option(help="Or set GENRE_RERANK_CA_FILE.")] = None

    def open(self, names: "FieldNames | None" = None, analyzer: str | None = None) -> "Index":
        given = {name: getattr(self, name) for name in Credentials.__dataclass_fields__}
        return open_index(
            self.index or DEFAULT_TARGET,
            credentials=Credentials.from_environment(**given),
            field=self.field,
            fields=Fields(*vars(names).values()) if names else None,
            analyzer=analyzer,
        )

    def palette_or(self, model: Path | None) -> Palette:
        """The index's palette if one is named, and else the model's."""
        return self.open().palette if self.index else GenreModel.load(model).palette


@dataclass
class FieldNames:
    url_field: Annotated[str | None, Option(help="Where your documents have the URL,")] = None
    title_field: Annotated[str | None, Option(help="the title,")] = None
    text_field: Annotated[str | None, Option(help="the text,")] = None
    html_field: Annotated[str | None, Option(help="and the HTML, if not the usual.")] = None
