"""A report's plots, as SVG that goes inside its page."""

import io
import warnings

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from genre_rerank.learning import Evaluation, Figures
from genre_rerank_tools.reporting.report import Report

_CELL_INCHES = 0.3
# Names stay text: a dollar sign is no formula, and the browser's fonts draw every script.
_style = matplotlib.rc_context({"text.parse_math": False, "svg.fonttype": "none", "font.size": 9})


@_style
def confusion_plot(evaluation: Evaluation) -> str:
    """The plot grows with the palette, so its cells are always large enough to read."""
    confusion = evaluation.confusion
    labels = list(confusion)
    given = {name for row in confusion.values() for name, count in row.items() if count}
    names = [name for name in confusion[labels[0]] if name in given or name in confusion]
    counts = np.array([[confusion[label][name] for name in names] for label in labels])
    shares = counts / counts.sum(axis=1, keepdims=True)

    cell = _CELL_INCHES * max(1, len(f"{counts.max()}") / 4)
    figure = Figure((cell * len(names), cell * len(labels)))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.pcolormesh(shares, cmap="Blues", norm=PowerNorm(0.5, 0, 1), edgecolor="white")
    axes.set_xticks(np.arange(len(names)) + 0.5, names, rotation=90)
    axes.set_yticks(np.arange(len(labels)) + 0.5, labels)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    axes.invert_yaxis()
    for y, x in np.argwhere(counts).tolist():
        colour = "white" if shares[y, x] > 0.35 else "black"
        axes.text(x + 0.5, y + 0.5, counts[y, x], ha="center", va="center", color=colour, size=7.5)
    for family, members in evaluation.families.items():
        _frame(axes, {family, *members}, labels, names)
    return _svg(figure)


def _frame(axes: Axes, family: set[str], labels: list[str], names: list[str]) -> None:
    rows = [y for y, label in enumerate(labels) if label in family]
    columns = [x for x, name in enumerate(names) if name in family]
    if len(rows) > 1:
        corner = (columns[0], rows[0])
        axes.add_patch(Rectangle(corner, len(columns), len(rows), fill=False, clip_on=False))


@_style
def calibration_plot(report: Report) -> str:
    figure = Figure((3.4, 3.4))
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="lightgrey")
    for name, figures in report.levels.items():
        _curve(axes, name, figures)
    if len(report.levels) > 1:
        axes.legend(frameon=False)
    axes.set(xlabel="confidence", ylabel="share right", aspect="equal")
    axes.spines[["top", "right"]].set_visible(False)
    return _svg(figure)


def _curve(axes: Axes, name: str, figures: Figures) -> None:
    confidences = [each.confidence for each in figures.calibration]
    accuracies = [each.accuracy for each in figures.calibration]
    axes.plot(confidences, accuracies, marker="o", label=name)


def _svg(figure: Figure) -> str:
    buffer = io.StringIO()
    no_metadata = dict.fromkeys(["Date", "Creator", "Format", "Type"])
    with warnings.catch_warnings(action="ignore"):  # of glyphs that only matplotlib's font lacks
        figure.savefig(buffer, format="svg", bbox_inches="tight", metadata=no_metadata)
    return "<svg" + buffer.getvalue().partition("<svg")[2]
