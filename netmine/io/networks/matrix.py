"""Tables that are adjacency matrices."""

from typing import Any

import numpy as np
import pandas as pd

from netmine.core.arrays import Array
from netmine.core.errors import some
from netmine.io.networks.edge_list import KNOWN
from netmine.io.networks.ids import id_array
from netmine.io.networks.network import Network
from netmine.io.tables.cells import Cells
from netmine.io.tables.header import is_number
from netmine.io.tables.table import Table, key
from netmine.io.tables.values import MISSING, as_ids, as_numbers, as_text, spelling, texts_of

_MOST_EDGE_COLUMNS = 4  # source, target, weight, time


def layout_of_cells(cells: Cells) -> tuple[bool, bool] | None:
    """Return whether a matrix names its columns and its rows, or None if this is no matrix."""
    n_rows, first = len(cells.lines), cells.row(0)
    if n_rows > 2 * len(first) + 2:
        return None
    below = [cells.row(row) for row in range(1, min(n_rows, 6))]
    row_names = [cells.text(code) for code in cells.codes[cells.offsets[1:-1]]]
    return _layout(first, row_names, below)


def layout_of_frame(frame: pd.DataFrame) -> pd.DataFrame | None:
    """Return a DataFrame that is a matrix with its row names as a first column, or else None."""
    if not frame.size or len(frame) > frame.shape[1]:
        return None
    if len(frame) == frame.shape[1]:
        frame = frame.set_axis(frame.index.to_flat_index().rename(None)).reset_index(
            names="", allow_duplicates=True
        )
        same = set(frame.iloc[:, 0]) == set(frame.columns[1:])
        if pd.RangeIndex(len(frame)).equals(
            pd.Index(frame.iloc[:, 0])
        ):  # no names but the columns'
            rows = [[spelling(cell) for cell in row[1:]] for row in frame.head(6).to_numpy(object)]
            if not _is_bare_matrix(rows, len(frame)) or _has_edge_names(list(frame.columns)):
                return None
            frame.isetitem(0, list(frame.columns[1:]))
            return frame
        if same:
            return frame
    below = [[cell or "" for cell in as_text(row)] for row in frame.head(5).to_numpy(object)]
    names = [name or "" for name in as_text(frame.iloc[:, 0].to_numpy(object))]
    return (
        frame if _layout(list(map(spelling, frame.columns)), names, below) == (True, True) else None
    )


def _layout(
    first: list[str], row_names: list[str], below: list[list[str]]
) -> tuple[bool, bool] | None:
    if not below or _has_edge_names(first) or not all(_are_entries(row[1:]) for row in below):
        return None
    first = (
        first[: max(i for i, cell in enumerate(first) if cell) + 1] if first[1:2] != [""] else first
    )
    n = len(row_names)
    names = first if len(first) + 1 == len(below[0]) and first[0] else first[1:]
    matching = len(set(map(key, names)) & set(map(key, row_names)))
    labelled = names is first or not is_number(first[0])
    if labelled and 2 * matching > len(names) > 1 and len(set(row_names)) == n:
        if not _are_entries(names) or not first[0] or names is first:
            return True, True
        if names == row_names:
            return True, True
    if _are_entries(first):
        square = len(first) == n + 1 and _is_bare_matrix([first, *below], n + 1)
        if square and len(names) > 3 and names == row_names and len(set(first)) == n + 1:
            return True, True  # a 0 in the corner
        return (False, False) if square else None
    if _are_entries(row_names):
        return (True, False) if len(first) == n and _is_bare_matrix(below, n) else None
    if _are_entries(first[1:]):
        rows = [row[1:] for row in (first, *below)]
        return (False, True) if len(names) == n + 1 and _is_bare_matrix(rows, n + 1) else None
    return (True, True) if len(names) == n > 1 or (not first[0] and len(names) > 2) else None


