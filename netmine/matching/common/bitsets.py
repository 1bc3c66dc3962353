"""Two graphs as bitsets, and the first classes of nodes that might be paired.

Each graph's nodes are renumbered by falling degree, so that a set's lowest bit is its best
connected node. Node n of the right graph has the entry `n_left + n` in arrays by node.
"""

from typing import Any, NamedTuple

import numpy as np

from netmine.core.arrays import Array
from netmine.core.jit import compiled
from netmine.core.memory import require_memory
from netmine.matching.clock import SLICE
from netmine.matching.structure import Structure, record

# A class is a row of these fields, and then a set of left nodes and a set of right nodes.
N_LEFT, N_RIGHT, TOUCHING, SETS = range(4)
_TWIN_WINDOW = 64
_MOST_WORDS = 1 << 25  # for the classes of all depths

NODE = record(
    "position",  # in the graph, whose node of this position has the number `rank` here
    "rank",
    "first_set",
    "end_set",
    "earlier_twin",  # or -1
    "later_twin",
    "tried",  # the image up to which a later twin need not try again
)
FRAME = record(
    *("first", "end", "bound"),  # a depth's classes, and the size that they might reach
    *("split", "side", "node", "degree", "image"),  # the class and the pair being tried
)
PROGRESS = record("n_left", "n_ready", "n_sets", "depth", "steps", "best", "skipped")


class Board(NamedTuple):
    progress: Array
    nodes: Array
    sets: Array  # rows of a relation and a set; a node's first holds all its neighbours
    classes: Array  # a stack, with a stretch for each depth
    frames: Array
    live: Array  # for each depth, the left and the right nodes that may yet be paired
    best: Array  # rows of a left and a right position


def board_for(left: Structure, right: Structure) -> Board:
    n_left, n_right = len(left.nodes), len(right.nodes)
    n_words, most = (max(n_left, n_right) + 63) // 64, min(n_left, n_right)
    n_sets = n_left + n_right + len(left.indices) + len(right.indices)
    require_memory(
        8 * n_sets * n_words,
        f"A common subgraph of graphs of {n_left:,} and {n_right:,} nodes",
        "To look for the smaller in the larger, use find_subgraphs.",
    )
    width = SETS + 2 * n_words
    return Board(
        np.zeros(1, PROGRESS),
        np.empty(n_left + n_right, NODE),
        np.zeros((n_sets, 1 + n_words), np.uint64),
        np.empty((most + 1 + min(most * (most + 1) // 2, _MOST_WORDS // width), width), np.uint64),
        np.empty(most + 1, FRAME),
        np.empty((most + 1, 2 * n_words), np.uint64),
        np.empty((most, 2), np.int64),
    )


@compiled(allocates=False)
def set_up(
    left: Structure, left_twins: Array, right: Structure, right_twins: Array, board: Board
) -> bool:
    """Prepare nodes for one slice, and tell whether the board is ready."""
    at, steps = board.progress[0], 0
    at.n_left = len(left.nodes)
    while at.n_ready < len(board.nodes):
        if steps > SLICE:
            return False
        first = 0 if at.n_ready < at.n_left else at.n_left
        graph, twins = (left, left_twins) if at.n_ready < at.n_left else (right, right_twins)
        own, node = board.nodes[first : first + len(twins)], at.n_ready - first
        if not node:
            _rank_by_degree(graph, own)
        own[node].earlier_twin, own[node].later_twin, own[node].first_set = -1, -1, at.n_sets
        own[node].end_set = at.n_sets = _add_sets(graph, own, node, board.sets, at.n_sets)
        for earlier in range(node - 1, max(-1, node - _TWIN_WINDOW), -1):
            if twins[own[earlier].position] == twins[own[node].position]:
                own[node].earlier_twin, own[earlier].later_twin = earlier, node
                break
        at.n_ready, steps = at.n_ready + 1, steps + board.sets.shape[1]
    _first_classes(left, right, board)
    return True


@compiled(inline=True, allocates=False)
def _first_classes(left: Structure, right: Structure, board: Board) -> None:
    at, root, classes, nodes = board.progress[0], board.frames[0], board.classes, board.nodes
    n_words = board.sets.shape[1] - 1
    # One class for each code of the smaller graph; `frames` lends the room to remember codes.
    root.first, root.end, root.bound, root.node = 0, 0, 0, -1
    smaller = np.int64(len(right.nodes) < at.n_left)
    for side in (smaller, 1 - smaller):
        codes = right.nodes if side else left.nodes
        for node in range(len(codes)):
            code, row = codes[nodes[side * at.n_left + node].position], 0
            while row < root.end and board.frames[row].split != code:
                row += 1
            if row == root.end and side == smaller:
                board.frames[row].split, root.end = code, row + 1
                for field in range(classes.shape[1]):
                    classes[row, field] = 0
            if row < root.end:
                classes[row, side] += np.uint64(1)
                classes[row, SETS + side * n_words + (node >> 6)] |= bit(node)
    for row in range(root.end):
        root.bound += np.int64(min(classes[row, N_LEFT], classes[row, N_RIGHT]))


@compiled(inline=True, allocates=False)
def _rank_by_degree(graph: Structure, nodes: Array) -> None:
    """Sort by counting, with `tried` as the counter of the degree that equals its index."""
    for node in nodes:
        node.tried = 0
    for position in range(len(nodes)):
        nodes[graph.indptr[position + 1] - graph.indptr[position]].tried += 1
    start = len(nodes)
    for node in nodes:
        node.tried = start = start - node.tried
    for position in range(len(nodes)):
        counter = nodes[graph.indptr[position + 1] - graph.indptr[position]]
        nodes[counter.tried].position, nodes[position].rank = position, counter.tried
        counter.tried += 1


@compiled(inline=True, allocates=False)
def _add_sets(graph: Structure, nodes: Array, node: int, sets: Array, first: int) -> int:
    """Write a node's neighbours, and then those of each relation; return the next free row."""
    position, end = nodes[node].position, first + 1
    for arc in range(graph.indptr[position], graph.indptr[position + 1]):
        other, relation, row = (
            nodes[graph.indices[arc]].rank,
            np.uint64(graph.relations[arc]),
            first + 1,
        )
        while row < end and sets[row, 0] != relation:
            row += 1
        sets[row, 0], end = relation, max(end, row + 1)
        sets[row, 1 + (other >> 6)] |= bit(other)
        sets[first, 1 + (other >> 6)] |= bit(other)
    return end


@compiled(inline=True, allocates=False)
def bit(node: int) -> Any:
    """Return a node's bit within its word."""
    return np.uint64(1) << np.uint64(node & 63)
