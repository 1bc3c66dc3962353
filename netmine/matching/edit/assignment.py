"""The cheapest assignment of free rows to free columns, by shortest augmenting paths.

Invariants: no cell is below the sum of its row's and its column's dual, and the cells of mates
equal it. So the duals bound the total at any moment, and after a few cells have changed, only
the mates that they part need new ones.
"""

import numpy as np

from netmine.core.arrays import Array
from netmine.core.jit import compiled
from netmine.matching.edit.costs import NEVER
from netmine.matching.edit.workspace import NOBODY, VOID, Workspace


@compiled(inline=True, allocates=False)
def free_rows(work: Workspace) -> slice:
    at = work.progress[0]
    return slice(1, 1 + at.n_rows - at.n_fixed)


@compiled(inline=True, allocates=False)
def free_columns(work: Workspace) -> slice:
    at = work.progress[0]
    return slice(1 + at.n_rows, at.size - at.n_fixed)


@compiled(inline=True, allocates=False)
def assign(work: Workspace, state: Array, most: int, until: int) -> tuple[int, bool]:
    """Return a bound, and whether it is settled: the optimum, or above `most`."""
    at, rows, columns = work.progress[0], work.free[free_rows(work)], work.free[free_columns(work)]
    bound = state[VOID].dual * (at.width - at.n_rows)
    for row in rows:
        bound += state[row].dual
    for column in columns:
        bound += state[column].dual
    waiting = 0
    while bound <= most:
        while waiting < len(rows) and state[rows[waiting]].mate != NOBODY:
            waiting += 1
        source = np.int64(rows[waiting]) if waiting < len(rows) else VOID
        n_wanted = _fill_void(work, state) if source == VOID else 1
        if not n_wanted:
            break
        bound += n_wanted * _augment(work, state, source, most - bound)
        if at.steps > until:
            return bound, bound > most
    return bound, True


@compiled(inline=True, allocates=False)
def _fill_void(work: Workspace, state: Array) -> int:
    """Give the void the spare columns that cost it nothing, and count those that remain."""
    n_left = 0
    for column in work.free[free_columns(work)]:
        if state[column].mate == NOBODY:
            if work.cells[column] == state[VOID].dual + state[column].dual:
                state[column].mate = VOID
            else:
                n_left += 1
    return n_left


@compiled(inline=True, allocates=False)
def _augment(work: Workspace, state: Array, source: int, most: int) -> int:
    """Find a row one more column, and return the length of the path; give up beyond `most`."""
    at, nodes, queue, columns = (
        work.progress[0],
        work.nodes,
        work.queue,
        work.free[free_columns(work)],
    )
    for place, column in enumerate(columns):
        queue[place], nodes[column].distance = column, 2 * NEVER
    # The queue holds the open columns, and behind them the closed ones.
    n_open, row, reached = len(columns), source, 0
    while True:
        cells, offset = work.cells[row * at.width :], reached - state[row].dual
        nearest, least, place = 0, 4 * NEVER, 0
        at.steps += n_open
        while place < n_open:
            column = queue[np.uint64(place)]
            own, mate = nodes[column], state[column].mate
            through = cells[column] + offset - state[column].dual
            own.via = row if through < own.distance else own.via
            own.distance = min(through, own.distance)
            if mate == row:  # the void's columns are all reached at once
                n_open -= 1
                queue[place], queue[n_open] = queue[n_open], column
                continue
            key = 2 * min(own.distance, NEVER) + (mate != NOBODY)
            nearest, least = place if key < least else nearest, min(key, least)
            place += 1
        column, reached = queue[nearest], least >> 1
        if reached > most:
            return most + 1
        if not least & 1:
            break
        n_open -= 1
        queue[nearest], queue[n_open], row = queue[n_open], column, state[column].mate
        state[row].mate = column  # of the void's columns, the path would give up this one
    _shift_duals(work, state, source, queue[n_open : len(columns)], reached)
    last = np.int64(column)
    while True:
        row = nodes[last].via
        state[last].mate, state[row].mate, last = row, last, state[row].mate
        if row == source:
            return reached


@compiled(inline=True, allocates=False)
def _shift_duals(work: Workspace, state: Array, source: int, closed: Array, length: int) -> None:
    state[source].dual += length
    for column in closed:
        own = state[column]
        own.dual -= length - work.nodes[column].distance
        state[own.mate].dual = (
            work.cells[own.mate * work.progress[0].width + np.int64(column)] - own.dual
        )


@compiled(inline=True, allocates=False)
def part(state: Array, column: int) -> None:
    """Part a column from its mate."""
    if state[column].mate != NOBODY:
        state[state[column].mate].mate = NOBODY
        state[column].mate = NOBODY
