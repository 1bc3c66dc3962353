"""Write a table as CSV or TSV."""

import os
import re
from pathlib import Path
from typing import Any

import pandas as pd

from netmine.core.errors import InputError
from netmine.io.atomic import replacing
from netmine.io.source import compressed, uncompressed_name
from netmine.io.tables.sheet import WORKBOOKS

# What a spreadsheet runs as a formula, or would after losing the apostrophes. Numbers are safe.
# The relation '=' in ChEMBL's tables is no guarded formula.
ESCAPED = re.compile(r"(?!'*='\Z)'*\s*(?![-+]?\d*\.?\d+([eE][-+]?\d+)?\Z)([=@]|[-+].)", re.S)


def write_table(table: pd.DataFrame, path: str | os.PathLike[str]) -> None:
    """Write a DataFrame without its index: with tabs for .tsv, and otherwise with commas.

    The file is UTF-8, is compressed if its name ends in .gz, and replaces an old one only once
    it is whole. Text that a spreadsheet would run as a formula gets a leading apostrophe, which
    netmine's readers remove.
    """
    check_table_name(path)
    content = compressed(table_text(table, path).encode(errors="replace"), path)
    with replacing(path) as temporary:
        temporary.write_bytes(content)


def check_table_name(path: str | os.PathLike[str]) -> None:
    """Refuse a name that promises another format."""
    suffix = Path(uncompressed_name(path)).suffix.lower()
    if suffix not in ("", ".csv", ".tsv", ".tab", ".txt"):
        raise InputError(f"a table cannot be written as {suffix}. Use .csv or .tsv.", file=path)


def table_text(table: pd.DataFrame, path: str | os.PathLike[str]) -> str:
    suffix = Path(uncompressed_name(path)).suffix.lower()
    if suffix in (*WORKBOOKS, ".json", ".npy", ".npz", ".parquet", ".zip"):
        check_table_name(path)
    safe = table.copy(deep=False)
    for position, dtype in enumerate(table.dtypes):
        if dtype.kind == "O":
            safe.isetitem(position, _guarded_column(table.iloc[:, position]))
    safe.columns = pd.Index([_guarded(name) for name in table.columns], tupleize_cols=False)
    separator = "\t" if suffix in (".tsv", ".tab") else ","
    return safe.to_csv(sep=separator, index=False, lineterminator="\n")


def _guarded(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if "\r" in value:  # the csv module would leave it unquoted, and so start a new row
        value = re.sub("\r\n?", "\n", value)
    return f"'{value}" if ESCAPED.match(value) else value


def _guarded_column(column: pd.Series) -> pd.Series:
    values = column.tolist()
    risky = {value for value in values if isinstance(value, str)}
    changes = {text: guarded for text in risky if (guarded := _guarded(text)) != text}
    if not changes:
        return column
    values = [changes.get(value, value) if isinstance(value, str) else value for value in values]
    return pd.Series(values, index=column.index, dtype=object)