def _has_edge_names(names: list[Any]) -> bool:
    return sum(key(name) in KNOWN for name in names) > 1


def _are_entries(cells: list[str]) -> bool:
    return all(map(is_entry, cells[:200]))


def is_entry(cell: str) -> bool:
    return not cell or is_number(cell) or cell.lower() in MISSING


def _is_bare_matrix(rows: list[list[str]], size: int) -> bool:
    """A small square of numbers may as well be an edge list, unless it looks like a matrix."""
    if size < 3 or not all(map(_are_entries, rows)):
        return False
    if size > _MOST_EDGE_COLUMNS:
        return True
    hollow = all(not "".join(row[i : i + 1]).strip("0.") for i, row in enumerate(rows))
    return hollow or all(cell in ("0", "1") for row in rows for cell in row)


def network_of(table: Table, names: list[str] | None, has_row_names: bool) -> Network:
    """Read a matrix, given its column names as written. A blank or a zero is no edge."""
    columns = list(table.columns)
    rows = id_array(table.ids(columns.pop(0), "row's name")) if has_row_names else None
    if len(columns) != table.n_rows:
        raise table.error(
            f"an adjacency matrix is square, but this has {table.n_rows:,} rows and "
            f"{len(columns):,} columns. Add what is missing, or pass format='edgelist'.",
            None,
        )
    ids = np.arange(table.n_rows) if rows is None else rows
    order = np.arange(table.n_rows)
    if names is not None and rows is None:
        ids = id_array(as_ids(texts_of(names)))
    elif names is not None:
        order = _pairing(table, as_text(rows), as_text(names))
    table.refuse(pd.Index(ids).duplicated(), "this name is repeated. Give each node its own.")
    sources, targets, weights = [], [], []
    halves = set()  # the triangles that are not left blank
    for target, name in zip(order.tolist(), columns, strict=True):
        entries = table.parsed(as_numbers, name, "entry")
        table.refuse(np.isinf(entries), "an entry is infinite. Give a number, or leave it blank.")
        given = ~np.isnan(entries)
        halves |= {
            half for half, part in enumerate((given[:target], given[target + 1 :])) if part.any()
        }
        sources.append(np.flatnonzero(given & (entries != 0)))
        targets.append(np.full(len(sources[-1]), target))
        weights.append(entries[sources[-1]])
    pairs = np.column_stack([np.concatenate(sources), np.concatenate(targets)])
    network = network_of_entries(ids, pairs, np.concatenate(weights), table)
    network.notes.append("Read as an adjacency matrix; format='edgelist' reads a row an edge.")
    network.is_matrix = len(halves) == 2
    return network


def network_of_entries(ids: Array, pairs: Array, weights: Array, table: Table) -> Network:
    """Make a network that is directed unless it is symmetric, and unweighted if all are ones."""
    columns = {} if (weights == 1).all() else {"weight": weights}
    edges = Table(columns, len(pairs), lambda text, _: table.error(text, None), notes=table.notes)
    return Network(ids, pairs, edges, is_matrix=True)


def _pairing(table: Table, rows: Array, names: Array) -> Array:
    """Return the row that each column pairs with: by name, or else by position."""
    for spell in (str, key):
        index = pd.Index(list(map(spell, rows)))
        if index.is_unique:
            order = index.get_indexer(list(map(spell, names)))
            if (order >= 0).all() and len(set(order)) == len(order):
                return order
    position = {name: row for row, name in enumerate(rows)}
    differing = [i for i, name in enumerate(names) if name != rows[i]]
    if moved := [names[i] for i in differing if names[i] in position]:
        raise table.error(
            f"rows and columns differ in both spelling and order, as at {some(moved, 3)}. Give "
            "them the same names.",
            None,
        )
    table.notes.append(
        f"Rows and columns pair by position, since the columns {some(names[differing], 3)} differ "
        f"from the rows {some(rows[differing], 3)}."
    )
    return np.arange(len(rows))
