"""The largest common induced subgraph by McSplit (McCreesh, Prosser and Trimble, 2017).

Unpaired nodes that relate alike to all paired ones form a class, and only nodes of one class can
be paired. So each class adds at most the smaller of its two sides. The search branches on a node
of that smaller side, since leaving it unpaired then lowers the bound. Two kinds of branch are cut:
of mappings that differ by a swap of twins, only the first is tried; and two nodes that have no
neighbours left to pair can do no better than each other.
"""

from typing import Any, NamedTuple

import numpy as np

from netmine.core.arrays import Array
from netmine.core.bits import lowest_bit, popcount
from netmine.core.jit import compiled
from netmine.core.runner import checkpoint
from netmine.matching.clock import SLICE, Clock
from netmine.matching.common.bitsets import (
    N_LEFT,
    N_RIGHT,
    SETS,
    TOUCHING,
    Board,
    bit,
    board_for,
    set_up,
)
from netmine.matching.structure import Structure, twin_keys

_NONE = np.uint64(1 << 62)


class Pairing(NamedTuple):
    pairs: Array  # rows of a left and a right position
    bound: int


def largest_pairing(
    left: Structure, right: Structure, connected: bool, clock: Clock, most: int = 1 << 62
) -> Pairing:
    """Pair the most nodes. `most` is a bound that the caller knows of."""
    board = board_for(left, right)
    at = board.progress[0]
    left_twins, right_twins = twin_keys(left), twin_keys(right)
    while not set_up(left, left_twins, right, right_twins, board):
        checkpoint()
    while not (finished := _advance(board, connected)):
        if at["best"] == most or clock.expired():
            break
    size = int(at["best"])
    unexplored = 0 if finished else int(board.frames["bound"][: at["depth"] + 1].max())
    return Pairing(board.best[:size], min(most, max(size, unexplored, int(at["skipped"]))))


@compiled(allocates=False)
def _advance(board: Board, connected: bool) -> bool:
    """Search for one slice, and tell whether that was all."""
    n_words = board.sets.shape[1] - 1
    if n_words == 1:  # inlined with a constant, which does away with the loops over words
        return _search(board, connected, np.int64(1))
    return _search(board, connected, n_words)


@compiled(inline=True, allocates=False)
def _search(board: Board, connected: bool, n_words: int) -> bool:
    at, frames = board.progress[0], board.frames
    depth, at.steps = at.depth, 0
    while depth >= 0 and at.steps < SLICE:
        frame = frames[np.uint64(depth)]
        at.steps += (2 + frame.end - frame.first) * n_words
        if frame.bound <= at.best or (
            frame.node < 0 and not _choose(board, depth, connected and depth > 0, n_words)
        ):
            depth -= 1
            continue
        frame.image = _next_image(board, frame, n_words)
        if frame.image < 0:
            _leave_unpaired(board, frame, n_words)
            continue
        if depth == at.best:
            _keep(board, depth + 1)
        if frame.end + len(frames) - depth > len(board.classes):
            at.skipped = max(at.skipped, frame.bound)  # no room to go deeper: this stays open
            continue
        _split(board, frame, frames[np.uint64(depth + 1)], depth, n_words)
        if not frame.degree and (depth or not connected):
            frame.bound *= _live_degree(board, depth, 1 - frame.side, frame.image, n_words) > 0
        depth += 1
    at.depth = depth
    return depth < 0


@compiled(inline=True, allocates=False)
def _choose(board: Board, depth: int, touching: bool, n_words: int) -> bool:
    """From the class whose larger side is smallest, take the node with most live neighbours."""
    classes, frame, live = (
        board.classes,
        board.frames[np.uint64(depth)],
        board.live[np.uint64(depth)],
    )
    least, chosen = _NONE, np.uint64(0)
    for word in range(2 * n_words):
        live[word] = 0
    for row in range(np.uint64(frame.first), np.uint64(frame.end)):
        left, right = classes[row, N_LEFT], classes[row, N_RIGHT]
        if left and right:
            for word in range(2 * n_words):
                live[word] |= classes[row, SETS + word]
            key = max(left, right) if classes[row, TOUCHING] or not touching else _NONE
            least, chosen = min(key, least), np.uint64(row) if key < least else chosen
    if least == _NONE:
        return False
    side, most, best = np.int64(classes[chosen, N_RIGHT] < classes[chosen, N_LEFT]), -1, 0
    for word in range(n_words):
        bits = classes[chosen, np.uint64(SETS + side * n_words + word)]
        while bits:
            node, bits = 64 * word + lowest_bit(bits), bits & (bits - np.uint64(1))
            degree = _live_degree(board, depth, side, node, n_words)
            most, best = max(degree, most), node if degree > most else best
    board.progress[0].steps += np.int64(least) * n_words
    frame.split, frame.side, frame.node, frame.degree = chosen, side, best, most
    _toggle(board, frame, side, best, n_words)
    twin = _node(board, side, best).earlier_twin
    frame.image = -1 if twin < 0 else _node(board, side, twin).tried
    return True


