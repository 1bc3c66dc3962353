from pathlib import Path
from typing import Annotated, Any

from typer import Option

import netmine as nm
from netmine.cli.inputs import DatabaseInput
from netmine.cli.kernel_choice import KernelChoice
from netmine.cli.options import Jobs
from netmine.cli.output import JsonFlag, Output, check_folder, note

_PREVIEW = 6


def kernel(
    data: DatabaseInput,
    choice: KernelChoice,
    test: Annotated[
        str | None, Option(help="Graphs to compare with DATA: a row for each, a column for DATA's.")
    ] = None,
    dtype: Annotated[str, Option(help="float64 or float32.")] = "float64",
    jobs: Jobs = None,
    as_json: JsonFlag = False,
    path: Annotated[Path | None, Option("--output", "-o", help="The .npy file to write.")] = None,
) -> None:
    """Compute a kernel matrix, by default Weisfeiler-Lehman's.

    Beside K.npy, K.rows.csv says which input line each row is; with --test, K.columns.csv does so
    for the columns. Without -o, the matrix's first rows and columns are printed.
    """
    import numpy as np
    import pandas as pd

    from netmine.io.atomic import replacing

    check_folder(path)
    if path is not None and path.suffix != ".npy":
        raise nm.InputError("a kernel matrix is written as .npy.", file=path)
    chosen = choice.build(nm.kernels.WeisfeilerLehman(), dtype=dtype, n_jobs=jobs)
    train = data.load()
    rows = train if test is None else data.load(test, target=None)
    summary = {"kernel": type(chosen).__name__, "shape": [len(rows), len(train)], "dtype": dtype}
    if path is None:
        corner = chosen.fit(train).transform(rows[:_PREVIEW])[:, :_PREVIEW]
        Output(as_json).show(summary, pd.DataFrame(corner).reset_index(names="row"), key="corner")
        note("This is the first corner; -o K.npy writes the whole matrix.")
        return
    matrix = chosen.fit_transform(train) if test is None else chosen.fit(train).transform(rows)
    with replacing(path) as temporary, temporary.open("wb") as file:
        np.save(file, matrix)
    _write_key(rows, path, "row")
    if test is not None:
        _write_key(train, path, "column")
    Output(as_json).show(summary | {"output": str(path)})


def _write_key(database: Any, matrix: Path, axis: str) -> None:
    key = database.table.filter(["line", "name", "smiles"])
    if database.targets is not None:
        key["target"] = database.targets
    nm.io.write_table(key.reset_index(names=axis), matrix.with_suffix(f".{axis}s.csv"))
