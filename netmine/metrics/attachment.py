"""Preferential attachment: how a node's chance of a new edge grows with its degree."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from netmine.core.arrays import Array, group_by
from netmine.metrics.history import History

_STEEPEST = 10.0


class Attachment(NamedTuple):
    exponent: float | None
    error: float | None
    table: pd.DataFrame


def attachment(history: History, directed: bool) -> Attachment:
    """Fit the likeliest exponent a, where a node of degree k is chosen in proportion to k ** a.

    Every choice is weighed against all nodes present just before its time.
    """
    n_edges = len(history.sources)
    nodes = np.column_stack([history.sources, history.targets]).ravel()
    ends, offsets = group_by(nodes, int(nodes.max()) + 1)  # each node's edges, in order
    edges, starts = ends // 2, np.repeat(offsets[:-1], np.diff(offsets))
    degree_after = np.arange(len(ends)) - starts + 1
    earlier = history.earlier[edges]
    degree_before = _run_starts((degree_after == 1) | (np.diff(earlier, prepend=-1) != 0)) - starts

    # The edges that a newcomer makes in one go say nothing of its appeal, nor does sending one.
    arriving = edges - edges[starts] == degree_after - 1
    chosen = degree_before > 0
    if directed:
        chosen &= ends % 2 == 1
    else:
        other_end = np.empty(len(ends), np.int64)
        other_end[ends ^ 1] = nodes[ends]
        chosen &= ~(arriving & (nodes[ends] > other_end[ends]))
    gains = np.bincount(degree_before[chosen], minlength=degree_after.max() + 1)
    choices = np.bincount(earlier[chosen], minlength=n_edges + 1)
    moments = np.flatnonzero(choices)
    log_degrees = np.log(np.arange(1, len(gains)))

    def over_nodes(by_degree: Array) -> Array:
        """Sum a function of the degree over the nodes present, at each moment of choice."""
        steps = np.diff(by_degree, prepend=0)[degree_after - 1]
        return np.bincount(edges, steps, n_edges).cumsum()[moments - 1]

    # Newton's method on a concave likelihood, in steps that stay between bounds on the answer.
    exponent, low, high, information = 1.0, -1.0 - _STEEPEST, _STEEPEST + 1, 0.0
    while high - low > 1e-9:
        appeal = np.exp(exponent * log_degrees)
        total = over_nodes(appeal)
        mean, square = (over_nodes(appeal * log_degrees**power) / total for power in (1, 2))
        slope = gains[1:] @ log_degrees - choices[moments] @ mean
        information = choices[moments] @ (square - mean**2)
        if information < 1e-6 or abs(slope) < 1e-7 * information:
            break
        low, high = (exponent, high) if slope > 0 else (low, exponent)
        exponent += slope / information
        exponent = exponent if low < exponent < high else (low + high) / 2

    # A degree's exposure is the choices made while a node had it, each over the total appeal.
    remaining = np.zeros(n_edges + 1)
    remaining[moments] = choices[moments] / total
    remaining = remaining[::-1].cumsum()[::-1]
    from_then_on = np.bincount(degree_after, remaining[edges + 1], len(gains) + 1)
    exposure = -np.diff(from_then_on)
    seen = np.flatnonzero((gains > 0) & (exposure > 0))
    table = pd.DataFrame(
        {"new_edges": gains[seen], "rate": gains[seen] / exposure[seen]},
        pd.Index(seen, name="degree"),
    )
    if information < 1e-3 or abs(exponent) > _STEEPEST:
        return Attachment(None, None, table)
    return Attachment(float(exponent), float(information**-0.5), table)


def _run_starts(is_start: Array) -> Array:
    return np.maximum.accumulate(np.where(is_start, np.arange(len(is_start)), 0))
