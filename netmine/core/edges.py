"""From rows of an edge list to sorted arcs: the one place where repeated edges merge."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from netmine.core.arrays import Array, frozen, group_by
from netmine.core.errors import some
from netmine.core.jit import compiled


class Edges(NamedTuple):
    """The distinct edges of a list, sorted. An undirected edge has `source <= target`."""

    sources: Array
    targets: Array
    first_row: Array  # for each edge
    edge_of_row: Array

    @property
    def repeated(self) -> bool:
        return len(self.first_row) < len(self.edge_of_row)

    def total(self, values: Array | None) -> Array:
        """Add up a value of the rows for each edge, or count the rows."""
        return np.bincount(self.edge_of_row, values, len(self.first_row))

    def disagreeing_rows(self, codes: Array) -> Array:
        """Return the rows whose code is not that of their edge's first row."""
        return np.flatnonzero(codes != codes[self.first_row][self.edge_of_row])


def distinct_edges(sources: Array, targets: Array, n_nodes: int, directed: bool) -> Edges:
    """Group the rows that name the same edge, in linear time."""
    if not directed:
        sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
    rows = group_by(sources, n_nodes, group_by(targets, n_nodes)[0])[0]
    edges = Edges(*(np.empty(len(rows), np.int32) for _ in range(4)))
    n_edges = _number_edges(frozen(sources, np.int32), frozen(targets, np.int32), rows, *edges)
    return Edges._make([*(column[:n_edges] for column in edges[:3]), edges.edge_of_row])


def is_mirrored(edges: Edges, sources: Array, targets: Array, *values: Array | None) -> bool:
    """Tell whether undirected rows give every edge in both directions, with equal values."""
    sign = (sources < targets).view(np.int8) - (sources > targets).view(np.int8)
    if not edges.repeated or not sign.any() or sign.sum(dtype=np.int64) or edges.total(sign).any():
        return False
    return all(
        (abs(edges.total(sign * column)) <= 1e-12 * edges.total(abs(column))).all()
        for column in values
        if column is not None
    )


def is_symmetric(sources: Array, targets: Array, n_nodes: int, weights: Array | None) -> bool:
    """Tell whether each arc has an opposite one of the same weight."""
    edges = distinct_edges(sources, targets, n_nodes, directed=False)
    return bool((sources == targets).all()) or is_mirrored(edges, sources, targets, weights)


def are_unequal_both_ways(sources: Array, targets: Array, n_nodes: int, weights: Array) -> bool:
    """Tell whether some pair is listed in both directions, with different total weights."""
    edges = distinct_edges(sources, targets, n_nodes, directed=False)
    if not edges.repeated:
        return False
    rising, falling = sources < targets, sources > targets
    both = (edges.total(rising) > 0) & (edges.total(falling) > 0)
    gaps = abs(edges.total(weights * rising) - edges.total(weights * falling))
    return bool((both & (gaps > 1e-12 * edges.total(abs(weights)))).any())


def first_values(edges: Edges, columns: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Give each edge the columns of its first row, with a note on those that lose values."""
    varying = [
        name
        for name, column in columns.items()
        if edges.repeated and len(edges.disagreeing_rows(pd.factorize(column.astype(str))[0]))
    ]
    note = f"Repeats of an edge differ in {some(varying)}: each edge has its first row's value."
    return columns.take(edges.first_row).reset_index(drop=True), [note] if varying else []


def arcs_of(
    sources: Array, targets: Array, n_nodes: int, directed: bool
) -> tuple[Array, Array, Array]:
    """Return `indptr`, `indices` and each arc's edge, for distinct edges in sorted order."""
    n_arcs = len(sources) + (0 if directed else np.count_nonzero(sources != targets))
    indptr = np.zeros(n_nodes + 2, np.int64)
    indices, edge_of_arc = np.empty(n_arcs, np.int32), np.empty(n_arcs, np.int32)
    _fill_arcs(
        frozen(sources, np.int32), frozen(targets, np.int32), directed, indptr, indices, edge_of_arc
    )
    return indptr[:-1], indices, edge_of_arc


@compiled(allocates=False)
def _number_edges(
    row_sources: Array,
    row_targets: Array,
    sorted_rows: Array,
    sources: Array,
    targets: Array,
    first_row: Array,
    edge_of_row: Array,
) -> int:
    edge = -1
    for row in sorted_rows:
        source, target = row_sources[row], row_targets[row]
        if edge < 0 or source != sources[edge] or target != targets[edge]:
            edge += 1
            sources[edge], targets[edge], first_row[edge] = source, target, row
        edge_of_row[row] = edge
    return edge + 1


@compiled(allocates=False)
def _fill_arcs(
    sources: Array, targets: Array, directed: bool, indptr: Array, indices: Array, edge_of: Array
) -> None:
    # A node meets its lower neighbours before its own edges, so every row comes out sorted.
    for edge in range(len(sources)):
        indptr[sources[edge] + 2] += 1
        if not directed and sources[edge] != targets[edge]:
            indptr[targets[edge] + 2] += 1
    for node in range(2, len(indptr)):
        indptr[node] += indptr[node - 1]
    for edge in range(len(sources)):
        source, target = sources[edge], targets[edge]
        for _ in range(1 if directed or source == target else 2):
            arc = indptr[source + 1]
            indptr[source + 1] = arc + 1
            indices[arc], edge_of[arc] = target, edge
            source, target = target, source
