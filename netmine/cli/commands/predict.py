from pathlib import Path
from typing import Annotated

from typer import Argument

import netmine as nm
from netmine.cli.inputs import DatabaseInput
from netmine.cli.options import Jobs
from netmine.cli.output import Output

_SHOWN = ["line", "name", "prediction", "probability", "similarity", "unfamiliar", "reason"]


def predict(
    model: Annotated[Path, Argument(help="A file from classify --save or regress --save.")],
    data: DatabaseInput,
    output: Output,
    jobs: Jobs = None,
) -> None:
    """Predict with a saved model: one row for each input row.

    Molecules are read as they were in training. `similarity` is to the nearest training graph, and
    `unfamiliar` marks a graph that is unlike all of them. A row that gave no molecule has the
    `reason` in place of values.
    """
    fitted = nm.learn.load_model(model)
    fitted.kernel_.set_params(n_jobs=jobs)
    rows = fitted.predict_table(data.load(target=False, **fitted.reading_))
    summary = {"rows_predicted": rows["prediction"].count(), "unfamiliar": rows["unfamiliar"].sum()}
    shown = rows if output.as_json else rows.filter(_SHOWN).dropna(axis=1, how="all")
    output.show(summary, shown, rows=rows)
