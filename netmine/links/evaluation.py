"""Measure how well each score finds edges that were hidden from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from netmine.core import Graph, GraphLike, InputError, as_graph
from netmine.core.arrays import Array
from netmine.core.errors import check_choice, check_integer, check_number
from netmine.core.seeds import generator_of
from netmine.links.measures import METHODS, Settings
from netmine.links.network import Network, are_joined
from netmine.links.predicting import best_of
from netmine.links.ranking import Measure
from netmine.links.splits import Split, open_pairs, split_at_random, split_by_time

_N_PAIRS, _N_NODES = 10_000, 2_000  # the sizes of the samples


@dataclass(frozen=True, repr=False)
class Evaluation:
    """`scores` has a row a method, and these columns:

    - `auc`: the chance that a hidden edge scores above a random pair without an edge, ties
      counting half; `auc_error` is its standard error.
    - `precision`: the share of k suggestions that are hidden edges, averaged over the nodes that
      have one. `recall`: the share of those nodes' hidden edges that are suggested.
    """

    scores: pd.DataFrame
    split: str
    n_hidden: int
    k: int

    def __repr__(self) -> str:
        title = f"{self.n_hidden:,} edges hidden ({self.split}); precision and recall at {self.k}"
        return f"{title}\n{self.scores.round(4)}"


def evaluate(
    graph: GraphLike,
    method: str | Sequence[str] | None = None,
    *,
    k: int = 10,
    holdout: float = 0.1,
    split: str | None = None,
    weighted: bool = True,
    tol: float = 1e-5,
    random_state: int | None = 0,
    n_jobs: int | None = None,
    **options: Any,
) -> Evaluation:
    """Hide the share `holdout` of the edges, and test one method of `score`, several, or all.

    `split` says which edges: "time" for the latest, the default if edges are timed; "random",
    the default otherwise; or "forest" for random ones outside a spanning forest, so that no
    component falls apart. With "time", only nodes that have an earlier edge are asked about.
    Large graphs are sampled: 10,000 pairs of each kind, and 2,000 nodes.

    >>> import netmine as nm
    >>> evaluate(nm.datasets.load("les_miserables"), "adamic_adar").n_hidden
    25
    """
    graph, k = as_graph(graph), check_integer("k", k, 1)
    methods: Any = METHODS if method is None else method
    methods = list(dict.fromkeys(methods)) if pd.api.types.is_list_like(methods) else [methods]
    settings = Settings(methods, weighted, tol, random_state, n_jobs, options)
    network, generator = settings.network(graph).timed_as(graph), generator_of(random_state)
    if split is None:
        split = "random" if network.moments is None else "time"
    hiding = _hide(network, split, holdout, generator)
    edges = generator.permutation(hiding.hidden)[:_N_PAIRS]
    others, _ = open_pairs(network.graph, hiding.nodes, _N_PAIRS, generator)
    if not len(others):
        raise InputError("Nearly every pair of nodes has an edge, so there is nothing to predict.")
    wanted = np.bincount(hiding.hidden.ravel())
    nodes = np.sort(generator.permutation(np.flatnonzero(wanted))[:_N_NODES])

    rows = []
    for name in methods:
        measure = settings.measure(name, hiding.seen)
        scores = measure.score(*np.vstack([edges, others]).T)
        hits = _hits(measure, network.graph, nodes, k)
        found = hits / (k * len(nodes)), hits / wanted[nodes].sum()
        rows.append((*_auc(scores[: len(edges)], scores[len(edges) :]), *found))
    columns = ["auc", "auc_error", "precision", "recall"]
    table = pd.DataFrame(rows, pd.Index(methods, name="method"), columns)
    return Evaluation(table, split, len(hiding.hidden), k)


def _hide(network: Network, split: str, share: float, generator: np.random.Generator) -> Split:
    check_choice("split", split, ("random", "forest", "time"))
    share = check_number("holdout", share, 0, 1, strict=True)
    if network.graph.n_edges < 2:
        raise InputError("Testing link scores needs at least two edges: one to hide, one to see.")
    if split != "time":
        return split_at_random(network, share, generator, keep_forest=split == "forest")
    if network.moments is None:
        raise InputError("split='time' needs edges with different times. Name them with time=.")
    hiding = split_by_time(network, share)
    if not len(hiding.hidden):
        raise InputError(
            "Each of the latest edges has a new node, which no score can foresee. Raise holdout, "
            "or use split='random'."
        )
    return hiding


def _hits(measure: Measure, whole: Graph, nodes: Array, k: int) -> int:
    sources, targets, _ = best_of(measure, nodes, min(k, whole.n_nodes)).pairs(nodes)
    return int(are_joined(whole, sources, targets).sum())


def _auc(edges: Array, others: Array) -> tuple[float, float]:
    """Return the area under the ROC curve, and its standard error after DeLong et al. (1988)."""
    above, below = _share_beaten(edges, others), _share_beaten(others, edges)
    return above.mean(), (above.var() / len(above) + below.var() / len(below)) ** 0.5


def _share_beaten(scores: Array, rivals: Array) -> Array:
    rivals = np.sort(rivals)
    places = np.searchsorted(rivals, scores, "left") + np.searchsorted(rivals, scores, "right")
    return places / (2 * len(rivals))
