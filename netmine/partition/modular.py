"""Communities of high modularity, by igraph's Leiden algorithm."""

import random
import threading

import numpy as np

from netmine.core import GraphLike
from netmine.core.errors import check_integer, check_number
from netmine.core.seeds import generator_of
from netmine.partition.inputs import ties_of
from netmine.partition.result import Partition, largest_first, partition_of

_igraph_generator = threading.Lock()  # igraph has one random generator for the whole process


def leiden(
    graph: GraphLike, *, resolution: float = 1.0, n_iter: int = 2, random_state: int | None = 0
) -> Partition:
    """Find connected communities of high modularity, and their number. Block 0 is the largest.

    A higher `resolution` gives smaller communities; `.modularity` is always that of resolution 1.
    Each of the `n_iter` rounds starts from the last one's result. Direction and self-loops are
    ignored, and an isolated node is a community (Traag, Waltman and van Eck, 2019).

    >>> from netmine import Graph
    >>> triangles = Graph.from_edges([(0, 1), (1, 2), (2, 0), (2, 3), (3, 4), (4, 5), (5, 3)])
    >>> leiden(triangles)
    <Partition: 6 nodes in 2 blocks, cut 1, imbalance 0.000, modularity 0.357>
    """
    import igraph

    graph = ties_of(graph)
    resolution, n_iter = check_number("resolution", resolution), check_integer("n_iter", n_iter, 1)
    seed = int(generator_of(random_state).integers(2**63))
    if not graph.n_edges:
        return partition_of(graph, np.arange(graph.n_nodes))
    network, weights = (
        igraph.Graph(graph.n_nodes, np.column_stack(graph.endpoints())),
        graph.weights,
    )
    if weights is not None:  # igraph's randomness is set for weights near 1
        weights = weights[graph.edge_arcs()] / weights.mean()
    with _igraph_generator:
        igraph.set_random_number_generator(random.Random(seed))
        try:
            found = network.community_leiden(
                "modularity", weights, resolution=resolution, n_iterations=n_iter
            )
        finally:
            igraph.set_random_number_generator(random)
    return partition_of(graph, largest_first(np.array(found.membership)))
