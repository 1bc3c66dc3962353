from pathlib import Path
from typing import Annotated

from typer import Argument

import netmine as nm
from netmine.cli.inputs import DatabaseInput
from netmine.cli.options import Jobs
from netmine.cli.output import Output
from netmine.cli.queries import is_smiles

_SHOWN = ["prediction", "probability", "similarity", "unfamiliar", "reason"]


def predict(
    model: Annotated[Path, Argument(help="A file from classify --save or regress --save.")],
    data: DatabaseInput,
    output: Output,
    jobs: Jobs = None,
) -> None:
    """Predict with a saved model: one row for each input row.

    DATA may also be one SMILES. Molecules are read as they were in training.
    `similarity` is to the nearest training graph, and
    `unfamiliar` marks a graph that is unlike all of them. A row that gave no molecule has the
    `reason` in place of values.
    """
    import pandas as pd

    fitted = nm.learn.load_model(model)
    fitted.kernel_.set_params(n_jobs=jobs)
    if is_smiles(data.data):
        database = nm.read_database(pd.DataFrame({"smiles": [data.data]}), **fitted.reading_)
    else:
        database = data.load(target=False, **fitted.reading_)
    rows = fitted.predict_table(database)
    summary = {"rows_predicted": rows["prediction"].count(), "unfamiliar": rows["unfamiliar"].sum()}
    known_by = ["line", "name" if "name" in rows else "smiles"]
    shown = rows if output.as_json else rows.filter(known_by + _SHOWN).dropna(axis=1, how="all")
    output.show(summary, shown, rows=rows)
