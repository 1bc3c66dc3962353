"""Lay predictions beside the input's own rows."""

import pandas as pd

from netmine.core import GraphDatabase


def beside_input(database: GraphDatabase, predictions: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each input row, in order. A rejected one has its `reason` and no values."""
    taken = {name: f"{name}_column" for name in [*predictions, "reason"]}
    # Nullable types keep whole numbers and flags as they are beside the gaps.
    rows = database.table.rename(columns=taken).join(
        predictions.convert_dtypes(convert_floating=False)
    )
    if not len(database.rejected):
        return rows.assign(reason=None)
    del taken["reason"]
    rows = pd.concat([rows, database.rejected.rename(columns=taken)])
    return rows.sort_values("line", kind="stable", ignore_index=True)
