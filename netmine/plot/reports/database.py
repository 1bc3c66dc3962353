"""What a report says of a database."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from netmine import learn, metrics
from netmine.core import GraphDatabase, InputError
from netmine.core.arrays import Array
from netmine.learn.targets import are_values
from netmine.plot import databases, evaluations, structures, style
from netmine.plot.reports.parts import embedded, new_axes, picture

_FOLDS, _MOST_ROWS, _MOST_DRAWN, _MOST_REJECTED = 5, 12, 6, 200
_MOST_CLASSES, _LARGEST_DRAWN, _EXPLAINED_NODES = 3, 300, 2000


def database_content(
    database: GraphDatabase, random_state: int, n_jobs: int | None
) -> dict[str, Any]:
    if len(database) < 3:
        raise InputError(f"A report needs three graphs; there are {len(database)}.")
    names = _names(database)
    content = {
        "database": database,
        "found": metrics.describe(database),
        "molecules": bool(database.reading.get("molecules")),
        "sizes": picture(_sizes, database),
        "rejected": database.rejected.filter(["line", "name", "smiles", "reason"]).head(
            _MOST_REJECTED
        ),
        "map": picture(databases.database_map, database, random_state=random_state),
        "unusual": _unusual(database, names, random_state, n_jobs),
    }
    try:
        return content | {"learned": _learned(database, names, random_state, n_jobs)}
    except InputError as error:  # no targets, or too few to cross-validate
        return content | {"learned": None, "why_not": str(error)}


def _names(database: GraphDatabase) -> Array:
    table = database.table
    names = (
        "line " + table["line"].astype(str)
        if "line" in table
        else "graph " + table.index.astype(str)
    )
    return np.asarray(table["name"].fillna(pd.Series(names)) if "name" in table else names, object)


def _sizes(database: GraphDatabase, ax: Axes) -> Axes:
    sizes = database.sizes
    step = int(np.ptp(sizes)) // 50 + 1
    style.axes(ax, "nodes", "graphs").hist(
        sizes, np.arange(sizes.min(), sizes.max() + step + 1, step) - 0.5, color=style.BLUE
    )
    return ax


def _unusual(
    database: GraphDatabase, names: Array, random_state: int, n_jobs: int | None
) -> dict[str, Any]:
    scores = learn.outlier_scores(database, random_state=random_state, n_jobs=n_jobs)
    top = np.argsort(-scores, kind="stable")[:_MOST_ROWS]
    table = pd.DataFrame({"graph": names[top], "score": scores[top], "nodes": database.sizes[top]})
    if database.targets is not None:
        table["target"] = database.targets[top].astype(object)
    drawn = top[database.sizes[top] <= _LARGEST_DRAWN][:_MOST_DRAWN].tolist()
    pictures = [
        (names[k], embedded(structures.structure(database[k], ax=new_axes(3.4, 2.6))))
        for k in drawn
    ]
    return {"table": table, "pictures": pictures}


def _learned(
    database: GraphDatabase, names: Array, random_state: int, n_jobs: int | None
) -> dict[str, Any]:
    result = learn.evaluate(database, folds=_FOLDS, random_state=random_state, n_jobs=n_jobs)
    table = result.predictions
    if are_values(table["target"].to_numpy()):
        model: Any = learn.GraphRegressor(n_jobs=n_jobs)
        charts, aims = {"Predicted against measured": evaluations.predictions}, [None]
    else:
        model = learn.GraphClassifier(random_state=random_state, n_jobs=n_jobs)
        charts = {
            "ROC curve": evaluations.roc_curve,
            "Confusion matrix": evaluations.confusion_matrix,
        }
        largest = table["target"].value_counts().index[:_MOST_CLASSES].tolist()
        aims = largest if result.positive_class is None else [result.positive_class]
    model.fit(database)
    n_graphs = int(np.clip(_EXPLAINED_NODES / len(aims) / max(database.sizes.mean(), 1), 5, 150))
    return {
        "result": result,
        "kernel": " ".join(repr(model.default_kernel()).split()),
        "scores": result.summary.reset_index(),
        "charts": {name: picture(chart, result) for name, chart in charts.items()},
        "n_explained": min(n_graphs, len(table)),
        "fragments": [
            {
                "aim": aim,
                "table": model.fragment_effects(aim, n_graphs).head(_MOST_ROWS),
                "examples": _examples(database, names, model, table, aim),
            }
            for aim in aims
        ],
    }


def _examples(
    database: GraphDatabase, names: Array, model: Any, table: pd.DataFrame, aim: Any
) -> list[Any]:
    """Shade the graphs of usual size that have the highest and the lowest held-out score."""
    sizes = database.sizes[table.index]
    usual = (sizes >= np.quantile(sizes, 0.25)) & (
        sizes <= min(np.quantile(sizes, 0.75), _LARGEST_DRAWN)
    )
    scores = table["prediction" if aim is None else f"score_{aim}"][usual]
    examples = []
    for k in [int(scores.idxmax()), int(scores.idxmin())] if len(scores) else []:
        explanation = model.explain(database[k], aim)
        examples.append(
            (
                names[k],
                explanation.score,
                picture(structures.contributions, database[k], explanation),
            )
        )
    return examples
