"""Lay predictions beside the input's own rows."""

import pandas as pd

from netmine.core import GraphDatabase


def beside_input(database: GraphDatabase, predictions: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each input row, in order. A rejected one has its `reason` and no values."""
    taken = {name: f"{name}_column" for name in [*predictions, "reason"]}
    rows = database.table.rename(columns=taken)
    if not len(database.rejected):
        return rows.join(predictions).assign(reason=None)
    # Nullable types keep whole numbers and flags as they are beside the gaps.
    exact = predictions.select_dtypes(["integer", "bool"]).convert_dtypes()
    rows = rows.join(predictions.astype(exact.dtypes))
    del taken["reason"]
    rows = pd.concat([rows, database.rejected.rename(columns=taken)])
    return rows.sort_values("line", kind="stable", ignore_index=True)
