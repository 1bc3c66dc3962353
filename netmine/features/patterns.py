"""Patterns as a database: built from the search's output, compared, and named."""

from itertools import pairwise

import numpy as np

from netmine.core import Graph, GraphDatabase
from netmine.core.arrays import Array, offsets_of, owners, runs
from netmine.core.labels import Labels
from netmine.core.memory import require_memory
from netmine.core.runner import cut
from netmine.core.smiles import smiles_of
from netmine.core.traversal import component_labels
from netmine.features.gspan.arcs import EdgeTypes
from netmine.features.gspan.miner import ADVICE


def patterns_of(last_edges: Array, types: EdgeTypes, mined: GraphDatabase) -> GraphDatabase:
    """Spell out patterns that are given, in depth-first order, by their last edges."""
    n_edges, n_patterns = last_edges["n_edges"], len(last_edges)
    require_memory(200 * int(n_edges.sum()), f"Holding {n_patterns:,} patterns", ADVICE)
    edge_offsets, offsets = offsets_of(n_edges), offsets_of(last_edges["target"] + 1)
    pattern = owners(edge_offsets)
    # A pattern's edge number d is the last edge of the latest pattern that has d edges.
    keys = np.sort(n_edges.astype(np.int64) * n_patterns + np.arange(n_patterns))
    wanted = (np.arange(len(pattern)) - edge_offsets[pattern] + 1) * n_patterns + pattern
    edges = last_edges[keys[np.searchsorted(keys, wanted, side="right") - 1] % max(n_patterns, 1)]
    pairs = np.column_stack((edges["source"], edges["target"])) + offsets[pattern, None]
    rank, turned = edges["kind"] >> 1, (edges["kind"] & 1).astype(bool)
    pairs[turned] = pairs[turned, ::-1]
    codes = np.empty(offsets[-1], np.int32)
    codes[pairs[:, 0]], codes[pairs[:, 1]] = types.first[rank], types.second[rank]
    nodes, links = mined.graph.node_labels, mined.graph.edge_labels
    graph = Graph.from_edges(
        pairs,
        len(codes),
        mined.directed,
        node_labels=None if nodes is None else Labels(codes, nodes.values),
        edge_labels=None if links is None else Labels(types.label[rank], links.values),
    )
    molecules = mined.reading.get("molecules") and nodes is not None and links is not None
    reading = {"molecules": True} if molecules and not mined.directed else {}
    return GraphDatabase(graph=graph, offsets=offsets, reading=reading)


def largest_support_above(patterns: GraphDatabase, support: Array) -> Array:
    """Return, for each pattern, the highest support of those that add an edge to it, or 0."""
    from netmine.matching import isomorphism_classes

    n_edges, above = patterns.edge_counts, np.zeros_like(support)
    for size in range(1, n_edges.max(initial=0)):
        smaller, larger = np.flatnonzero(n_edges == size), np.flatnonzero(n_edges == size + 1)
        for part in cut(len(larger), size**2, block_cost=max(5e6, 5 * size * len(smaller))):
            chosen = larger[part.start : part.stop]
            pieces, origins = _without_an_edge(patterns[chosen])
            classes = isomorphism_classes(GraphDatabase.concatenate([patterns[smaller], pieces]))
            highest = np.zeros(len(classes), support.dtype)
            np.maximum.at(highest, classes[len(smaller) :], support[chosen][origins])
            above[smaller] = np.maximum(above[smaller], highest[classes[: len(smaller)]])
    return above


def _without_an_edge(patterns: GraphDatabase) -> tuple[GraphDatabase, Array]:
    """Return a copy of a pattern for each edge that it can lose and stay connected.

    A node that is left bare goes too. Also return the pattern that each copy comes from.
    """
    graph, counts = patterns.graph, patterns.edge_counts
    ends, origins = np.column_stack(graph.endpoints()), owners(offsets_of(counts))
    degrees = np.bincount(ends.ravel(), minlength=graph.n_nodes)
    # A tree can lose only a leaf's edge, which spares most of the copies.
    lost = np.flatnonzero((degrees[ends] == 1).any(axis=1) | (counts >= patterns.sizes)[origins])
    origins = origins[lost]
    edges, edge_offsets = runs(offsets_of(counts), origins)
    nodes, offsets = runs(patterns.offsets, origins)
    copy = owners(edge_offsets)
    kept = edges != lost[copy]
    pairs = ends[edges[kept]] + (offsets[:-1] - patterns.offsets[origins])[copy[kept], None]
    used = np.bincount(pairs.ravel(), minlength=len(nodes)) > 0
    links = None if graph.edge_labels is None else graph.edge_labels.take(graph.edge_arcs())
    union = Graph.from_edges(
        (np.cumsum(used) - 1)[pairs],
        int(used.sum()),
        graph.directed,
        node_labels=None if graph.node_labels is None else graph.node_labels.take(nodes[used]),
        edge_labels=None if links is None else links.take(edges[kept]),
    )
    copies = GraphDatabase(graph=union, offsets=offsets_of(used)[offsets])
    components = component_labels(union)
    whole = np.add.reduceat(components, copies.offsets[:-1]) == (
        components[copies.offsets[:-1]] * copies.sizes
    )
    return copies[whole], origins[whole]


def pattern_names(patterns: GraphDatabase) -> list[str]:
    """Return SMILES for fragments of molecules, and else text such as `A B B: 0-1 x, 1-2 y`."""
    if patterns.reading.get("molecules"):
        return [smiles_of(pattern) for pattern in patterns]
    graph, arrow = patterns.graph, ">" if patterns.directed else "-"
    edge_offsets = offsets_of(patterns.edge_counts)
    ends = np.column_stack(graph.endpoints()) - patterns.offsets[owners(edge_offsets), None]
    edges = [f"{source}{arrow}{target}" for source, target in ends.tolist()]
    if graph.edge_labels is not None:
        labels = graph.edge_labels.take(graph.edge_arcs())
        edges = [f"{edge} {label}" for edge, label in zip(edges, labels, strict=True)]
    names = [", ".join(edges[start:end]) for start, end in pairwise(edge_offsets.tolist())]
    if graph.node_labels is None:
        return names
    nodes, bounds = list(map(str, graph.node_labels)), pairwise(patterns.offsets.tolist())
    return [f"{' '.join(nodes[a:b])}: {name}" for (a, b), name in zip(bounds, names, strict=True)]
