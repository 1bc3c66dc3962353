"""The column to predict."""

import numpy as np
import pandas as pd

from netmine.core.arrays import Array
from netmine.io.options import Role
from netmine.io.tables import values
from netmine.io.tables.table import Table

_USUAL = ("target", "class", "label", "y")
_MOST_CLASSES = 10  # more integers than these, beside text, are measurements


def targets_of(table: Table, asked: Role) -> tuple[Array | None, list[str]]:
    """Return the column asked for, or one whose name says that it is the target, and notes."""
    name = table.choose(asked, "target", _USUAL)
    if name is None:
        return None, []
    notes = [] if isinstance(asked, str) else [f"The target is the column {name!r}."]
    targets = pd.Series(values.typed(table.columns[name], table.decimal))
    if targets.dtype.kind == "O":
        targets = pd.Series(_classes_or_numbers(table, name, targets)).infer_objects()
    if targets.dtype.kind == "f":
        table.refuse(np.isinf(targets), "the target is infinite. Give a number, or leave it blank.")
    if n_missing := int(targets.isna().sum()):
        notes.append(f"{n_missing:,} of {len(targets):,} rows have no {name!r}.")
    if targets.dtype.kind in "biuf" and (not n_missing or isinstance(targets.dtype, np.dtype)):
        return targets.to_numpy(), notes
    return targets.to_numpy(object, na_value=None), notes


def _classes_or_numbers(table: Table, name: str, column: pd.Series) -> Array:
    """Refuse numbers with odd cells such as ">10", which would make classes of them all."""
    texts = values.texts_of(column.to_numpy(object))
    absent = np.array([text.lower() in values.ABSENT for text in texts.distinct], bool)
    numeric = np.array([bool(values.NUMBER.fullmatch(text)) for text in texts.distinct], bool)
    counts = np.bincount(texts.numbers[texts.numbers >= 0], minlength=len(numeric))
    odd = ~numeric & ~absent
    decimals = any("." in text or "," in text for text in texts.distinct[numeric])
    measured = (decimals or numeric.sum() > _MOST_CLASSES) and numeric.sum() >= odd.sum()
    stray = counts[odd].max(initial=0) == 1 and counts[numeric].sum() > 4 * odd.sum()
    if stray or (measured and (decimals or odd.any())):
        return table.parsed(values.as_numbers, name, "target")
    return column.mask(texts.spread(absent, True)).to_numpy(object)
