"""The column to predict."""

import pandas as pd

from netmine.core.arrays import Array
from netmine.core.errors import some
from netmine.io.options import Role
from netmine.io.tables import values
from netmine.io.tables.table import Table, key

_USUAL = ("target", "class", "label", "y")
_DESCRIPTIVE = ("line", "name", "smiles", "smilescolumn", "file")


def targets_of(table: Table, asked: Role) -> tuple[Array | None, list[str]]:
    """Return the column asked for, or one whose name says that it is the target, and notes."""
    name = table.choose(asked, "target", _USUAL)
    if name is None:
        others = [name for name in table.columns if key(name) not in _DESCRIPTIVE]
        note = f"No target is chosen; target= picks one of {some(others)}."
        return None, [note] if others and asked is None else []
    notes = [] if isinstance(asked, str) else [f"The target is the column {name!r}."]
    column = pd.Series(values.typed(table.columns[name], table.decimal))
    if column.dtype.kind == "O":
        column = pd.Series(_text_or_numbers(table, name, column), dtype=object).infer_objects()
    if n_missing := int(column.isna().sum()):
        notes.append(f"{n_missing:,} of {len(column):,} rows have no {name!r}.")
    if column.dtype.kind in "biuf":
        return column.to_numpy(), notes
    return column.to_numpy(object, na_value=None), notes


def _text_or_numbers(table: Table, name: str, column: pd.Series) -> Array:
    """Refuse measurements with a few cells of text, which would otherwise pass for classes."""
    texts = values.texts_of(column.to_numpy(object))
    n_numbers = sum(bool(values.NUMBER.fullmatch(text)) for text in texts.distinct)
    measured = any("." in text or "," in text for text in texts.distinct)
    if measured and n_numbers > 0.8 * len(texts.distinct):
        return table.parsed(values.as_numbers, name, "target")
    return column.mask(texts.numbers < 0).to_numpy(object)
