"""Bound the distances of many pairs, in turns of searching and annealing that double in length.

The search runs in rounds of rising limit: a round that finds nothing raises the lower bound.
Odd turns anneal. Turns are measured in steps, so an exact result never depends on the clock.
"""

import numpy as np

from netmine.core.arrays import Array, frozen
from netmine.core.jit import compiled
from netmine.core.runner import checkpoint
from netmine.matching.clock import SLICE, Clock
from netmine.matching.edit.annealing import anneal, begin_annealing, offer
from netmine.matching.edit.branching import begin_round, branch, prepare_root
from netmine.matching.edit.costs import NEVER
from netmine.matching.edit.relaxing import offer_relaxed
from netmine.matching.edit.workspace import Graphs, Workspace, lay_out, workspace_for

UNBOUNDED = NEVER // 4
_STEPS_A_SECOND = 2e8
_STEPS_A_MOVE = 25
_SHORTEST_TURN = 200_000  # steps; small pairs end within it, and are quickest left undisturbed


def bounds_of(graphs: Graphs, pairs: Array, seconds: float, ceiling: int = UNBOUNDED) -> Array:
    """Return a lower and an upper price for each pair.

    A pair is left as soon as it is known to be above the ceiling. Whatever the time, each pair
    gets a turn of each kind, within one slice.
    """
    return _solve(graphs, workspace_for(graphs, pairs), pairs, seconds, ceiling)


def best_mapping(graphs: Graphs, seconds: float) -> tuple[int, int, dict[int, int]]:
    """Return the bounds from the first graph to the second, and the mapping of the upper one."""
    pairs = np.array([[0, 1]])
    work = workspace_for(graphs, pairs)
    lower, upper = _solve(graphs, work, pairs, seconds, UNBOUNDED)[0].tolist()
    n_rows, n_columns = sorted(np.diff(graphs.offsets).tolist())
    columns = (work.best[1 : n_rows + 1] - n_rows - 1).tolist()
    mates = [(row, column) for row, column in enumerate(columns) if column < n_columns]
    if work.progress[0]["turned"]:
        mates = sorted((column, row) for row, column in mates)
    return lower, upper, dict(mates)


def _solve(graphs: Graphs, work: Workspace, pairs: Array, seconds: float, ceiling: int) -> Array:
    pairs, bounds = frozen(pairs, np.int64), np.empty((len(pairs), 2), np.int64)
    at = work.progress[0]
    at["ceiling"] = ceiling
    while at["pair"] < len(pairs):
        checkpoint()
        _sweep(graphs, work, pairs, bounds, 0, seconds > 0)
        if at["started"]:
            pair, clock = at["pair"], Clock(seconds)
            offer_relaxed(graphs.prices, work, clock)
            _sweep(graphs, work, pairs, bounds, 0, True)
            while at["pair"] == pair and (left := clock.left()) > 0:
                steps = int(min(SLICE, 1 + left * _STEPS_A_SECOND))
                _sweep(graphs, work, pairs, bounds, steps, True)
            at["pair"], at["started"] = pair + 1, False
    return bounds


@compiled(allocates=False)
def _sweep(
    graphs: Graphs, work: Workspace, pairs: Array, bounds: Array, steps: int, patient: bool
) -> None:
    """Go on with the started pair for some steps or, if none is, give the next pairs a turn.

    If `patient`, stop at the first that is left open.
    """
    at, budget = work.progress[0], SLICE
    while budget > 0 and at.pair < len(pairs):
        resumed = at.started
        if not resumed:
            _start(graphs, work, pairs[at.pair, 0], pairs[at.pair, 1])
        until = at.steps + (steps if resumed else SLICE)
        while _is_open(work) and at.steps <= until and (resumed or at.turn < 2):
            if at.turn & 1:
                anneal(graphs.prices, work, until)
                if not at.moves_left:
                    _resume_search(work)
            elif branch(graphs.prices, work, min(until, at.turn_ends)):
                _next_round(work)
            elif at.steps > at.turn_ends:
                at.turn += 1
                begin_annealing(work, _turn_length(work) // _STEPS_A_MOVE)
        bounds[at.pair, 0], bounds[at.pair, 1] = min(at.lower, at.upper), at.upper
        at.started = patient and _is_open(work)
        at.pair += not at.started
        if at.started or resumed:
            return
        budget -= at.steps


@compiled(inline=True, allocates=False)
def _is_open(work: Workspace) -> bool:
    at = work.progress[0]
    return at.lower < at.upper and at.lower <= at.ceiling


@compiled(inline=True, allocates=False)
def _start(graphs: Graphs, work: Workspace, first: int, second: int) -> None:
    at = work.progress[0]
    at.steps, at.turn, at.moves_left, at.stride, at.last_round = 100, 0, 0, 2, 0
    at.lower, at.upper, at.limit, work.stream[0] = 0, NEVER, NEVER, 0
    lay_out(graphs, work, first, second)
    prepare_root(work)
    for row in range(1, at.n_rows + 1):  # the last columns are the blank ones, if there are any
        work.nodes[row].mate = at.size - 1 - at.n_rows + row
    offer(graphs.prices, work)
    at.turn_ends, at.round_began = UNBOUNDED, -1


@compiled(inline=True, allocates=False)
def _turn_length(work: Workspace) -> int:
    """Return the steps of a turn. Even the first is long enough to reach a leaf."""
    at = work.progress[0]
    return (_SHORTEST_TURN + at.n_rows * at.n_rows * at.width // 2) << min(at.turn // 2, 16)


@compiled(inline=True, allocates=False)
def _resume_search(work: Workspace) -> None:
    at = work.progress[0]
    at.turn += 1
    at.turn_ends = at.steps + _turn_length(work)
    if at.round_began < 0 and at.limit > at.lower + 2:
        at.limit = -2  # the first round aimed straight at the optimum; give that up


@compiled(inline=True, allocates=False)
def _next_round(work: Workspace) -> None:
    """Raise the limit so that each round takes a few times as long as the one before."""
    at = work.progress[0]
    if not at.level:  # the root is solved
        at.turn_ends = at.steps + _turn_length(work)
        begin_round(work, min(at.upper, at.ceiling))
        return
    at.lower, spent = max(at.lower, at.limit + 2), at.steps - at.round_began
    if at.round_began < 0:
        at.stride, spent = max(2, (at.upper - at.lower) // 64 * 2), 0
    elif spent < 2 * at.last_round:
        at.stride *= 2
    elif spent > 8 * at.last_round:
        at.stride = max(2, at.stride // 4 * 2)
    at.last_round, at.round_began = spent, at.steps
    begin_round(work, min(at.lower + at.stride - 2, at.ceiling))
