"""Preferential attachment: the product of two degrees."""

import numpy as np

from netmine.core import Graph
from netmine.core.arrays import Array, offsets_of, owners
from netmine.core.runner import cut, run_blocks
from netmine.links.network import are_joined
from netmine.links.ranking import Best


class PreferentialAttachment:
    def __init__(self, graph: Graph, n_jobs: int | None) -> None:
        self.graph, self.n_jobs = graph, n_jobs
        self.degrees = np.diff(graph.indptr).astype(np.float64)

    def score(self, sources: Array, targets: Array) -> Array:
        return self.degrees[sources] * self.degrees[targets]

    def best(self, nodes: Array, k: int) -> Best:
        largest = np.argsort(-self.degrees, kind="stable")[: np.count_nonzero(self.degrees)]
        blocks = cut(len(nodes), 100 * (k + self.degrees[nodes]))
        data = self, largest, nodes, k
        return Best.stacked(run_blocks(_best_block, data, blocks, n_jobs=self.n_jobs))


def _best_block(data: tuple[PreferentialAttachment, Array, Array, int], block: range) -> Best:
    measure, largest, nodes, k = data
    nodes, best = nodes[block.start : block.stop], Best.empty(len(block), k)
    # Only a node and its neighbours can come before its k best among the largest nodes.
    degrees = measure.degrees[nodes].astype(np.int64)
    offsets = offsets_of(np.minimum(degrees + 1 + k, len(largest)) * (degrees > 0))
    rows = owners(offsets)
    targets = largest[np.arange(len(rows)) - offsets[rows]]
    is_open = (targets != nodes[rows]) & ~are_joined(measure.graph, nodes[rows], targets)
    places = np.cumsum(is_open) - 1 - offsets_of(is_open)[offsets[rows]]
    kept = is_open & (places < k)
    rows, places, targets = rows[kept], places[kept], targets[kept]
    best.targets[rows, places] = targets
    best.scores[rows, places] = measure.score(nodes[rows], targets)
    return best
