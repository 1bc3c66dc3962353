"""Classify a node by comparing its neighbourhood, as a graph, with those of the known nodes."""

from dataclasses import replace
from functools import partial

import numpy as np

from netmine.collective.base import NodeClassifier, Solver
from netmine.collective.known import Known
from netmine.core import Graph, GraphDatabase, InputError, ego_networks
from netmine.core.arrays import Array, owners
from netmine.core.errors import check_choice, check_integer
from netmine.core.labels import Labels
from netmine.core.runner import cut
from netmine.core.seeds import generator_of
from netmine.kernels import GraphKernel, OptimalAssignment
from netmine.learn import GraphClassifier

_CENTRE, _UNMARKED = -2, -1
_MOST_EXAMPLES = 3000  # known nodes; more are sampled
_ARCS_AT_ONCE = 5e6


class EgoKernelClassifier(NodeClassifier):
    """A support vector machine on a graph kernel between the nodes' ego-networks.

    An ego-network holds the nodes within `radius` hops, with its centre marked. This finds roles,
    such as hubs or brokers, even in a component with no known node. A node with no edge is left
    blank, unless a known node has none either. Weights are ignored.

    - `kernel`: any of `netmine.kernels`; by default `OptimalAssignment(n_iter=1)`.
    - `node_labels`: what the other nodes show the kernel: "known" for their classes where known,
      True for the graph's own node labels, or False for nothing.
    - `C`: as in `GraphClassifier`.

    >>> stars = Graph.from_edges([(0, 1), (0, 2), (0, 3), (4, 5), (4, 6), (4, 7)])
    >>> known = {0: "hub", 1: "leaf", 2: "leaf"}
    >>> EgoKernelClassifier(node_labels=False).fit_predict(stars, known)[[4, 5]].tolist()
    ['hub', 'leaf']
    """

    def __init__(
        self,
        kernel: GraphKernel | None = None,
        *,
        radius: int = 1,
        node_labels: bool | str = "known",
        C: float | None = None,
        random_state: int | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.kernel = kernel
        self.radius = radius
        self.node_labels = node_labels
        self.C = C
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _solver(self, graph: Graph, target: str | None) -> Solver:
        check_integer("radius", self.radius, 1)
        check_choice("node_labels", self.node_labels, ("known", True, False))
        if self.node_labels is True and graph.node_labels is None:
            raise InputError("node_labels=True needs a graph with node labels; see node_label=.")
        bare = graph.bare()
        return partial(self._classify, bare, graph.node_labels)

    def _classify(self, graph: Graph, labels: Labels | None, known: Known) -> Array:
        marks = np.full(graph.n_nodes, _UNMARKED)
        if self.node_labels == "known":
            marks[known.nodes] = known.codes
        elif self.node_labels and labels is not None:
            marks = labels.codes
        has_edge = np.diff(graph.simple().indptr) > 0
        unknown = known.others(graph.n_nodes)
        unknown = unknown[has_edge[unknown] | ~has_edge[known.nodes].all()]
        probabilities = np.zeros((graph.n_nodes, known.n_classes))
        if known.n_classes == 1:
            probabilities[unknown] = 1
            return probabilities

        generator = generator_of(self.random_state)
        examples = known.sample(_MOST_EXAMPLES, generator)
        model = GraphClassifier(
            OptimalAssignment(n_iter=1) if self.kernel is None else self.kernel,
            C=self.C,
            random_state=int(generator.integers(2**31)),
            n_jobs=self.n_jobs,
        ).fit(marked_egos(graph, examples.nodes, self.radius, marks), examples.codes)
        for block in cut(len(unknown), ego_costs(graph)[unknown], _ARCS_AT_ONCE):
            nodes = unknown[block.start : block.stop]
            probabilities[nodes] = model.predict_proba(
                marked_egos(graph, nodes, self.radius, marks)
            )
        return probabilities


def marked_egos(graph: Graph, centres: Array, radius: int, marks: Array) -> GraphDatabase:
    """Return ego-networks labelled by `marks`. A centre hides its own, which may be its class."""
    egos = ego_networks(graph, centres, radius)
    members = egos.member_ids
    shown = np.where(members == centres[owners(egos.offsets)], _CENTRE, marks[members])
    return replace(egos, graph=replace(egos.graph, node_labels=Labels.of(shown)))


def ego_costs(graph: Graph) -> Array:
    """Return a bound on the nodes and arcs of each ego-network of radius 1."""
    simple = graph.simple()
    degrees = np.diff(simple.indptr).astype(np.float64)
    return 1 + degrees + np.minimum(simple.adjacency() @ degrees, degrees**2)
