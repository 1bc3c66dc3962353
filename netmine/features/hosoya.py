"""The Hosoya index: the number of matchings, counted exactly.

Trees that hang from the graph are first folded into their roots. The remaining nodes then enter
one by one, and leave once all their neighbours have entered. A table counts the matchings so far
by which of the present nodes they cover, so the work is exponential only in the most nodes that
are present at once: the *width*. A plan is made first, so a hopeless graph is refused at once.
"""

from typing import Any, NamedTuple

import numpy as np

from netmine.core import GraphDatabase, InputError
from netmine.core.arrays import Array, frozen
from netmine.core.bits import lowest_bit
from netmine.core.jit import compiled
from netmine.core.runner import checkpoint, cut, run_blocks

MOST_WIDTH = 26
MOST_WORK = 3e10  # table entries for one graph
_WAITING, _GONE = -1, -2

# With two bits: match their nodes, in `ways` ways. With one: its node leaves, and has `ways` ways
# to stay unmatched. The table has `size` entries in use.
_MOVE = np.dtype([("first", "i8"), ("second", "i8"), ("size", "i8"), ("ways", "f8")])
# `ways` counts the matchings of the trees folded into a node, and `free` those that leave it out.
# `waiting` counts its neighbours that have yet to enter, which lie from arc `cursor` on.
_NODE = np.dtype(
    [("ways", "f8"), ("free", "f8"), ("waiting", "i8"), ("cursor", "i8"), ("slot", "i8")]
)


class _Plan(NamedTuple):
    moves: Array
    ends: Array  # of each graph's moves
    nodes: Array
    present: Array  # in the order of entry


def hosoya(database: GraphDatabase, n_jobs: int | None) -> Array:
    """Return each simple graph's number of matchings."""
    graph = database.graph
    nodes = np.empty(graph.n_nodes, _NODE)
    nodes["ways"] = nodes["free"] = 1
    nodes["waiting"], nodes["cursor"], nodes["slot"] = np.diff(graph.indptr), graph.indptr[:-1], -1
    moves, ends = np.zeros(graph.n_nodes + graph.n_edges, _MOVE), np.zeros(len(database) + 1, int)
    plan = _Plan(moves, ends, nodes, np.empty(MOST_WIDTH, np.int64))
    _fold_trees(graph.indices, nodes)
    n_planned = _make_plan(graph.indptr, graph.indices, database.offsets, plan)
    work = np.diff(np.concatenate(([0], np.cumsum(moves["size"])))[ends[: n_planned + 1]])
    if (refused := min([n_planned, *np.flatnonzero(work > MOST_WORK)])) < len(database):
        raise InputError(
            f"Graph {refused} is too densely connected to count its matchings, as the Hosoya "
            "index would. Name the descriptors that you want, without hosoya."
        )
    blocks = cut(len(database), work + 20 * np.diff(ends))
    parts = run_blocks(_count_block, (moves, ends), blocks, n_jobs=n_jobs, description="Hosoya")
    return np.concatenate([np.empty(0), *parts])


@compiled(allocates=False)
def _fold_trees(indices: Array, nodes: Array) -> None:
    for start in range(len(nodes)):
        leaf = nodes[start]
        while leaf.waiting == 1 and leaf.slot == _WAITING:
            root = nodes[_next_waiting(indices, nodes, leaf)]
            root.ways = root.ways * leaf.ways + root.free * leaf.free
            root.free *= leaf.ways
            root.waiting -= 1
            leaf.slot = _GONE
            leaf = root


@compiled(inline=True, allocates=False)
def _next_waiting(indices: Array, nodes: Array, node: Any) -> int:
    while nodes[indices[node.cursor]].slot != _WAITING:
        node.cursor += 1
    return indices[node.cursor]


@compiled(allocates=False)
def _make_plan(indptr: Array, indices: Array, offsets: Array, plan: _Plan) -> int:
    """Plan the graphs in turn, and return how many came before one that is too wide."""
    moves, ends, nodes, present = plan
    n_moves = 0
    for graph in range(len(offsets) - 1):
        for start in range(offsets[graph], offsets[graph + 1]):
            entering, n_present, taken = start, 0, np.int64(0)
            while nodes[entering].slot == _WAITING:
                if n_present == MOST_WIDTH:
                    return graph
                node, present[n_present], size = nodes[entering], entering, 2
                node.slot, n_present = lowest_bit(~taken), n_present + 1
                taken |= 1 << node.slot
                while size <= taken:
                    size *= 2
                for arc in range(indptr[entering], indptr[entering + 1]):
                    other = nodes[indices[arc]]
                    other.waiting -= 1
                    if other.slot >= 0:
                        _set(moves[n_moves], node, 1 << other.slot, size, node.free * other.free)
                        n_moves += 1
                # Those with no one to wait for leave. The one nearest to that picks the next.
                n_staying, nearest = 0, node
                for place in range(n_present):
                    other = nodes[present[place]]
                    if other.waiting:
                        if n_staying == 0 or other.waiting < nearest.waiting:
                            nearest = other
                        present[n_staying] = present[place]
                        n_staying += 1
                    else:
                        _set(moves[n_moves], other, np.int64(0), size, other.ways)
                        n_moves += 1
                        taken ^= 1 << other.slot
                        other.slot = _GONE
                if n_present := n_staying:
                    entering = _next_waiting(indices, nodes, nearest)
        ends[graph + 1] = n_moves
    return len(offsets) - 1


@compiled(inline=True, allocates=False)
def _set(move: Any, node: Any, second: int, size: int, ways: float) -> None:
    move.first, move.second, move.size, move.ways = 1 << node.slot, second, size, ways


def _count_block(data: tuple[Array, Array], block: range) -> Array:
    moves, ends = data
    moves, ends = moves[ends[block.start] : ends[block.stop]], ends[block.start : block.stop + 1]
    table, counts = np.zeros(moves["size"].max(initial=1)), np.ones(len(block))
    graph_of = np.repeat(np.arange(len(block)), np.diff(ends))
    for part in cut(len(moves), moves["size"], block_cost=1e8):
        checkpoint()
        some = slice(part.start, part.stop)
        _apply(frozen(moves[some]), frozen(graph_of[some]), table, counts)
    return counts


@compiled(allocates=False)
def _apply(moves: Array, graph_of: Array, table: Array, counts: Array) -> None:
    """Make some moves. Entry 0 of the table, with no node covered, lives in `counts`."""
    for number in range(len(moves)):
        move, table[0] = moves[number], counts[graph_of[number]]
        both, ways, state = np.uint64(move.first | move.second), move.ways, np.uint64(0)
        while state < np.uint64(move.size):  # over the states that lack both bits
            if move.second:
                table[state | both] += ways * table[state]
            else:
                table[state], table[state | both] = ways * table[state] + table[state | both], 0
            state = ((state | both) + np.uint64(1)) & ~both
        counts[graph_of[number]] = table[0]
