"""Label propagation, and the linear solver that it shares with the direct spectral method."""

from functools import partial

import numpy as np

from netmine.collective.base import NodeClassifier, Solver
from netmine.collective.known import Known
from netmine.collective.network import Network, Operator, shares_of
from netmine.core import Graph, InputError
from netmine.core.arrays import Array
from netmine.core.errors import check_integer, check_number

_FAINT = 100  # times `tol`: a smaller value is mostly the solver's error


class LabelPropagation(NodeClassifier):
    """Give each node the class at which a random walk from it most likely first arrives.

    The walk follows edges in proportion to their weights, ignores direction, and ends at the
    first known node (Zhu and Ghahramani, 2002). Content is ignored, and a node with no path to a
    known one is left blank.

    - `damping`: the chance that the walk survives a step. 1 gives the harmonic function. A node
      that the walks hardly reach takes the probabilities of the nearest that they do.
    - `balance`: scale each class so that its total is in step with its number of known nodes.
      Without that, a few well-connected known nodes take most of the graph.
    - `tol`, `max_iter`: for the conjugate gradient solver.

    >>> path = Graph.from_edges([(0, 1), (1, 2), (2, 3)])
    >>> model = LabelPropagation(damping=1).fit(path, {0: "a", 3: "b"})
    >>> model.probabilities_["a"].round(2).tolist()
    [1.0, 0.67, 0.33, 0.0]
    """

    def __init__(
        self,
        *,
        damping: float = 0.95,
        balance: bool = True,
        weighted: bool = True,
        tol: float = 1e-8,
        max_iter: int = 10_000,
        n_jobs: int | None = None,
    ) -> None:
        self.damping = damping
        self.balance = balance
        self.weighted = weighted
        self.tol = tol
        self.max_iter = max_iter
        self.n_jobs = n_jobs

    def _solver(self, graph: Graph, target: str | None) -> Solver:
        check_number("damping", self.damping, 0.01, 1)
        check_solver(self.tol, self.max_iter)
        return partial(self._propagate, Network(graph, self.weighted, self.n_jobs))

    def _propagate(self, network: Network, known: Known) -> Array:
        roots = np.sqrt(network.degrees)[:, None]
        free = network.unknown_joined_to(known.nodes, known)
        chances = known.indicators(network.n_nodes)
        steps = self.damping * network.normalised[free]
        step = Operator(steps[:, free], self.n_jobs)
        solved = geometric_sum(step, steps @ (roots * chances), self.tol, self.max_iter)
        chances[free] = solved / roots[free]
        return as_probabilities(chances, network, known, self.tol, self.balance)


def check_solver(tol: float, max_iter: int) -> None:
    check_number("tol", tol, 1e-14, 1e-3)
    check_integer("max_iter", max_iter, 1)


def geometric_sum(step: Operator, start: Array, tol: float, max_iter: int) -> Array:
    """Solve x = step @ x + start, for a symmetric step whose eigenvalues are below 1.

    This is the conjugate gradient method on all columns at once, which share each pass over the
    edges.
    """
    solution, residual, direction = np.zeros(start.shape), start.copy(), start.copy()
    squares = _dots(residual, residual)
    goal = tol**2 * squares
    for _ in range(max_iter):
        if (squares <= goal).all():
            return solution
        product = step @ direction
        np.subtract(direction, product, out=product)
        lengths = _ratio(squares, _dots(direction, product))
        product *= lengths
        residual -= product
        solution += np.multiply(direction, lengths, out=product)
        squares, before = _dots(residual, residual), squares
        direction *= _ratio(squares, before)
        direction += residual
    raise InputError(
        f"The classes did not settle with max_iter={max_iter:,}, as happens on long chains. Raise "
        "max_iter, or let the walks end sooner: lower damping, or raise mu."
    )


def as_probabilities(
    scores: Array, network: Network, known: Known, tol: float, balance: bool
) -> Array:
    """Turn the solver's non-negative scores into rows that add up to 1."""
    scores = np.maximum(scores, 0)
    reached = scores.max(axis=1) > _FAINT * tol * scores.max()
    reached[known.nodes] = True
    scores[~reached] = 0
    if balance:
        totals = scores.sum(axis=0)
        scores *= _ratio(known.counts, totals)
    probabilities = known.clamp(shares_of(scores))
    network.extend(probabilities, reached, known)
    return probabilities


def _dots(left: Array, right: Array) -> Array:
    return np.einsum("ij,ij->j", left, right)


def _ratio(above: Array, below: Array) -> Array:
    return np.divide(above, below, out=np.zeros(len(below)), where=below > 0)
