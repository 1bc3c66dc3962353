"""The link scores by name."""

from typing import Any, NamedTuple

from netmine.core import Graph, InputError
from netmine.core.errors import check_choice, check_number
from netmine.core.runner import count_threads
from netmine.core.seeds import generator_of
from netmine.links import neighbours, walks
from netmine.links.attachment import PreferentialAttachment
from netmine.links.learned import learned
from netmine.links.network import Network
from netmine.links.ranking import Measure
from netmine.metrics.inputs import strengths

_COUNTING: dict[str, Any] = {
    "common_neighbors": neighbours.common_neighbors,
    "jaccard": neighbours.jaccard,
    "adamic_adar": neighbours.adamic_adar,
    "resource_allocation": neighbours.resource_allocation,
    "preferential_attachment": PreferentialAttachment,
}
_WALKING: dict[str, Any] = {
    "katz": walks.katz,
    "pagerank": walks.pagerank,
    "walks": walks.short_walks,
}
_OWNERS = {"decay": "katz", "damping": "pagerank", "n_steps": "walks"}
METHODS = ("learned", *_COUNTING, *_WALKING)


class Settings(NamedTuple):
    """The methods asked for, with the options of `score`."""

    methods: list[str]
    weighted: bool
    tol: float
    random_state: Any
    n_jobs: int | None
    options: dict[str, Any]  # of one method each

    def network(self, graph: Graph) -> Network:
        """Check the settings, and return the graph as these methods need it."""
        for method in self.methods:
            check_choice("method", method, METHODS)
        for option in self.options:
            if _OWNERS[check_choice("An option", option, _OWNERS)] not in self.methods:
                raise InputError(f"{option} applies only to method={_OWNERS[option]!r}.")
        check_number("tol", self.tol, 1e-15, 0.1)
        count_threads(self.n_jobs)
        walks_on = self.weighted and any(method in _WALKING for method in self.methods)
        arcs = strengths(graph.without_loops(), walks_on, "Scoring links by walks")
        return Network(arcs.undirected(), None)

    def measure(self, method: str, network: Network) -> Measure:
        if method in _COUNTING:
            return _COUNTING[method](network.graph, self.n_jobs)
        if method in _WALKING:
            own = {name: value for name, value in self.options.items() if _OWNERS[name] == method}
            return _WALKING[method](network.graph, self.tol, self.n_jobs, **own)
        return learned(network, generator_of(self.random_state), self.n_jobs)
