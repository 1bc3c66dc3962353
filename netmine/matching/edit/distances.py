"""The edit distance of two graphs, and of all pairs."""

from typing import Any

import numpy as np

from netmine.core.arrays import Array
from netmine.core.convert import DatabaseLike, GraphLike
from netmine.matching.clock import checked_timeout
from netmine.matching.edit.costs import Costs, as_costs
from netmine.matching.edit.path import EditDistance, operations_of
from netmine.matching.edit.solver import best_mapping, bounds_of
from netmine.matching.edit.workspace import Graphs, side_by_side
from netmine.matching.pairs import Distances, all_pairs, comparable_databases, comparable_graphs


def edit_distance(
    a: GraphLike,
    b: GraphLike,
    costs: Costs = None,
    timeout: float | None = 10,
    *,
    node_labels: bool = True,
    edge_labels: bool = True,
) -> EditDistance:
    """Return the least cost of editing `a` into `b`, with the operations that do it.

    Nodes and edges are deleted, inserted or given another label, each at most once, and by
    default each for 1; see `EditCosts`. Deleting a node also pays for its edges. After `timeout`
    seconds the result has the bounds found so far, and `exact=False`.

    >>> result = edit_distance("CCO", "CC(=O)N")
    >>> result
    EditDistance(lower=3.0, upper=3.0, exact=True)
    >>> sum(step.cost for step in result.operations)
    3.0
    """
    costs, parts = as_costs(costs), comparable_graphs(a, b, node_labels, edge_labels)
    graphs = side_by_side(parts, [np.array([0, part.n_nodes]) for part in parts], costs)
    lower, upper, images = best_mapping(graphs, checked_timeout(timeout))
    first_ids, second_ids = (part.node_ids.tolist() for part in parts)
    return EditDistance(
        graphs.prices.as_cost(lower),
        graphs.prices.as_cost(upper),
        lower == upper,
        {first_ids[node]: second_ids[image] for node, image in images.items()},
        operations_of(parts[0], parts[1], images, costs),
    )


def edit_distances(
    database: DatabaseLike,
    other: DatabaseLike = None,
    timeout: float | None = 1,
    *,
    costs: Costs = None,
    node_labels: bool = True,
    edge_labels: bool = True,
    n_jobs: int | None = None,
    client: Any = None,
) -> Distances:
    """Bound the edit distance from each graph of `database` to each of `other`, or of itself.

    `timeout` is in seconds a pair. With 0, each pair gets a short, fixed amount of work, so that
    the bounds are the same on every run. `client` is a Dask client or a scheduler's address.

    >>> edit_distances(["CCO", "CCN", "C"]).upper.tolist()
    [[0.0, 1.0, 4.0], [1.0, 0.0, 4.0], [4.0, 4.0, 0.0]]
    """
    parts, offsets = comparable_databases(database, other, node_labels, edge_labels)
    graphs = side_by_side(parts, offsets, as_costs(costs))
    data = graphs, checked_timeout(timeout)
    return all_pairs(_bound_pairs, data, offsets, n_jobs, client, symmetric=graphs.prices.symmetric)


def _bound_pairs(data: tuple[Graphs, float], pairs: Array) -> Array:
    graphs, seconds = data
    return graphs.prices.as_cost(bounds_of(graphs, pairs, seconds))
