"""Printing. Whatever came from a page stays text: no escape sequence or markup survives."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

import typer

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def plain(text: object) -> str:
    return _CONTROL.sub(" ", str(text))


def say(message: str) -> None:
    """For people, on standard error."""
    print(plain(message), file=sys.stderr, flush=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def print_json(value: Any, indent: int | None = None) -> None:
    print(json.dumps(value, indent=indent))


def bold(text: str) -> str:
    return typer.style(plain(text), bold=True)  # `typer.echo` drops styles off a terminal


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], title: str = "") -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    if title:
        typer.echo(bold(title))
    table = Table(box=None, pad_edge=False, header_style="dim")
    for name in header:
        table.add_column(Text(plain(name)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 160).print(table)
