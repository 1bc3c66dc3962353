"""The largest common induced subgraph by McSplit (McCreesh, Prosser and Trimble, 2017).

Unpaired nodes that relate alike to all paired ones form a class, and only nodes of one class can
be paired. So each class adds at most the smaller of its two sides. Of mappings that differ by a
swap of twins, only the first is tried.
"""

from typing import Any, NamedTuple

import numpy as np

from netmine.core.arrays import Array
from netmine.core.bits import lowest_bit, popcount
from netmine.core.jit import compiled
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


class Pairing(NamedTuple):
    pairs: Array  # rows of a left and a right position
    bound: int


def largest_pairing(
    left: Structure, right: Structure, connected: bool, clock: Clock, most: int = 1 << 62
) -> Pairing:
    """Pair the most nodes. `most` is a bound that the caller knows of."""
    board = board_for(left, right)
    at = board.progress[0]
    set_up(left, twin_keys(left), right, twin_keys(right), board)
    while not (finished := _advance(board, connected)):
        if at["best"] == most or clock.expired():
            break
    size, unexplored = int(at["best"]), 0 if finished else int(board.frames[0]["bound"])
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
    at, frames, nodes, classes = board.progress[0], board.frames, board.nodes, board.classes
    depth, steps = at.depth, 0
    while depth >= 0 and steps < SLICE:
        frame = frames[np.uint64(depth)]
        steps += (2 + frame.end - frame.first) * n_words
        if frame.bound <= at.best or (
            frame.node < 0 and not _choose(board, frame, connected and depth > 0, n_words)
        ):
            depth -= 1
            continue
        frame.image = _next_image(board, frame, n_words)
        nodes[frame.node].image = frame.image
        if frame.image < 0:
            frame.node = -1
            left, right = classes[frame.split, N_LEFT], classes[frame.split, N_RIGHT]
            frame.bound -= left < right
            continue
        if depth == at.best:
            at.best += 1
            steps += depth
            for earlier in range(at.best):
                board.best[earlier, 0] = nodes[frames[earlier].node].position
                board.best[earlier, 1] = nodes[at.n_left + frames[earlier].image].position
        if frame.end + len(frames) - depth > len(classes):
            at.skipped = max(
                at.skipped, frame.bound
            )  # no room to go deeper, so this much stays open
            continue
        _split(board, frame, frames[np.uint64(depth + 1)], depth, n_words)
        depth += 1
    at.depth = depth
    return depth < 0


@compiled(inline=True, allocates=False)
def _choose(board: Board, frame: Any, touching: bool, n_words: int) -> bool:
    """Take the first left node out of the class whose larger side is smallest."""
    classes, least, chosen = board.classes, np.uint64(1 << 62), np.uint64(0)
    for row in range(np.uint64(frame.first), np.uint64(frame.end)):
        left, right = classes[row, N_LEFT], classes[row, N_RIGHT]
        if left and right and (classes[row, TOUCHING] or not touching):
            word = 0
            while word + 1 < n_words and not classes[row, SETS + word]:
                word += 1
            key = max(left, right) << np.uint64(31) | np.uint64(
                64 * word + lowest_bit(classes[row, SETS + word])
            )
            least, chosen = min(key, least), row if key < least else chosen
    if least == 1 << 62:
        return False
    frame.split, frame.node = chosen, np.int64(least) & 0x7FFFFFFF
    classes[chosen, SETS + (frame.node >> 6)] ^= bit(frame.node)
    classes[chosen, N_LEFT] -= np.uint64(1)
    # A twin's image comes after that of the twin before it, and there is none if that has none.
    twin = board.nodes[frame.node].twin
    frame.image = -1 if twin < 0 else board.nodes[twin].image
    if twin >= 0 and frame.image < 0:
        frame.image = 64 * n_words
    return True


@compiled(inline=True, allocates=False)
def _next_image(board: Board, frame: Any, n_words: int) -> int:
    """Return the class's next right node that has no earlier twin in it, or -1."""
    right, start = board.classes[np.uint64(frame.split), SETS + n_words :], frame.image + 1
    for word in range(start >> 6, n_words):
        bits = right[np.uint64(word)]
        if word == start >> 6:
            bits &= ~(bit(start) - np.uint64(1))
        while bits:
            image = 64 * word + lowest_bit(bits)
            twin = board.nodes[np.uint64(board.progress[0].n_left + image)].twin
            if twin < 0 or not right[np.uint64(twin >> 6)] & bit(twin):
                return image
            bits &= bits - np.uint64(1)
    return -1


@compiled(inline=True, allocates=False)
def _split(board: Board, frame: Any, deeper: Any, depth: int, n_words: int) -> None:
    """Split each class by how its nodes relate to the new pair."""
    sets, classes = board.sets, board.classes
    own, other = board.nodes[frame.node], board.nodes[board.progress[0].n_left + frame.image]
    first, last, split = np.uint64(frame.first), np.uint64(frame.end), np.uint64(frame.split)
    word, taken = np.uint64(SETS + n_words + (frame.image >> 6)), bit(frame.image)
    classes[split, word] ^= taken
    end, bound, everyone = frame.end, depth + 1, ~np.uint64(0)
    for row in range(first, last):
        gain = _intersect(board, row, end, own.first_set, other.first_set, everyone, n_words)
        end, bound = end + (gain > 0), bound + gain
    for mine in range(own.first_set + 1, own.end_set):
        for theirs in range(other.first_set + 1, other.end_set):
            if sets[np.uint64(mine), 0] == sets[np.uint64(theirs), 0]:
                for row in range(first, last):
                    gain = _intersect(board, row, end, mine, theirs, np.uint64(0), n_words)
                    end, bound = end + (gain > 0), bound + gain
    classes[split, word] ^= taken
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
