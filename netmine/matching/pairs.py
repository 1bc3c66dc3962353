"""What the distances between graphs share: comparable inputs, and matrices of bounds."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from netmine.core.arrays import Array, offsets_of
from netmine.core.comparing import comparable, with_labels
from netmine.core.convert import DatabaseLike, GraphLike, as_database, as_graph
from netmine.core.graph import Graph
from netmine.core.memory import require_memory
from netmine.core.runner import cut, iter_blocks
from netmine.matching.structure import Structure, read_only, structure_of

_MOST_PAIRS = 256  # in a block


@dataclass(frozen=True, eq=False, repr=False)
class Distances:
    """Matrices of bounds. `upper` is attained by some mapping, so it serves as the estimate."""

    lower: Array
    upper: Array

    @cached_property
    def exact(self) -> Array:
        return self.lower == self.upper

    def __repr__(self) -> str:
        n_rows, n_columns = self.upper.shape
        return f"<Distances: {n_rows:,} x {n_columns:,}, {np.count_nonzero(self.exact):,} exact>"


def comparable_graphs(
    a: GraphLike, b: GraphLike, node_labels: bool, edge_labels: bool
) -> list[Graph]:
    return _aligned([as_graph(a), as_graph(b)], node_labels, edge_labels)


def comparable_databases(
    database: DatabaseLike, other: DatabaseLike, node_labels: bool, edge_labels: bool
) -> tuple[list[Graph], list[Array]]:
    """Return the graph and the offsets of one database, or of two."""
    parts = [as_database(database)] + ([] if other is None else [as_database(other)])
    graphs = _aligned([part.graph for part in parts], node_labels, edge_labels)
    return graphs, [part.offsets for part in parts]


def joined(parts: list[Graph], offsets: list[Array]) -> tuple[Structure, Array]:
    """Put the members of a second database, if any, after those of the first."""
    graph = structure_of(parts[0])
    if len(parts) == 1:
        return graph, offsets[0]
    other, n_nodes = structure_of(parts[1]), np.int32(len(graph.nodes))
    shifted = other.indptr[1:] + graph.indptr[-1], other.indices + n_nodes, *other[2:]
    graph = read_only(Structure, *map(np.concatenate, zip(graph, shifted, strict=True)))
    return graph, np.concatenate([offsets[0], offsets[1][1:] + n_nodes])


def _aligned(graphs: list[Graph], node_labels: bool, edge_labels: bool) -> list[Graph]:
    graphs = [with_labels(graph, node_labels, edge_labels) for graph in graphs]
    codings = {
        (graph.directed, _coding(graph.node_labels), _coding(graph.edge_labels)) for graph in graphs
    }
    return graphs if len(codings) == 1 else comparable(*graphs)


def _coding(labels: Any) -> tuple[Any, ...] | None:
    return None if labels is None else tuple(labels.values.tolist())


class _Cells(NamedTuple):
    """The cells of a matrix that are to be computed, numbered row by row."""

    starts: Array  # each row's first number
    skipped: Array  # the columns before each row's first cell
    shift: int  # from a column to its graph among the joined ones

    def of(self, block: range) -> tuple[Array, Array]:
        numbers = np.arange(block.start, block.stop)
        rows = np.searchsorted(self.starts, numbers, side="right") - 1
        return rows, numbers - self.starts[rows] + self.skipped[rows]


def all_pairs(
    bound: Callable[[Any, Array], Array],
    data: Any,
    offsets: list[Array],
    n_jobs: int | None,
    client: Any,
    *,
    symmetric: bool = True,
    zero_diagonal: bool = True,
) -> Distances:
    """Fill matrices with `bound(data, pairs)`, which gives a row [lower, upper] for each pair."""
    n_rows, n_columns, square = len(offsets[0]) - 1, len(offsets[-1]) - 1, len(offsets) == 1
    require_memory(17 * n_rows * n_columns, "The matrix of distances", "Compute it in parts.")
    mirrored = square and symmetric
    skipped = (np.arange(n_rows) + zero_diagonal) * mirrored
    cells = _Cells(offsets_of(n_columns - skipped), skipped, 0 if square else n_rows)
    n_pairs = int(cells.starts[-1])
    blocks = cut(n_pairs, 1, min(_MOST_PAIRS, 1 + n_pairs // 64))
    results = iter_blocks(
        _block, (bound, data, cells), blocks, n_jobs=n_jobs, client=client, description="Comparing"
    )
    bounds = np.zeros((2, n_rows, n_columns))
    for block, result in zip(blocks, results, strict=True):
        rows, columns = cells.of(block)
        bounds[:, rows, columns] = result.T
        if mirrored:
            bounds[:, columns, rows] = result.T
    if square and zero_diagonal:
        bounds[:, range(n_rows), range(n_rows)] = 0
    return Distances(*bounds)


def _block(task: tuple[Callable[[Any, Array], Array], Any, _Cells], block: range) -> Array:
    bound, data, cells = task
    rows, columns = cells.of(block)
    return bound(data, np.column_stack([rows, columns + cells.shift]))
