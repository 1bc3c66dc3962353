"""What every measure provides, and how it keeps the k best candidates of a node."""

from typing import NamedTuple, Protocol

import numpy as np

from netmine.core.arrays import Array
from netmine.core.jit import compiled
from netmine.core.runner import cut, run_blocks

NONE = -1


class Best(NamedTuple):
    """A row of candidates for each node asked about. An empty place has the target NONE.

    While a compiled loop fills a row, it is a heap with its worst candidate first.
    """

    targets: Array
    scores: Array

    @classmethod
    def empty(cls, n_rows: int, k: int) -> "Best":
        return cls(np.full((n_rows, k), NONE, np.int32), np.zeros((n_rows, k)))

    @classmethod
    def stacked(cls, parts: list["Best"]) -> "Best":
        return cls(*map(np.vstack, zip(*parts, strict=True)))

    def pairs(self, nodes: Array) -> tuple[Array, Array, Array]:
        """Return the node, the target and the score of each filled place, row by row."""
        filled = self.targets != NONE
        return np.repeat(nodes, filled.sum(axis=1)), self.targets[filled], self.scores[filled]

    def in_order(self, k: int, n_jobs: int | None) -> "Best":
        """Return each row's first k by falling score, then rising position; empty places last."""
        blocks = cut(len(self.targets), 50 * self.targets.shape[1])
        return Best.stacked(run_blocks(_order_block, (self, k), blocks, n_jobs=n_jobs))


def _order_block(data: tuple[Best, int], block: range) -> Best:
    best, k = data
    targets, scores = (matrix[block.start : block.stop] for matrix in best)
    order = np.lexsort((targets, np.where(targets == NONE, np.inf, -scores)))[:, :k]
    return Best(*(np.take_along_axis(matrix, order, axis=1) for matrix in (targets, scores)))


class Measure(Protocol):
    """A symmetric score for pairs of positions. Neither method is asked for nothing."""

    def score(self, sources: Array, targets: Array) -> Array: ...

    def best(self, nodes: Array, k: int) -> Best:
        """Return each node's k non-neighbours of highest positive score, in any order."""


@compiled(inline=True, allocates=False)
def _beats(score: float, target: int, other_score: float, other_target: int) -> bool:
    return score > other_score or (score == other_score and target < other_target)


@compiled(allocates=False)
def _admit(best: Best, row: int, target: int, score: float) -> None:
    """Put a candidate in the place of the row's worst, which it `_beats`."""
    targets, scores = best.targets[row], best.scores[row]
    slot, child = 0, 1
    while child < len(targets):
        right = child + 1
        if right < len(targets) and _beats(
            scores[child], targets[child], scores[right], targets[right]
        ):
            child = right
        if not _beats(score, target, scores[child], targets[child]):
            break
        targets[slot], scores[slot] = targets[child], scores[child]
        slot, child = child, 2 * child + 1
    targets[slot], scores[slot] = target, score


@compiled(inline=True, allocates=False)
def offer(best: Best, row: int, target: int, score: float) -> bool:
    """Keep a candidate if it is among the best so far. A score of 0 never is."""
    wanted = _beats(score, target, best.scores[row, 0], best.targets[row, 0])
    if wanted:
        _admit(best, row, np.int64(target), score)
    return wanted
