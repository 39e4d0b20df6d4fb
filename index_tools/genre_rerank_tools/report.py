"""An evaluation as one HTML page that needs nothing else."""

import io
from collections.abc import Iterable
from html import escape

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from genre_rerank.learning import Evaluation
from genre_rerank_tools.findings import Findings, Table

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse } th, td { padding: .2rem .7rem; text-align: left }
td { border-top: 1px solid #ddd; overflow-wrap: anywhere } svg { max-width: 100%; height: auto }
"""


def report(findings: Findings) -> str:
    with matplotlib.rc_context({"text.parse_math": False, "svg.fonttype": "none"}):
        plots = [_confusion(findings.evaluation), _reliability(findings.evaluation)]
        drawn = "".join(map(_svg, plots))
    summary, *tables = map(_table, findings.tables(mistakes=True))
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Genre evaluation</title>'
        f"<style>{_STYLE}</style><h1>Genre evaluation</h1><p>{escape(findings.setting)}</p>"
        f"{summary}{drawn}{''.join(tables)}</html>"
    )


def _table(table: Table) -> str:
    def row(tag: str, cells: Iterable[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    rows = row("th", table.header) + "".join(row("td", cells) for cells in table.rows)
    return f"<h2>{escape(table.title)}</h2><table>{rows}</table>"


def _confusion(evaluation: Evaluation) -> Figure:
    labels, rows = list(evaluation.confusion), list(evaluation.confusion.values())
    counts = np.array([list(row.values()) for row in rows])
    shares = counts / counts.sum(axis=1, keepdims=True)
    figure = Figure((5.2, 4.4), layout="constrained")
    axes = figure.subplots()
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    axes.set_xticks(range(counts.shape[1]), list(rows[0]), rotation=45, ha="right")
    axes.set_yticks(range(len(labels)), labels)
    axes.set(title="Confusion", xlabel="genre given", ylabel="label")
    for y, x in np.argwhere(counts).tolist():
        colour = "white" if shares[y, x] > 0.5 else "black"
        axes.text(x, y, str(counts[y, x]), ha="center", va="center", color=colour, size=8)
    return figure


def _reliability(evaluation: Evaluation) -> Figure:
    bins = evaluation.calibration
    figure = Figure((4, 4.4), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="lightgrey")
    axes.plot([b.confidence for b in bins], [b.accuracy for b in bins], marker="o")
    axes.set(title="Calibration", xlabel="confidence", ylabel="share right", aspect="equal")
    return figure


def _svg(figure: Figure) -> str:
    buffer = io.StringIO()
    figure.savefig(
        buffer, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"])
    )
    return "<svg" + buffer.getvalue().partition("<svg")[2]
