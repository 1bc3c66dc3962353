"""Automorphisms and canonical labelling by BLISS (Junttila and Kaski, 2007), through igraph."""

from typing import Any

import numpy as np

from netmine.core.arrays import Array, owners
from netmine.matching.structure import LOW, Structure


def automorphism_generators(graph: Structure) -> Array:
    """Return permutations, one a row, that generate all automorphisms."""
    encoded, colors = _coloured(graph)
    generators = encoded.automorphism_group(color=colors)
    return np.array(generators, np.int64).reshape(-1, len(colors))[:, : len(graph.nodes)]


def canonical_order(graph: Structure) -> Array:
    """List the nodes so that isomorphic graphs become equal."""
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
