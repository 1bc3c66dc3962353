"""Communities, with a measure of how much they owe to chance."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from netmine.core import GraphLike, InputError
from netmine.core.errors import check_choice, check_integer
from netmine.core.progress import tracked
from netmine.core.seeds import generator_of
from netmine.partition.inputs import ties_of
from netmine.partition.modular import leiden
from netmine.partition.result import Agreement, Partition
from netmine.partition.spectrum import spectral

_FORMS = {"spectral": "regularized", "ng-jordan-weiss": "ng-jordan-weiss", "shi-malik": "shi-malik"}


@dataclass(frozen=True)
class Communities:
    """A partition, and its mean agreement with those of other seeds, if any were tried."""

    method: str
    partition: Partition
    seed_agreement: Agreement | None


def communities(
    graph: GraphLike,
    k: int | None = None,
    *,
    method: str | None = None,
    resolution: float | None = None,
    n_seeds: int = 5,
    random_state: int | None = 0,
) -> Communities:
    """Find communities with `n_seeds` seeds; return the first result and how far the rest agree.

    `method` is "leiden", the default without `k`; "spectral", the default with it; or one of the
    textbook forms "ng-jordan-weiss" and "shi-malik". Isolated nodes, on which all seeds agree, are
    left out of the agreement.

    >>> from netmine import Graph
    >>> triangles = Graph.from_edges([(0, 1), (1, 2), (2, 0), (2, 3), (3, 4), (4, 5), (5, 3)])
    >>> communities(triangles).seed_agreement
    Agreement(nmi=1.0, ari=1.0)
    """
    graph, n_seeds = ties_of(graph), check_integer("n_seeds", n_seeds, 1, 10**6)
    if method is None:
        method = "leiden" if k is None else "spectral"
    find: Any
    if check_choice("method", method, ["leiden", *_FORMS]) == "leiden":
        if k is not None:
            raise InputError(
                "Leiden finds the number of communities itself: steer it by resolution."
            )
        find = partial(leiden, graph, resolution=1.0 if resolution is None else resolution)
    elif resolution is not None:
        raise InputError("resolution applies only to Leiden, which takes no k.")
    else:
        find = partial(spectral, graph, k, method=_FORMS[method])
    seeds = [random_state, *generator_of(random_state).integers(2**63, size=n_seeds - 1).tolist()]
    runs = tracked((find(random_state=seed) for seed in seeds), n_seeds, "Finding communities")
    first, linked = next(runs), np.diff(graph.indptr) > 0
    scores = [first.compare(run.labels[linked] if linked.any() else run) for run in runs]
    return Communities(method, first, Agreement(*np.mean(scores, 0).tolist()) if scores else None)
