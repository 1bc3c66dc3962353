"""The compiled loops that spread mass from one source after another, in rounds.

A node passes its mass on, in proportion to weight / divisor, only if it exceeds the node's limit.
So the limits bound the work for a source, whatever the size of the graph.
"""

from typing import NamedTuple

import numpy as np

from netmine.core.arrays import Array
from netmine.core.jit import compiled
from netmine.links.ranking import Best, offer

_ARCS_A_CALL = 10_000_000  # then control returns to Python, for Ctrl-C


class Flow(NamedTuple):
    """How mass moves: for `n_steps` steps or, if that is 0, until little is left (a series).

    The score of a pair (u, v) is the mass that passed v, times `own[u] + other[u] / divisor[v]`.
    """

    indptr: Array
    indices: Array
    weights: Array  # empty where all are 1
    inverse_divisors: Array
    limits: Array
    own: Array
    other: Array
    decay: float
    relaxation: float  # above 1, a series passes on more than it has, and converges sooner
    n_steps: int


class Queries(NamedTuple):
    """Source i asks for `targets[offsets[i]:offsets[i + 1]]`, and for its best candidates."""

    sources: Array
    offsets: Array
    targets: Array
    answers: Array  # for each target: its score at each step, or in one column for a series
    best: Best  # no columns unless candidates are wanted


class Scratch(NamedTuple):
    """The state of one source's spread. Masses and marks are all zero between sources."""

    moving: Array  # mass that has arrived at each node and not moved on
    passed: Array  # a row a node, with the columns of `Queries.answers`
    is_seen: Array
    is_waiting: Array
    seen: Array  # the nodes that mass has reached
    waiting: Array  # those that it reached in the last round
    leaving: Array  # those that pass it on in this round
    counts: Array  # the lengths of `seen` and `waiting`, the rounds done and the sources done

    @classmethod
    def empty(cls, n_nodes: int, n_columns: int) -> "Scratch":
        masses = np.zeros(n_nodes), np.zeros((n_nodes, n_columns))
        marks, lists = np.zeros((2, n_nodes), np.bool_), np.empty((3, n_nodes + 1), np.uint32)
        return cls._make([*masses, *marks, *lists, np.zeros(4, np.int64)])


@compiled(allocates=False)
def advance(flow: Flow, queries: Queries, scratch: Scratch) -> bool:
    """Go on from where the last call stopped. Return whether all sources are done."""
    n_seen, n_waiting, n_rounds, row = scratch.counts
    work = 0
    while row < len(queries.sources) and work < _ARCS_A_CALL:
        source = queries.sources[row]
        if n_rounds == 0:
            scratch.moving[source], scratch.waiting[0], n_waiting = 1.0, source, 1
        n_seen, n_leaving = _receive(flow, scratch, n_seen, n_waiting, n_rounds)
        if n_leaving:
            n_waiting, n_arcs = _pass_on(flow, scratch, n_leaving, n_rounds)
            n_rounds, work = n_rounds + 1, work + n_arcs
        else:
            _answer(flow, queries, scratch, n_seen, row)
            n_seen, n_rounds, row = 0, 0, row + 1
    counts = scratch.counts
    counts[0], counts[1], counts[2], counts[3] = n_seen, n_waiting, n_rounds, row
    return row == len(queries.sources)


@compiled(inline=True, allocates=False)
def _receive(
    flow: Flow, scratch: Scratch, n_seen: int, n_waiting: int, n_rounds: int
) -> tuple[int, int]:
    """List the waiting nodes that pass their mass on; the source always does."""
    n_leaving, last = 0, flow.n_steps > 0 and n_rounds == flow.n_steps
    for node in scratch.waiting[:n_waiting]:
        scratch.seen[n_seen] = node
        n_seen += not scratch.is_seen[node]
        scratch.is_seen[node], scratch.is_waiting[node] = True, False
        mass = scratch.moving[node]
        if flow.n_steps:
            scratch.passed[node, n_rounds], scratch.moving[node] = mass, 0.0
        if not last:
            scratch.leaving[n_leaving] = node
            n_leaving += (abs(mass) > flow.limits[node]) | (n_rounds == 0)
    return n_seen, n_leaving


@compiled(inline=True, allocates=False)
def _pass_on(flow: Flow, scratch: Scratch, n_leaving: int, n_rounds: int) -> tuple[int, int]:
    moving, waiting, is_waiting = scratch.moving, scratch.waiting, scratch.is_waiting
    n_waiting, n_arcs, weighted = 0, 0, len(flow.weights) > 0
    for node in scratch.leaving[:n_leaving]:
        if flow.n_steps:
            mass = scratch.passed[node, n_rounds]
        else:  # a series need not keep its rounds apart, so it also takes what has just arrived
            mass = flow.relaxation * moving[node]
            moving[node] -= mass
            scratch.passed[node, 0] += mass
            waiting[n_waiting] = node
            n_waiting += not is_waiting[node]
            is_waiting[node] = True
        share = mass * flow.decay * flow.inverse_divisors[node]
        first, end = np.uint64(flow.indptr[node]), np.uint64(flow.indptr[node + 1])
        for arc in range(first, end):
            other = np.uint32(flow.indices[arc])
            moving[other] += share * flow.weights[arc] if weighted else share
            waiting[np.uint64(n_waiting)] = other
            n_waiting += not is_waiting[other]
            is_waiting[other] = True
        n_arcs += 1 + flow.indptr[node + 1] - flow.indptr[node]
    return n_waiting, n_arcs


@compiled(inline=True, allocates=False)
def _answer(flow: Flow, queries: Queries, scratch: Scratch, n_seen: int, row: int) -> None:
    """Read off a finished spread, and clear it."""
    source, passed, moving = queries.sources[row], scratch.passed, scratch.moving
    own, other = flow.own[source], flow.other[source]
    for pair in range(queries.offsets[row], queries.offsets[row + 1]):
        node = queries.targets[pair]
        factor = own + other * flow.inverse_divisors[node]
        for column in range(passed.shape[1]):
            queries.answers[pair, column] = factor * (passed[node, column] + moving[node])
    scratch.is_seen[source] = False  # from here on, it marks the candidates
    for arc in range(flow.indptr[source], flow.indptr[source + 1]):
        scratch.is_seen[flow.indices[arc]] = False
    wanted = queries.best.scores.shape[1] > 0
    for node in scratch.seen[:n_seen]:
        mass = moving[node]
        for column in range(passed.shape[1]):
            mass += passed[node, column]
            passed[node, column] = 0.0
        if wanted and scratch.is_seen[node]:
            offer(queries.best, row, node, mass * (own + other * flow.inverse_divisors[node]))
        moving[node], scratch.is_seen[node] = 0.0, False
