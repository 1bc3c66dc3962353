"""How heavy a block may be, and the repair of partitions that break that rule."""

import heapq
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from netmine.core import InputError
from netmine.core.arrays import Array
from netmine.core.runner import checkpoint
from netmine.partition.level import Level, whole
from netmine.partition.moves import Blocks, Patience, Workspace, pairs_from, search
from netmine.partition.result import even_share

_SPARE_STEPS = 30_000  # of backtracking, before packing gives up


class Balance(NamedTuple):
    """The rule for k blocks, in the whole weights of the levels."""

    k: int
    total: int
    limit: int

    def limits(self, parts: Array, leeway: float = 0) -> Array:
        """Return the limits of blocks that are yet to be split into so many `parts`.

        Early splits get only some of the slack, to leave later ones a choice. Each block may
        exceed its even share by at least `leeway`.
        """
        even = self.total / self.k
        held_back = np.log(np.maximum(parts, 1)) * (0.5 * (self.limit - even) / math.log(self.k))
        limits = np.maximum(parts * (self.limit - held_back), parts * even + leeway)
        return np.ceil(np.minimum(limits, self.total)).astype(np.int64)


def balance_of(node_weights: Array, k: int, imbalance: float) -> tuple[Balance, Array]:
    """Return the rule and the whole node weights, unless one node alone breaks it."""
    allowed = min((1 + imbalance) * even_share(node_weights, k), float(node_weights.sum()))
    weights, unit = whole(node_weights)
    total = int(weights.sum())
    rounding = 1e-9 if unit != 1 else 0  # 1.15 * 100 must not round down to 114, either
    limit = math.floor(allowed / unit * (1 + 4e-16) * (1 + rounding))
    if weights.max() > limit:
        raise InputError(
            f"A node of weight {node_weights.max():g} fits in no block: with k={k} and "
            f"imbalance={imbalance:g}, each holds {allowed:g}. Lower k or raise imbalance."
        )
    return Balance(k, total, max(limit, -(-total // k))), weights


def unload(level: Level, blocks: Blocks, work: Workspace, patience: Patience) -> None:
    """Let the overfull blocks give nodes to the lightest, neighbours or not, while that helps."""
    before = math.inf
    while 0 < (excess := np.maximum(blocks.loads - blocks.limits, 0).sum()) < before:
        rising = np.argsort(blocks.loads, kind="stable")
        count = min(np.count_nonzero(blocks.loads > blocks.limits), len(rising) // 2)
        pairs = pairs_from(blocks, rising[::-1][:count], rising[:count])
        search(level, blocks, pairs, work, patience)
        before = excess


def fill_empty(level: Level, labels: Array, k: int) -> None:
    """Give each empty block a node of low degree from a block that has another."""
    empty = np.flatnonzero(np.bincount(labels, minlength=k) == 0)
    if len(empty):
        falling = np.argsort(np.diff(level.indptr), kind="stable")[::-1]
        spare = np.delete(falling, np.unique(labels[falling], return_index=True)[1])
        labels[spare[-len(empty) :]] = empty


def packed(weights: Array, labels: Array, balance: Balance) -> Array | None:
    """Fit uneven nodes into the blocks, near `labels` if possible. None if no way was found.

    This is bin packing, so the search is bounded. It is needed only for the heavy nodes: one
    that is lighter than the slack of a block always fits into the lightest block.
    """
    k, total, limit = balance
    falling = np.argsort(-weights, kind="stable")
    heavy, light = np.split(falling, [np.count_nonzero(weights > limit - (total - weights) // k)])
    for wishes in (labels[heavy].tolist(), [None] * len(heavy)):
        if (places := _backtrack(weights[heavy].tolist(), wishes, balance)) is not None:
            break
    else:
        return None
    labels = labels.copy()
    labels[heavy] = places
    loads = np.bincount(labels[heavy], weights[heavy], k).astype(np.int64).tolist()
    homeless = []
    for node, block, weight in zip(
        *(x.tolist() for x in (light, labels[light], weights[light])), strict=True
    ):
        if loads[block] + weight <= limit:
            loads[block] += weight
        else:
            homeless.append((node, weight))
    lightest = sorted(zip(loads, range(k), strict=True))
    for node, weight in homeless:
        load, labels[node] = lightest[0]
        heapq.heapreplace(lightest, (load + weight, lightest[0][1]))
    return labels


def _backtrack(weights: list[int], wishes: list, balance: Balance) -> list[int] | None:
    """Place falling weights, each in the block it wishes for or else the fullest with room."""
    rooms = np.full(balance.k, balance.limit)

    def choices(item: int) -> Iterator[int]:
        weight, wish, tried = weights[item], wishes[item], weights[item] - 1
        if wish is not None and rooms[wish] >= weight:
            yield wish
        while len(larger := np.flatnonzero(rooms > tried)):  # equal rooms are one choice
            block = int(larger[rooms[larger].argmin()])
            tried = rooms[block]
            if wish is None or tried != rooms[wish]:
                yield block

    places: list[int] = []
    pending = [choices(0)]
    for _ in range(len(weights) + _SPARE_STEPS):
        checkpoint()
        if len(places) == len(weights):
            return places
        if (block := next(pending[-1], None)) is not None:
            rooms[block] -= weights[len(places)]
            places.append(block)
            pending.append(choices(len(places)))
        elif places:
            pending.pop()
            rooms[places[-1]] += weights[len(places) - 1]
            places.pop()
        else:
            break
    return None
