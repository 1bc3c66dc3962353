"""Compare clustering and distances with those of a random graph."""

from dataclasses import dataclass

import numpy as np

from netmine.core.convert import GraphLike, as_graph
from netmine.core.errors import InputError
from netmine.core.graph import Graph
from netmine.core.seeds import generator_of
from netmine.metrics.budget import affordable_samples
from netmine.metrics.closure import transitivity
from netmine.metrics.distances import PathLengths, path_lengths
from netmine.metrics.result import Result

_SECONDS = 20
_SIMULATED_SEARCHES = 10_000


@dataclass(frozen=True, eq=False, repr=False)
class SmallWorld(Result):
    """A sigma well above 1 means far more clustering than by chance, at similar distances."""

    sigma: float
    error: float  # its standard error, from the simulation and from any sampling
    transitivity: float
    random_transitivity: float
    average_path_length: float
    random_path_length: float


def small_world(
    graph: GraphLike,
    *,
    n_samples: int | None = None,
    random_state: int = 0,
    n_jobs: int | None = None,
) -> SmallWorld:
    """Return sigma = (C / C_random) / (L / L_random) of Humphries and Gurney (2008).

    C is the transitivity, and L the average hops between connected nodes. The reference is the
    Erdos-Renyi graph with as many nodes and the same density. Direction, weights and self-loops
    are ignored. L is sampled where exact would take long, or from `n_samples` nodes if given.

    >>> import networkx as nx
    >>> small_world(nx.watts_strogatz_graph(500, 8, 0.1, seed=0)).sigma > 10
    True
    """
    graph = as_graph(graph).simple()
    if not len(graph.indices):
        raise InputError("The small-world comparison needs an edge between two nodes.")
    n_samples = affordable_samples(graph, _SECONDS) if n_samples is None else n_samples
    paths = path_lengths(graph, n_samples=n_samples, random_state=random_state, n_jobs=n_jobs)
    if not paths.average:
        raise InputError("No sampled node has an edge. Raise n_samples.")
    return against_random(graph, transitivity(graph, n_jobs=n_jobs), paths, random_state)


def against_random(
    simple: Graph, closed: float, paths: PathLengths, random_state: int
) -> SmallWorld:
    n = simple.n_nodes
    density = len(simple.indices) / (n * (n - 1))  # also the transitivity to expect
    length, length_error = _random_path_length(n, density, generator_of(random_state))
    sigma = (closed / density) / (paths.average / length)
    error = sigma * float(np.hypot(length_error / length, paths.error / paths.average))
    return SmallWorld(sigma, error, closed, density, paths.average, length)


def _random_path_length(n: int, density: float, rng: np.random.Generator) -> tuple[float, float]:
    """Return the average distance in G(n, p) and its error, without building a graph.

    In a search, each node not yet reached joins the next level unless it lacks an edge to every
    node of this one. So the sizes of the levels are a chain of binomial draws.
    """
    frontier = np.ones(_SIMULATED_SEARCHES, np.int64)
    reached, distance, hops = np.zeros_like(frontier), np.zeros(len(frontier)), 0
    while frontier.any():
        hops += 1
        frontier = rng.binomial(n - 1 - reached, 1 - (1 - density) ** frontier)
        reached += frontier
        distance += hops * frontier
    if not reached.any():
        return 1.0, 0.0
    average = distance.sum() / reached.sum()
    spread = np.std(distance - average * reached) / reached.mean()
    return float(average), float(spread / np.sqrt(len(reached)))
