"""Range search and nearest neighbours by edit distance, with the cheap bounds first."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from netmine.core.arrays import Array
from netmine.core.convert import DatabaseLike, GraphLike, as_graph, is_one_graph
from netmine.core.errors import check_integer, check_number
from netmine.core.runner import cut, run_blocks
from netmine.matching.clock import Clock, checked_timeout
from netmine.matching.edit.costs import Costs, as_costs
from netmine.matching.edit.screening import Screen
from netmine.matching.edit.solver import UNBOUNDED, bounds_of
from netmine.matching.edit.workspace import Graphs, side_by_side
from netmine.matching.pairs import comparable_databases

_BATCH = 64


@dataclass(frozen=True, eq=False)
class Neighbors:
    """Positions in a database, nearest first, and bounds on their distances.

    `exact` is true where both the distance and the place in the list are certain. As an array or
    a sequence, it gives the positions, so `database[neighbors]` works.
    """

    positions: Array
    lower: Array
    upper: Array
    exact: Array

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, item: Any) -> Any:
        return self.positions[item]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.positions, dtype=dtype, copy=copy)


class _Search(NamedTuple):
    graphs: Graphs  # the queries, then the database
    n_queries: int
    seconds: float

    def bounds(self, query: int, positions: Array, ceiling: int, seconds: float) -> Array:
        pairs = np.column_stack([np.full(len(positions), query), positions + self.n_queries])
        return bounds_of(self.graphs, pairs, seconds, ceiling)


def within_distance(
    database: DatabaseLike,
    query: GraphLike,
    radius: float,
    *,
    costs: Costs = None,
    node_labels: bool = True,
    edge_labels: bool = True,
    timeout: float | None = 10,
    n_jobs: int | None = None,
    client: Any = None,
) -> Neighbors:
    """Find all graphs that the query can be edited into for at most `radius`.

    If after `timeout` seconds a graph is neither known to be in range nor out of it, this raises
    `TimeoutError`. `client` is a Dask client or a scheduler's address.

    >>> found = within_distance(["CCCCCC", "CCN", "OCC"], "CCO", 2)
    >>> found.positions.tolist(), found.upper.tolist()
    ([2, 1], [0.0, 1.0])
    """
    search = _search_of(database, as_graph(query), costs, node_labels, edge_labels, timeout)
    ceiling = search.graphs.prices.at_most(check_number("radius", radius))
    positions = np.flatnonzero(Screen(search.graphs).lower_bounds(0)[1:] <= ceiling)
    blocks = [positions[block] for block in cut(len(positions), 1, _BATCH)]
    found = run_blocks(
        _in_range, (search, ceiling), blocks, n_jobs=n_jobs, client=client, description="Searching"
    )
    bounds = np.concatenate([np.empty((0, 2), np.int64), *found])
    inside = bounds[:, 1] <= ceiling
    return _neighbors(search, _ranked(positions[inside], bounds[inside], len(positions)))


def nearest_neighbors(
    database: DatabaseLike,
    queries: GraphLike | DatabaseLike,
    k: int = 5,
    *,
    costs: Costs = None,
    node_labels: bool = True,
    edge_labels: bool = True,
    timeout: float | None = 1,
    n_jobs: int | None = None,
    client: Any = None,
) -> Neighbors:
    """Find the `k` graphs that a query is cheapest to edit into; of equals, the earliest.

    For a collection of queries, the arrays have a row each. A database of fewer than `k` graphs
    gives all. Where a pair takes over `timeout` seconds, its upper bound ranks it. With `client`,
    a Dask client or a scheduler's address, the queries are shared out among its workers.

    >>> nearest_neighbors(["CCCCCC", "CCN", "OCC"], ["CCO", "CCCCC"], k=1).positions.tolist()
    [[2], [0]]
    """
    search = _search_of(database, queries, costs, node_labels, edge_labels, timeout)
    k = min(check_integer("k", k, low=1), len(search.graphs.offsets) - 1 - search.n_queries)
    data, blocks = (search, Screen(search.graphs), k), range(search.n_queries)
    found = run_blocks(
        _nearest, data, blocks, n_jobs=n_jobs, client=client, description="Searching"
    )
    ranked = np.array(found, np.int64).reshape(len(found), 4, k).swapaxes(0, 1)
    return _neighbors(search, ranked[:, 0] if is_one_graph(queries) else ranked)


def _search_of(
    database: DatabaseLike,
    queries: DatabaseLike,
    costs: Costs,
    node_labels: bool,
    edge_labels: bool,
    timeout: float | None,
) -> _Search:
    parts, offsets = comparable_databases(queries, database, node_labels, edge_labels)
    graphs = side_by_side(parts, offsets, as_costs(costs))
    return _Search(graphs, len(offsets[0]) - 1, checked_timeout(timeout))


def _in_range(data: tuple[_Search, int], positions: Array) -> Array:
    search, ceiling = data
    bounds = search.bounds(0, positions, ceiling, search.seconds)
    if ((bounds[:, 0] <= ceiling) & (bounds[:, 1] > ceiling)).any():
        raise Clock(search.seconds).error()
    return bounds


def _nearest(data: tuple[_Search, Screen, int], query: int) -> Array:
    """Glance at graphs while they may beat the k-th best, and then settle those that still may."""
    search, screen, k = data
    lower = screen.lower_bounds(query)[search.n_queries :]
    bounds = np.column_stack([lower, np.full(len(lower), UNBOUNDED)])
    best = np.empty(0, np.int64)
    for column, seconds in ((0, 0), (1, search.seconds))[: 2 if search.seconds else 1]:
        waiting, size = np.argsort(bounds[:, column], kind="stable"), 1 if seconds else k
        while True:
            ceiling = bounds[best[-1], 1] if len(best) else UNBOUNDED
            lower, upper = bounds[waiting].T
            waiting = waiting[(lower <= ceiling) & (lower < upper)]
            if not len(waiting):
                break
            batch, waiting, size = waiting[:size], waiting[size:], min(2 * size, _BATCH)
            found = search.bounds(query, batch, ceiling, seconds)
            bounds[batch, 0] = np.maximum(bounds[batch, 0], found[:, 0])
            bounds[batch, 1] = np.minimum(bounds[batch, 1], found[:, 1])
            best = np.union1d(best, batch)
            best = best[np.argsort(bounds[best, 1], kind="stable")[:k]]
    return _ranked(np.arange(len(bounds)), bounds, k)


def _ranked(positions: Array, bounds: Array, k: int) -> Array:
    """Return the first k as rows: positions, lower and upper prices, and certainty."""
    order = np.argsort(bounds[:, 1], kind="stable")
    positions, (lower, upper) = positions[order], bounds[order].T
    # A place is certain if neither this graph nor any later one might come before it.
    hoped = np.argsort(np.lexsort((positions, lower)))
    certain = (lower == upper) & (np.minimum.accumulate(hoped[::-1])[::-1] == hoped)
    return np.array([positions, lower, upper, certain])[:, :k]


def _neighbors(search: _Search, ranked: Array) -> Neighbors:
    lower, upper = search.graphs.prices.as_cost(ranked[1:3])
    return Neighbors(ranked[0], lower, upper, ranked[3] > 0)
