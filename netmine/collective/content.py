"""What nodes say of themselves: their features and table columns, as numbers."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from netmine.collective.known import is_blank
from netmine.core import Graph, InputError
from netmine.core.arrays import Array
from netmine.core.graph import column_of
from netmine.core.memory import require_memory

_MANY_COLUMNS = 20  # from here on, a matrix of mostly zeros is read as counts of words
_WORDS_OF_A_TEXT = 3  # on average; shorter cells are categories or names


class Content(NamedTuple):
    """A row for each node. Either matrix may have no columns."""

    numbers: Array  # measurements, standardised, and categories of few values
    counts: Any  # CSR: words and the like
    present: Array  # whether the node has any content
    columns: list[Any]  # the table columns used


def content_of(
    graph: Graph, target: str | None, columns: Sequence[Any] | str | None, features: bool
) -> Content:
    """Gather the node features, if wanted, and the chosen or else the usable columns."""
    table = _chosen_columns(graph, target, columns)
    blank = {name: is_blank(column) for name, column in table.items()}
    present = np.zeros(graph.n_nodes, bool)
    measured = [name for name, column in table.items() if column.dtype.kind in "biufmM"]
    matrices: list[Any] = [_as_numbers(table[measured])] if measured else []
    if features and graph.node_features is not None:
        matrices.append(graph.node_features)

    numbers = [np.empty((graph.n_nodes, 0), np.float32)]
    counts = [sparse.csr_array((graph.n_nodes, 0), dtype=np.float32)]
    for matrix in matrices:
        if _holds_counts(matrix):
            counts.append(_scaled_counts(matrix))
            present |= np.diff(counts[-1].indptr) > 0
        else:
            dense = matrix.toarray() if sparse.issparse(matrix) else matrix
            numbers.append(standardised(dense, may_share_unit=matrix is graph.node_features))
            present |= np.isfinite(dense).any(axis=1) & bool(numbers[-1].shape[1])
    for name, column in table.drop(columns=measured).items():
        terms = _terms(column.astype(str).where(~blank[name]))
        present |= np.diff(terms.indptr) > 0
        if terms.shape[1] < _MANY_COLUMNS:
            numbers.append(2 * (terms.toarray() - terms.mean(axis=0)))
        else:
            counts.append(terms)
    return Content(np.hstack(numbers), sparse.hstack(counts, "csr"), present, list(table.columns))


def _chosen_columns(graph: Graph, target: str | None, names: Any) -> pd.DataFrame:
    if names is None and target is None:  # the classes may come from any column, so trust none
        names = []
    table = graph.nodes.reset_index(drop=True)
    classes = None if target is None else column_of(table, target, "node column")
    if names is None:
        assert classes is not None
        unknown = is_blank(classes)
        return table[[name for name in table if _is_usable(table[name], classes, unknown)]]
    names = list(names) if pd.api.types.is_list_like(names) else [names]
    names = list(dict.fromkeys(column_of(table, name, "node column").name for name in names))
    if classes is not None and classes.name in names:
        raise InputError(f"{classes.name!r} holds the classes, so it cannot be among the columns.")
    return table[names]


def _is_usable(column: pd.Series, classes: pd.Series, unknown: Array) -> bool:
    """Reject the classes under another name, what only known nodes have, and names."""
    filled = ~is_blank(column)
    if column.name == classes.name or not filled[unknown if unknown.any() else ...].any():
        return False
    if column.dtype.kind == "f" and (column.dropna() % 1).any():
        return True
    values = pd.factorize(column if column.dtype.kind != "O" else column.astype(str))[0]
    n_values = len(np.unique(values[filled]))
    if column.dtype.kind == "O" and n_values == filled.sum():
        return _is_text(column[filled].astype(str))
    both = filled & ~unknown
    pairs = pd.DataFrame({"value": values[both], "class": pd.factorize(classes[both])[0]})
    pairs = pairs.drop_duplicates()
    is_copy = pairs["value"].is_unique and pairs["class"].is_unique and n_values < filled.sum() / 2
    return n_values > 1 and not (is_copy and len(pairs) > 1)


def _as_numbers(table: pd.DataFrame) -> Array:
    timed = {
        name: (column - column.min()).dt.total_seconds()
        for name, column in table.items()
        if column.dtype.kind in "mM"
    }
    columns = [timed.get(name, column) for name, column in table.items()]
    return np.column_stack([column.to_numpy(np.float64, na_value=np.nan) for column in columns])


def _holds_counts(matrix: Any) -> bool:
    """Judge by the values and not by the storage, so that dense and sparse give one result."""
    n_cells = matrix.shape[0] * matrix.shape[1]
    n_filled = matrix.count_nonzero() if sparse.issparse(matrix) else np.count_nonzero(matrix)
    if matrix.shape[1] >= _MANY_COLUMNS and n_filled < n_cells / 4:
        return True
    require_memory(16 * n_cells, "Standardising the node features", "Use fewer of them.")
    return False


def _scaled_counts(matrix: Any) -> Any:
    counts = sparse.csr_array(matrix, copy=True)
    counts.data[~np.isfinite(counts.data)] = 0
    counts.eliminate_zeros()
    counts.data = np.sign(counts.data) * np.log2(1 + abs(counts.data))  # no unit can dominate
    return counts.astype(np.float32)


def standardised(matrix: Array, may_share_unit: bool = False) -> Array:
    """Give each varying column mean 0 and deviation 1. What is missing becomes the mean.

    Many columns of like deviation, as in an embedding, may share a unit: they keep their ratios.
    """
    result = np.zeros(matrix.shape, np.float32)
    deviations = np.zeros(matrix.shape[1])
    for start in range(0, matrix.shape[1], 8):
        part = np.array(matrix[:, start : start + 8].T, order="C")
        for place, column in enumerate(part, start):
            finite = np.isfinite(column)
            values = column[finite]
            if len(values) and values.min() < values.max():
                largest = abs(values).max()
                values /= largest
                column[finite] = (values - values.mean()) / values.std()
                deviations[place] = largest * values.std()
            column[~finite | (deviations[place] == 0)] = 0
        result[:, start : start + 8] = part.T
    if not deviations.all():
        result, deviations = result[:, deviations > 0], deviations[deviations > 0]
    if may_share_unit and len(deviations) >= 10 and deviations.max() < 10 * deviations.min():
        result *= deviations / np.median(deviations)
    return result


def _is_text(cells: pd.Series) -> bool:
    return bool(cells.dropna().head(1000).str.split().str.len().mean() >= _WORDS_OF_A_TEXT)


def _terms(cells: pd.Series) -> Any:
    """Mark each cell's words if they are texts, and else its value: those that nodes share."""
    if cells.nunique() > _MANY_COLUMNS and _is_text(cells):
        cells = cells.str.casefold().str.findall(r"\w+").explode()
    terms = cells.dropna()
    codes, values = pd.factorize(terms, sort=True)
    shape = cells.index[-1] + 1, len(values)
    marks = sparse.csr_array((np.ones(len(codes), np.float32), (terms.index, codes)), shape=shape)
    marks.data[:] = 1
    return marks[:, marks.sum(axis=0) > 1]
