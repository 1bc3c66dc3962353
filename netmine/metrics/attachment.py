"""Preferential attachment: how a node's chance of a new edge grows with its degree."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from netmine.core.arrays import Array, group_by
from netmine.metrics.history import History

_STEEPEST = 10.0  # an exponent beyond this is the likelihood running away, not a finding


class Attachment(NamedTuple):
    exponent: float | None
    error: float | None
    table: pd.DataFrame


def attachment(history: History, directed: bool) -> Attachment:
    """Fit the likeliest exponent a, where a node of degree k is chosen in proportion to k ** a.

    Every choice is weighed against all nodes present just before its time.
    """
    choices = _choices(history, directed)
    exponent, information = _likeliest(choices)
    table = _rates(choices, exponent)
    if information < 1e-3 or abs(exponent) > _STEEPEST:
        return Attachment(None, None, table)
    return Attachment(exponent, information**-0.5, table)


class _Choices(NamedTuple):
    """A moment is a number of edges so far. Arrays by degree start at degree 1."""

    edges: Array  # for each end of an edge: its edge
    degrees: Array  # and its node's degree before that edge
    gains: Array  # choices by the chosen node's degree
    moments: Array  # at which there are choices
    counts: Array  # how many at each

    def over_nodes(self, by_degree: Array) -> Array:
        """Sum a function of the degree over the nodes present, at each moment."""
        steps = np.diff(by_degree, prepend=0)[self.degrees]
        return np.bincount(self.edges, steps).cumsum()[self.moments - 1]


def _choices(history: History, directed: bool) -> _Choices:
    nodes = np.column_stack([history.sources, history.targets]).ravel()
    ends, offsets = group_by(nodes, int(nodes.max()) + 1)  # each node's edges, in order
    edges, places = ends // 2, np.arange(len(ends))
    first = np.repeat(offsets[:-1], np.diff(offsets))
    degrees, moments = places - first, history.earlier[edges]
    new_time = (degrees == 0) | (np.diff(moments, prepend=-1) != 0)
    degrees_then = np.maximum.accumulate(np.where(new_time, places, 0)) - first
    if directed:
        chosen = ends % 2 == 1
    else:  # the edges that a newcomer makes in one go say nothing of its own appeal
        in_one_go, newer = edges - edges[first] == degrees, nodes[ends] > nodes[ends ^ 1]
        chosen = ~(in_one_go & newer)
    chosen &= degrees_then > 0
    gains = np.bincount(degrees_then[chosen] - 1, minlength=degrees.max() + 1)
    return _Choices(edges, degrees, gains, *np.unique(moments[chosen], return_counts=True))


def _likeliest(choices: _Choices) -> tuple[float, float]:
    """Return the exponent and its Fisher information, by Newton steps kept between bounds."""
    logs = np.log(np.arange(len(choices.gains)) + 1)
    exponent, low, high = 1.0, -_STEEPEST - 1, _STEEPEST + 1
    while True:
        appeal = np.exp(exponent * logs)
        total, first, second = (choices.over_nodes(appeal * logs**power) for power in range(3))
        slope = float(choices.gains @ logs - choices.counts @ (first / total))
        information = float(choices.counts @ (second / total - (first / total) ** 2))
        if information < 1e-6 or abs(slope) < 1e-7 * information or high - low < 1e-9:
            return exponent, information
        low, high = (exponent, high) if slope > 0 else (low, exponent)
        exponent += slope / information
        exponent = exponent if low < exponent < high else (low + high) / 2


def _rates(choices: _Choices, exponent: float) -> pd.DataFrame:
    """Divide each degree's gains by its exposure: the choices made while a node had it.

    A choice counts as 1 over the total appeal then, so rates compare with degree ** exponent.
    """
    degrees = np.arange(len(choices.gains)) + 1
    shares = choices.counts / choices.over_nodes(degrees**exponent)
    by_moment = np.bincount(choices.moments, shares, len(choices.edges) // 2 + 1)
    since_reached = by_moment[::-1].cumsum()[::-1][choices.edges + 1]
    exposure = -np.diff(np.bincount(choices.degrees, since_reached), append=0)
    seen = (choices.gains > 0) & (exposure > 0)
    columns = {"new_edges": choices.gains[seen], "rate": choices.gains[seen] / exposure[seen]}
    return pd.DataFrame(columns, pd.Index(degrees[seen], name="degree"))