@compiled(inline=True, allocates=False)
def _next_image(board: Board, frame: Any, n_words: int) -> int:
    """Return the next node on the other side that has no earlier twin in the class, or -1."""
    side, start = 1 - frame.side, frame.image + 1
    others = board.classes[np.uint64(frame.split), np.uint64(SETS + side * n_words) :]
    for word in range(start >> 6, n_words):
        bits = others[np.uint64(word)]
        if word == start >> 6:
            bits &= ~(bit(start) - np.uint64(1))
        while bits:
            image, bits = 64 * word + lowest_bit(bits), bits & (bits - np.uint64(1))
            twin = _node(board, side, image).earlier_twin
            if twin < 0 or not others[np.uint64(twin >> 6)] & bit(twin):
                _node(board, frame.side, frame.node).tried = image
                _node(board, side, image).tried = -1
                return image
    return -1


@compiled(inline=True, allocates=False)
def _leave_unpaired(board: Board, frame: Any, n_words: int) -> None:
    """Give up a node, and its later twins, which could do no better."""
    while frame.node >= 0:
        frame.bound -= 1
        board.classes[np.uint64(frame.split), np.uint64(frame.side)] -= np.uint64(1)
        frame.node = _node(board, frame.side, frame.node).later_twin
        if frame.node >= 0:
            _toggle(board, frame, frame.side, frame.node, n_words)


@compiled(inline=True, allocates=False)
def _keep(board: Board, size: int) -> None:
    at = board.progress[0]
    at.best, at.steps = size, at.steps + size
    for depth, frame in enumerate(board.frames[:size]):
        board.best[depth, frame.side] = _node(board, frame.side, frame.node).position
        board.best[depth, 1 - frame.side] = _node(board, 1 - frame.side, frame.image).position


@compiled(inline=True, allocates=False)
def _split(board: Board, frame: Any, deeper: Any, depth: int, n_words: int) -> None:
    """Split each class by how its nodes relate to the new pair."""
    left = _node(board, np.int64(0), frame.image if frame.side else frame.node)
    right = _node(board, np.int64(1), frame.node if frame.side else frame.image)
    first, last, everyone = np.uint64(frame.first), np.uint64(frame.end), ~np.uint64(0)
    _toggle(board, frame, 1 - frame.side, frame.image, n_words)
    end, bound = frame.end, depth + 1
    for row in range(first, last):
        gain = _intersect(board, row, end, left.first_set, right.first_set, everyone, n_words)
        end, bound = end + (gain > 0), bound + gain
    for mine in range(left.first_set + 1, left.end_set):
        for theirs in range(right.first_set + 1, right.end_set):
            if board.sets[np.uint64(mine), 0] == board.sets[np.uint64(theirs), 0]:
                for row in range(first, last):
                    gain = _intersect(board, row, end, mine, theirs, np.uint64(0), n_words)
                    end, bound = end + (gain > 0), bound + gain
    _toggle(board, frame, 1 - frame.side, frame.image, n_words)
    deeper.first, deeper.end, deeper.bound, deeper.node = last, end, bound, -1


@compiled(inline=True, allocates=False)
def _intersect(
    board: Board, row: Any, new: int, mine: int, theirs: int, flip: Any, n_words: int
) -> int:
    """Write the part of a class that is in two sets or, flipped, outside them; return its gain."""
    classes, sets, into, n_left, n_right = board.classes, board.sets, np.uint64(new), 0, 0
    for word in range(n_words):
        near, far, place = (
            np.uint64(SETS + word),
            np.uint64(SETS + n_words + word),
            np.uint64(1 + word),
        )
        left = classes[row, near] & (sets[np.uint64(mine), place] ^ flip)
        right = classes[row, far] & (sets[np.uint64(theirs), place] ^ flip)
        classes[into, near], classes[into, far] = left, right
        n_left, n_right = n_left + popcount(left), n_right + popcount(right)
    classes[into, N_LEFT], classes[into, N_RIGHT] = n_left, n_right
    classes[into, TOUCHING] = classes[row, TOUCHING] | ~flip
    return min(n_left, n_right)


@compiled(inline=True, allocates=False)
def _live_degree(board: Board, depth: int, side: int, node: int, n_words: int) -> int:
    neighbours, degree = np.uint64(_node(board, side, node).first_set), 0
    for word in range(n_words):
        live = board.live[np.uint64(depth), np.uint64(side * n_words + word)]
        degree += popcount(live & board.sets[neighbours, np.uint64(1 + word)])
    return degree


@compiled(inline=True, allocates=False)
def _toggle(board: Board, frame: Any, side: int, node: int, n_words: int) -> None:
    """Take a node out of the class that is being branched on, or put it back."""
    word = np.uint64(SETS + side * n_words + (node >> 6))
    board.classes[np.uint64(frame.split), word] ^= bit(node)


@compiled(inline=True, allocates=False)
def _node(board: Board, side: int, node: int) -> Any:
    return board.nodes[np.uint64(side * board.progress[0].n_left + node)]
