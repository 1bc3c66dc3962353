"""Automorphisms and canonical labelling by BLISS (Junttila and Kaski, 2007), through igraph."""

import math
import time
from itertools import pairwise
from typing import Any

import numpy as np

from netmine.core.arrays import Array, group_by, owners
from netmine.core.graph import Graph
from netmine.core.traversal import component_labels
from netmine.matching.clock import Clock
from netmine.matching.structure import LOW, Structure

_ALWAYS_QUICK = 100  # nodes


def automorphism_generators(graph: Structure) -> Array:
    """Return permutations, one a row, that generate all automorphisms."""
    encoded, colors = _coloured(graph)
    generators = encoded.automorphism_group(color=colors)
    return np.array(generators, np.int64).reshape(-1, len(colors))[:, : len(graph.nodes)]


def canonical_orders(graphs: list[Structure], clock: Clock) -> list[Array]:
    """List each graph's nodes so that isomorphic graphs become equal."""
    if clock.seconds == math.inf or all(len(graph.nodes) <= _ALWAYS_QUICK for graph in graphs):
        return _orders(graphs)
    # BLISS has no time limit of its own, but a process can be ended.
    from joblib.externals.loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(1)
    try:
        with clock.paused():
            pool.submit(_by_components, graphs[0].member(0, 0)).result()
        # One job, and a started one: loky fails to shut down with jobs queued or cancelled.
        job = pool.submit(_orders, graphs)
        while not (job.running() or job.done()):
            time.sleep(0.001)
        return job.result(timeout=max(clock.left(), 0))
    except TimeoutError:
        raise clock.error() from None
    finally:
        pool.shutdown(kill_workers=True)


def _orders(graphs: list[Structure]) -> list[Array]:
    return [_by_components(graph) for graph in graphs]


def _by_components(graph: Structure) -> Array:
    """Order each component, and then the components: BLISS is slow on many equal ones."""
    labels = component_labels(Graph(indptr=graph.indptr, indices=graph.indices))
    nodes, offsets = group_by(labels, labels.max(initial=-1) + 1)
    grouped, forms = graph.reordered(nodes), []
    for first, end in pairwise(offsets.tolist()):
        component = grouped.member(first, end)
        order = _canonical_order(component)
        forms.append(
            ([part.tobytes() for part in component.reordered(order)], (first + order).tolist())
        )
    return nodes[[node for _, order in sorted(forms) for node in order]]


def _canonical_order(graph: Structure) -> Array:
    encoded, colors = _coloured(graph)
    encoded.vs["node"] = range(len(colors))
    canonical = encoded.permute_vertices(encoded.canonical_permutation(color=colors))
    order = np.array(canonical.vs["node"])
    return order[order < len(graph.nodes)]


def _coloured(graph: Structure) -> tuple[Any, list[int]]:
    """BLISS knows node colours only, so where edges differ, each arc passes through a new node."""
    import igraph

    n_nodes = len(graph.nodes)
    colors = np.unique(graph.nodes, return_inverse=True)[1]
    sources, targets, relations = owners(graph.indptr), graph.indices, graph.relations
    if (relations == relations[:1]).all():
        pairs = np.column_stack([sources, targets])[sources < targets]
        return igraph.Graph(n_nodes, pairs.tolist()), colors.tolist()
    arcs = np.flatnonzero(relations & LOW)
    middles = n_nodes + np.arange(len(arcs))
    pairs = np.column_stack([sources[arcs], middles, middles, targets[arcs]]).reshape(-1, 2)
    arc_colors = n_nodes + np.unique(relations[arcs] & LOW, return_inverse=True)[1]
    encoded = igraph.Graph(n_nodes + len(arcs), pairs.tolist(), directed=True)
    return encoded, [*colors.tolist(), *arc_colors.tolist()]
