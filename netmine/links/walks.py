"""Scores from the walks between two nodes: Katz, personalised PageRank and short random walks."""

import numpy as np

from netmine.core import Graph, InputError
from netmine.core.arrays import Array, frozen, group_by
from netmine.core.errors import check_integer, check_number
from netmine.core.memory import require_memory
from netmine.core.runner import BLOCK_COST, checkpoint, cut, run_blocks
from netmine.core.traversal import component_labels
from netmine.links.ranking import Best
from netmine.links.spreading import Flow, Queries, Scratch, advance
from netmine.metrics.eigen import leading
from netmine.partition.inputs import degrees_of

_FINE = 1e-7  # below this tolerance, over-relaxation saves more rounds than it costs


class Walks:
    """A symmetric score that a spread from either node of a pair gives."""

    def __init__(self, flow: Flow, tol: float, n_jobs: int | None) -> None:
        self.flow, self.n_jobs = flow, n_jobs
        self.n_nodes = len(flow.limits)
        n_rounds = flow.n_steps or 20
        self.source_cost = 300 + 3 * min(len(flow.indices) * n_rounds, 2 / tol)
        self.block_cost = max(BLOCK_COST, 200 * self.n_nodes)  # pays for a block's scratch space

    def score(self, sources: Array, targets: Array) -> Array:
        # Start from the end that more pairs have, so that few spreads serve all.
        uses = np.bincount(np.concatenate([sources, targets]))
        swap = uses[sources] < uses[targets]
        terms = self.terms(np.where(swap, targets, sources), np.where(swap, sources, targets))
        return np.maximum(terms.sum(axis=1), 0)

    def terms(self, sources: Array, targets: Array) -> Array:
        """Spread from the sources. A column holds the walks of 0, 1, ... steps, or a series."""
        order, offsets = group_by(sources, self.n_nodes)
        starts = np.flatnonzero(np.diff(offsets))
        offsets = np.append(offsets[starts], len(order))
        parts = self._run(starts, offsets, targets[order], 0)
        terms = np.empty((len(order), self.flow.n_steps + 1))
        terms[order] = np.vstack([answers for answers, _ in parts])
        return terms

    def best(self, nodes: Array, k: int) -> Best:
        parts = self._run(nodes, np.zeros(len(nodes) + 1, np.int64), nodes[:0], k)
        return Best.stacked([best for _, best in parts])

    def _run(self, sources: Array, offsets: Array, targets: Array, k: int) -> list[tuple]:
        data = self.flow, frozen(sources, np.int32), offsets, frozen(targets, np.int32), k
        blocks = cut(len(sources), self.source_cost, self.block_cost)
        return run_blocks(_spread_block, data, blocks, n_jobs=self.n_jobs, description="Walking")


def _spread_block(data: tuple[Flow, Array, Array, Array, int], block: range) -> tuple[Array, Best]:
    flow, sources, offsets, targets, k = data
    offsets = offsets[block.start : block.stop + 1]
    queries = Queries(
        sources[block.start : block.stop],
        offsets - offsets[0],
        targets[offsets[0] : offsets[-1]],
        np.empty((offsets[-1] - offsets[0], flow.n_steps + 1)),
        Best.empty(len(block), k),
    )
    scratch = Scratch.empty(len(flow.limits), flow.n_steps + 1)
    while not advance(flow, queries, scratch):
        checkpoint()
    return queries.answers, queries.best


def katz(graph: Graph, tol: float, n_jobs: int | None, decay: float | None = None) -> Walks:
    """The sum of decay^length over all walks; by default half the decay at which it diverges."""
    radius = leading(graph.adjacency(), component_labels(graph), True, 1e-10, 1000).value or 1.0
    decay = 0.5 / radius if decay is None else check_number("decay", decay, strict=True)
    if graph.n_edges and decay * radius > 0.9999:
        raise InputError(
            f"Katz's sum diverges on this graph from decay={1 / radius:.4g} up. Use a smaller one."
        )
    ones, degrees = np.ones(graph.n_nodes), degrees_of(graph)
    rate = min(decay * radius, 0.9999)
    flow = _flow(graph, ones, tol * rate / radius * degrees, ones, 0 * ones)
    return Walks(flow._replace(decay=decay, relaxation=_relaxation(rate, tol)), tol, n_jobs)


def pagerank(graph: Graph, tol: float, n_jobs: int | None, damping: float = 0.85) -> Walks:
    """Each node's PageRank when the walk restarts at the other, added up."""
    damping = check_number("damping", damping, 0, 0.9999, strict=True)
    degrees, restart = degrees_of(graph), np.full(graph.n_nodes, 1 - damping)
    flow = _flow(graph, degrees, _limits(graph, degrees, tol), restart, restart * degrees)
    return Walks(flow._replace(decay=damping, relaxation=_relaxation(damping, tol)), tol, n_jobs)


def short_walks(graph: Graph, tol: float, n_jobs: int | None, n_steps: int = 3) -> Walks:
    """The walks of up to `n_steps` steps, each divided by the degrees of its inner nodes."""
    n_steps = check_integer("n_steps", n_steps, 2, 100)
    require_memory(32 * graph.n_nodes * n_steps, "Walking", "Lower n_steps.")
    degrees = degrees_of(graph)
    flow = _flow(graph, degrees, _limits(graph, degrees, tol), degrees, 0 * degrees)
    return Walks(flow._replace(n_steps=n_steps), tol, n_jobs)


def _flow(graph: Graph, divisors: Array, limits: Array, own: Array, other: Array) -> Flow:
    weights = frozen(np.empty(0)) if graph.weights is None else graph.weights
    inverses = np.divide(1, divisors, out=np.zeros(graph.n_nodes), where=divisors > 0)
    arrays = map(frozen, (inverses, np.maximum(limits, 1e-300), own, other))
    return Flow._make([graph.indptr, graph.indices, weights, *arrays, 1.0, 1.0, 0])


def _limits(graph: Graph, degrees: Array, tol: float) -> Array:
    """`tol` for each arc of mean weight."""
    return tol * len(graph.indices) * degrees / (degrees.sum() or 1)


def _relaxation(rate: float, tol: float) -> float:
    """Young's best factor, for a series whose terms shrink at this rate."""
    return 2 / (1 + (1 - rate**2) ** 0.5) if tol < _FINE else 1.0
