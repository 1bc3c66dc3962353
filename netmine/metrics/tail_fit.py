"""Fit a discrete power law to the tail of a table of counts."""

import math
from typing import NamedTuple

import numpy as np

from netmine.core.arrays import Array, frozen
from netmine.core.jit import compiled
from netmine.core.runner import checkpoint

_FEWEST = 10  # values in a tail: fewer fit anything
_MOST_STARTS = 2000
_STEPS_A_CALL = 2**22
_GOLDEN = (math.sqrt(5) - 1) / 2


class Tail(NamedTuple):
    ks_distance: float
    alpha: float
    start: int  # the position of x_min among the distinct values


def best_tail(values: Array, counts: Array, fixed_start: bool) -> Tail:
    """Return the tail that lies closest to its own best power law, or else the fit to all.

    `values` are rising positive whole numbers, and at least two.
    """
    values, at_least = frozen(values, np.float64), counts[::-1].cumsum()[::-1].astype(float)
    mean_logs = (counts * np.log(values))[::-1].cumsum()[::-1] / at_least
    n_starts = 1 if fixed_start else max(1, int((at_least[:-1] >= _FEWEST).sum()))
    starts = np.arange(n_starts)
    if n_starts > _MOST_STARTS:  # degrees hardly ever have so many values
        starts = np.unique(np.linspace(0, n_starts - 1, _MOST_STARTS).astype(np.int64))
    best, step = (math.inf, 0.0, 0), max(1, _STEPS_A_CALL // len(values))
    for first in range(0, len(starts), step):
        checkpoint()
        best = _scan(values, at_least, mean_logs, starts[first : first + step], *best)
    return Tail(*best)


@compiled(allocates=False)
def _scan(
    values: Array,
    at_least: Array,
    mean_logs: Array,
    starts: Array,
    least: float,
    best_alpha: float,
    best_start: int,
) -> tuple[float, float, int]:
    for start in starts:
        x_min = values[start]
        alpha = _likeliest_alpha(x_min, mean_logs[start] - math.log(x_min))
        whole, distance = _scaled_zeta(alpha, x_min), 0.0
        for place in range(start, len(values)):
            # Both curves are steps, so they lie farthest apart at a value or just after it.
            mass = (x_min / values[place]) ** alpha / whole
            expected = mass * _scaled_zeta(alpha, values[place])
            above = at_least[place + 1] if place + 1 < len(values) else 0.0
            distance = max(distance, abs(at_least[place] / at_least[start] - expected))
            distance = max(distance, abs(above / at_least[start] - (expected - mass)))
            if distance >= least:
                break
        if distance < least:
            least, best_alpha, best_start = distance, alpha, start
    return least, best_alpha, best_start


@compiled(allocates=False)
def _likeliest_alpha(x_min: float, mean_log: float) -> float:
    """Minimise the convex loss by golden section. The continuous estimate is an upper bound."""
    low, high = 1.0, 1 + 1 / max(mean_log, 1e-12)
    probe, loss = high, math.inf
    while high - low > 1e-8 * high:
        far = low if probe - low > high - probe else high
        other = probe + (1 - _GOLDEN) * (far - probe)
        other_loss = other * mean_log + math.log(_scaled_zeta(other, x_min))
        if other_loss < loss:
            probe, other, loss = other, probe, other_loss
        low, high = (other, high) if other < probe else (low, other)
    return probe


@compiled(allocates=False)
def _scaled_zeta(alpha: float, x: float) -> float:
    """Return the sum of (x / k) ** alpha for k = x, x + 1, ..., by the Euler-Maclaurin formula.

    Hurwitz's zeta function itself underflows for the steep tails of regular-looking graphs.
    """
    total, term, k = 0.0, 1.0, x
    while k < 3 * alpha + 8 and term > 1e-17:
        total += term
        k += 1
        term = (x / k) ** alpha
    second = (alpha + 1) * (alpha + 2) / (60 * k * k)
    third = (alpha + 3) * (alpha + 4) / (42 * k * k)
    return total + term * (k / (alpha - 1) + 0.5 + alpha / (12 * k) * (1 - second * (1 - third)))


def survival(alpha: float, x_min: float, values: Array) -> Array:
    """Return the chance of at least each value, under the power law from `x_min` up."""
    zetas = np.array([_scaled_zeta(alpha, value) for value in values.astype(float).tolist()])
    return zetas * np.exp(log_mass(alpha, x_min, values))


def log_mass(alpha: float, x_min: float, values: Array) -> Array:
    """Return the logarithm of the chance of each value."""
    return alpha * np.log(x_min / values) - math.log(_scaled_zeta(alpha, float(x_min)))
