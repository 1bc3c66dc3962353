from pathlib import Path
from typing import Annotated, Any

from typer import Option

import netmine as nm
from netmine.cli.inputs import DatabaseInput
from netmine.cli.kernel_choice import KernelChoice
from netmine.cli.options import Jobs, Scheduler
from netmine.cli.output import JsonFlag, Output, note

_PREVIEW = 6


def kernel(
    data: DatabaseInput,
    choice: KernelChoice,
    test: Annotated[
        str | None, Option(help="Graphs to compare with DATA: a row for each, a column for DATA's.")
    ] = None,
    dtype: Annotated[str, Option(help="float64 or float32.")] = "float64",
    memory: Annotated[
        str, Option(metavar="SIZE", help="Memory for blocks, besides the graphs and features.")
    ] = "1GB",
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: JsonFlag = False,
    path: Annotated[
        Path | None, Option("--output", "-o", help="The .npy file or .zarr store to write.")
    ] = None,
) -> None:
    """Compute a kernel matrix, by default Weisfeiler-Lehman's.

    The matrix is written block by block, so it need not fit in memory. K.npy appears only when
    complete. If a run to K.zarr is interrupted, the same command resumes it.

    Beside either, K.rows.csv says which input line each row is; with --test, K.columns.csv does so
    for the columns. Without -o, the matrix's first rows and columns are printed.
    """
    import pandas as pd

    from netmine.kernels.stores import checked_memory, checked_path

    budget = checked_memory(memory)
    if path is not None:
        checked_path(path)
    chosen = choice.build(nm.kernels.WeisfeilerLehman(), dtype=dtype, n_jobs=jobs)
    train = data.load()
    rows = train if test is None else data.load(test, target=False if data.target else None)
    summary = {"kernel": type(chosen).__name__, "shape": [len(rows), len(train)], "dtype": dtype}
    if path is None:
        corner = chosen.fit(train).transform(rows[:_PREVIEW])[:, :_PREVIEW]
        Output(as_json).show(summary, pd.DataFrame(corner).reset_index(names="row"), key="corner")
        note("This is the first corner; -o K.npy writes the whole matrix.")
        return
    written = nm.kernels.write_gram(
        chosen, train, path, None if test is None else rows, memory=budget, client=scheduler
    )
    if written.n_reused:
        note(f"An earlier run had done {written.n_reused:,} of the {written.n_blocks:,} blocks.")
    _write_key(rows, path, "row", data.target)
    if test is not None:
        _write_key(train, path, "column", data.target)
    Output(as_json).show(summary | {"output": str(path)})


def _write_key(database: Any, matrix: Path, axis: str, target: str | None) -> None:
    key = database.table.filter(["line", "name", "smiles"])
    if database.targets is not None:
        key["target"] = database.targets
    elif target in database.table:  # test graphs need not have one
        key["target"] = database.table[target]
    nm.io.write_table(key.reset_index(names=axis), matrix.with_suffix(f".{axis}s.csv"))
