"""Charts of the held-out predictions of `learn.evaluate`."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from sklearn import metrics

from netmine.core import InputError
from netmine.learn import Evaluation
from netmine.plot import style

_MOST_NUMBERED = 12


def roc_curve(evaluation: Evaluation, *, ax: Axes | None = None) -> Axes:
    """Plot the ROC curve, averaged over folds: of the positive class, or the eight largest."""
    table = _rows(evaluation, classes=True)
    ax = style.axes(ax, "false positive rate", "true positive rate")
    positive, grid = evaluation.positive_class, np.linspace(0, 1, 501)
    classes = table["target"].value_counts().index if positive is None else [positive]
    for name, colour in zip(classes, style.PALETTE, strict=False):
        folds = [
            (fold["target"] == name, fold[f"score_{name}"]) for _, fold in table.groupby("fold")
        ]
        curves = [metrics.roc_curve(*fold)[:2] for fold in folds if fold[0].any()]
        mean = np.mean([np.interp(grid, *curve) for curve in curves], axis=0)
        area = np.mean([metrics.auc(*curve) for curve in curves])
        ax.plot(
            [0, *grid],
            [0, *mean],
            color=colour,
            label=f"class {style.literal(name)}: AUC {area:.3f}",
        )
    ax.plot([0, 1], [0, 1], ":", color=style.INK, label="chance")
    ax.legend(frameon=False, loc="lower right")
    ax.set_aspect("equal")
    return ax


def confusion_matrix(evaluation: Evaluation, *, ax: Axes | None = None) -> Axes:
    """Count the graphs by class and prediction, shaded by their share of the class."""
    table, ax = _rows(evaluation, classes=True), style.axes(ax, "predicted class", "true class")
    classes = np.unique(table["target"])
    counts = metrics.confusion_matrix(table["target"], table["prediction"], labels=classes)
    shares = counts / counts.sum(axis=1, keepdims=True)
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    ticks, texts = range(len(classes)), list(map(style.literal, classes))
    ax.set_xticks(ticks, texts, rotation=90 * (sum(map(len, texts)) > 40))
    ax.set_yticks(ticks, texts)
    for (row, column), count in np.ndenumerate(counts) if len(classes) <= _MOST_NUMBERED else ():
        ink = "white" if shares[row, column] > 0.55 else "black"
        ax.text(column, row, f"{count:,}", ha="center", va="center", color=ink)
    return ax


def predictions(evaluation: Evaluation, *, ax: Axes | None = None) -> Axes:
    """Plot a regression's predictions against the measured values."""
    table, ax = _rows(evaluation, classes=False), style.axes(ax, "measured", "predicted")
    style.scatter(ax, table[["target", "prediction"]].to_numpy(), None)
    ax.axline((table["target"].mean(),) * 2, slope=1, linestyle=":", color=style.INK)
    return ax


def _rows(evaluation: Evaluation, classes: bool) -> pd.DataFrame:
    if not isinstance(evaluation, Evaluation) or ("accuracy" in evaluation.scores) != classes:
        kind = "classifier" if classes else "regressor"
        raise InputError(f"This chart takes the result of learn.evaluate for a {kind}.")
    return evaluation.predictions
