"""Upper bounds: the price of a mapping, and simulated annealing over swaps of two columns."""

import numpy as np

from netmine.core.arrays import Array
from netmine.core.bits import lowest_bit, random_below
from netmine.core.jit import compiled
from netmine.matching.edit.costs import Prices, relation_price
from netmine.matching.edit.workspace import VOID, Workspace

_WARMEST, _COLDEST = 0.52, 0.26  # in prices of an edge: the rise that is taken half of the time


@compiled(allocates=False)
def offer(prices: Prices, work: Workspace) -> None:
    """Price the mapping that the rows' mates give, and keep it if it is the cheapest so far."""
    at, nodes = work.progress[0], work.nodes
    _mate_columns(work)
    # All edges of the rows are deleted, but for what the columns' edges make good.
    twice = 0
    for row in range(1, at.n_rows + 1):
        for arc in range(nodes[row].first_arc, nodes[row].end_arc):
            twice += work.arcs[arc].price
    for column in range(at.n_rows + 1, at.size):
        row = nodes[column].mate
        twice += 2 * work.pairings[row * at.width + column]
        for arc in range(nodes[column].first_arc, nodes[column].end_arc):
            twice += _extra(prices, work, row, nodes[work.arcs[arc].target].mate, arc)
    at.price = twice // 2
    at.steps += at.size
    _keep_if_best(work)


@compiled(inline=True, allocates=False)
def begin_annealing(work: Workspace, n_moves: int) -> None:
    """Plan to cool once, starting from the best mapping."""
    at = work.progress[0]
    for row in range(1, at.n_rows + 1):
        work.nodes[row].mate = work.best[row]
    _mate_columns(work)
    at.price, at.n_moves, at.moves_left = at.upper, n_moves, n_moves


@compiled(inline=True, allocates=False)
def _mate_columns(work: Workspace) -> None:
    at, nodes = work.progress[0], work.nodes
    for column in range(at.n_rows + 1, at.size):
        nodes[column].mate = VOID
    for row in range(1, at.n_rows + 1):
        nodes[nodes[row].mate].mate = row


@compiled(allocates=False)
def anneal(prices: Prices, work: Workspace, until: int) -> None:
    at, nodes, stream = work.progress[0], work.nodes, work.stream
    edge = at.deletion + at.insertion
    coldest, cooling = _COLDEST * edge, (_WARMEST - _COLDEST) * edge / at.n_moves
    while at.moves_left and at.steps <= until and at.price > at.lower:
        at.moves_left -= 1
        row = 1 + random_below(stream, at.n_rows)
        column, left = _proposal(work, row), nodes[row].mate
        other = nodes[column].mate
        at.steps += 10
        if other == row:
            continue
        change = _change(prices, work, column, row, left) + _change(
            prices, work, left, other, column
        )
        if change > 0:
            if change > (coldest + cooling * at.moves_left) * _exponential(stream):
                continue
            _keep_if_best(work)
        nodes[row].mate, nodes[column].mate = column, row
        nodes[other].mate, nodes[left].mate = left, other
        at.price += change
    _keep_if_best(work)


@compiled(inline=True, allocates=False)
def _proposal(work: Workspace, row: int) -> int:
    """Mostly propose a column next to where a neighbour of the row is."""
    at, own = work.progress[0], work.nodes[row]
    if own.end_arc > own.first_arc and at.moves_left & 7:
        arc = own.first_arc + random_below(work.stream, own.end_arc - own.first_arc)
        beside = work.nodes[work.nodes[work.arcs[arc].target].mate]
        if beside.end_arc > beside.first_arc:
            arc = beside.first_arc + random_below(work.stream, beside.end_arc - beside.first_arc)
            return work.arcs[arc].target
    return at.n_rows + 1 + random_below(work.stream, at.width)


@compiled(inline=True, allocates=False)
def _change(prices: Prices, work: Workspace, column: int, row: int, partner: int) -> int:
    """Return what it adds at a column to take the row of its partner in a swap."""
    at, own = work.progress[0], work.nodes[column]
    change = work.pairings[row * at.width + column] - work.pairings[own.mate * at.width + column]
    for arc in range(own.first_arc, own.end_arc):
        target = work.arcs[arc].target
        before = work.nodes[target].mate
        if target != partner or column < partner:  # the edge between the two counts once
            change += _extra(prices, work, row, own.mate if target == partner else before, arc)
            change -= _extra(prices, work, own.mate, before, arc)
    at.steps += 2 * (own.end_arc - own.first_arc)
    return change


@compiled(inline=True, allocates=False)
def _extra(prices: Prices, work: Workspace, row: int, other: int, arc: int) -> int:
    """Return what an arc of the columns adds to deleting whatever joins the rows at its ends."""
    at = work.progress[0]
    relation = work.row_relations[np.uint64(row * (at.n_rows + 1) + other)]
    if not relation:
        return work.arcs[arc].price
    deleted = relation_price(prices, at.turned, relation, np.int64(0))
    return relation_price(prices, at.turned, relation, work.arcs[arc].relation) - deleted


@compiled(inline=True, allocates=False)
def _exponential(stream: Array) -> float:
    """Draw from nearly an exponential distribution that halves with each unit, without a log."""
    bits = random_below(stream, np.int64(1 << 31))
    return lowest_bit(bits) + bits / (1 << 31)


@compiled(inline=True, allocates=False)
def _keep_if_best(work: Workspace) -> None:
    at = work.progress[0]
    if at.price < at.upper:
        at.upper = at.price
        at.steps += at.n_rows
        for row in range(1, at.n_rows + 1):
            work.best[row] = work.nodes[row].mate
