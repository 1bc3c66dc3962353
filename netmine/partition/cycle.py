"""One multilevel run: coarsen, and then split and refine the blocks on the way back up.

Blocks are halved as soon as a level has enough nodes for that, so every bisection is small and
one hierarchy serves any k (Gottesbüren, Heuer, Sanders, Schulz and Seemaier, 2021).
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from netmine.core import Graph
from netmine.core.arrays import Array
from netmine.partition.balance import Balance, unload
from netmine.partition.coarsen import Hierarchy, coarsen, coarsened
from netmine.partition.inputs import degrees_of
from netmine.partition.level import Level
from netmine.partition.moves import Blocks, Patience, new_blocks, new_workspace, pairs_from, search
from netmine.partition.refine import refine
from netmine.partition.result import cut_of

_NODES_A_BLOCK = 25  # that a level must have for its blocks to be split
_LEEWAY = 0.5  # in mean node weights of a coarse level
_COARSEST = 60
_FIRST_TRIES = 3  # times as many for the first bisection, which shapes all others
_GROWING = Patience(10, 0.0)
_POLISHING = Patience(10, 0.1, passes=2)


class Effort(NamedTuple):
    tries: int  # for a bisection on a coarse level
    flat_tries: int  # for one without coarsening
    patience: Patience
    rounds: int  # of refinement on a coarse level
    last_rounds: int
    breadth: int


class Task(NamedTuple):
    """What all runs on one graph share."""

    graph: Graph
    level: Level
    balance: Balance
    effort: Effort
    has_hubs: bool


class Run:
    """The ways to a partition, with the scratch space and random numbers of one thread."""

    def __init__(self, task: Task, generator: np.random.Generator) -> None:
        self.task = task
        self.work = new_workspace(task.level.n_nodes, generator)

    def multilevel(self) -> Array:
        """Partition by way of coarse levels, which find a mesh's or a community's borders."""
        return self._from_scratch(self._hierarchy(), self.task.balance, self.task.effort.tries)

    def flat(self) -> Array:
        """Partition the graph itself, which parts a dense core from the nodes that hang on it.

        Coarsening would hide that cut, by merging those nodes into the core.
        """
        task = self.task
        return self._from_scratch(Hierarchy([task.level], []), task.balance, task.effort.flat_tries)

    def multilevel_or_flat(self) -> Array:
        """Bisect in both ways, and go on in the one that cuts clearly less."""
        graph, level, balance, effort, has_hubs = self.task
        if not has_hubs:
            return self.multilevel()
        hierarchy = self._hierarchy()
        halves = Balance(2, balance.total, balance.limit * balance.k // 2 + balance.k % 2)
        labels = self._from_scratch(hierarchy, halves, effort.tries)
        to_beat = cut_of(graph, labels) * (1.0 if balance.k == 2 else 0.85)
        if _outer_volume(graph) < 3 * to_beat:
            peeled = self._from_scratch(Hierarchy([level], []), halves, 1)
            if cut_of(graph, peeled) < to_beat:
                return peeled if balance.k == 2 else self.flat()
        return labels if balance.k == 2 else self._from_scratch(hierarchy, balance, effort.tries)

    def combine(self, better: Array, other: Array) -> Array:
        """Refine a partition on levels that keep another's cut too, so that it can borrow from it.

        (Sanders and Schulz, 2012.)
        """
        level, balance = self.task.level, self.task.balance
        overlay = pd.factorize(better.astype(np.int64) * balance.k + other)[0].astype(np.uint32)
        hierarchy = coarsen(level, overlay, 4 * balance.k, True, self.work.stream)
        for merge, coarse in zip(hierarchy.merges, hierarchy.levels[1:], strict=True):
            better = coarsened(better, merge, coarse.n_nodes)
        return self._expand(hierarchy, better, np.ones(balance.k, np.int64), balance, tries=0)

    def polish(self, labels: Array) -> Array:
        """Refine a partition of the graph itself."""
        level, balance = self.task.level, self.task.balance
        return self._expand(
            Hierarchy([level], []), labels, np.ones(balance.k, np.int64), balance, 0
        )

    def _hierarchy(self) -> Hierarchy:
        level, has_hubs = self.task.level, self.task.has_hubs
        no_fences = np.zeros(level.n_nodes, np.uint32)
        return coarsen(level, no_fences, _COARSEST, has_hubs, self.work.stream)

    def _from_scratch(self, hierarchy: Hierarchy, balance: Balance, tries: int) -> Array:
        parts = np.zeros(balance.k, np.int64)
        parts[0] = balance.k
        labels = np.zeros(hierarchy.levels[-1].n_nodes, np.uint32)
        return self._expand(hierarchy, labels, parts, balance, tries)

    def _expand(
        self, hierarchy: Hierarchy, labels: Array, parts: Array, balance: Balance, tries: int
    ) -> Array:
        """Carry labels from the coarsest level to the finest.

        Block b stands for the final blocks from b to b + parts[b] - 1.
        """
        effort, n_blocks = self.task.effort, np.count_nonzero(parts)
        blocks = new_blocks(hierarchy.levels[-1], labels, np.zeros(balance.k, np.int64))
        for depth, level in reversed(list(enumerate(hierarchy.levels))):
            # Heavy nodes need room to move, unless the labels came balanced already.
            leeway = _LEEWAY * balance.total / level.n_nodes if depth and tries else 0
            wanted = max(level.n_nodes // _NODES_A_BLOCK, 2) if depth else 2 * balance.k
            while n_blocks < balance.k and 2 * n_blocks <= wanted:
                self._split(level, blocks, parts, balance, leeway, tries)
                n_blocks = min(2 * n_blocks, balance.k)
            blocks.limits[:] = balance.limits(parts, leeway)
            rounds = effort.rounds if depth else effort.last_rounds
            refine(level, blocks, self.work, effort.patience, rounds, effort.breadth)
            if depth:
                merge = hierarchy.merges[depth - 1]
                blocks = blocks._replace(
                    labels=blocks.labels.take(merge), exposed=blocks.exposed.take(merge)
                )
        unload(level, blocks, self.work, effort.patience)
        return blocks.labels

    def _split(
        self,
        level: Level,
        blocks: Blocks,
        parts: Array,
        balance: Balance,
        leeway: float,
        tries: int,
    ) -> None:
        """Halve every block that stands for several, keeping the best try for each."""
        old = np.flatnonzero(parts > 1)
        new, loads_a_part = old + parts[old] // 2, blocks.loads[old] / parts[old]
        parts[old], parts[new] = parts[old] // 2, parts[old] - parts[old] // 2
        blocks.limits[:] = balance.limits(parts, leeway)
        for half in (old, new):  # the halves of an overfull block share its excess
            blocks.limits[half] = np.maximum(
                blocks.limits[half], np.ceil(loads_a_part * parts[half])
            )
        pairs, before = pairs_from(blocks, old, new), blocks.labels.copy()
        loads, records = blocks.loads.copy(), np.full(len(old), np.iinfo(np.int64).min)
        for attempt in range(
            tries * (_FIRST_TRIES if len(old) == 1 and level is not self.task.level else 1)
        ):
            trial = blocks._replace(labels=before.copy(), loads=loads.copy())
            # With all nodes queued, the search peels off the lowest degrees instead of growing.
            peel = self.task.has_hubs and attempt == 0 and parts[0] + parts[new[0]] == balance.k
            gains = search(level, trial, pairs, self.work, _GROWING, grow=not peel)
            gains += search(level, trial, pairs, self.work, _POLISHING)
            won = np.zeros(balance.k, bool)
            won[old] = won[new] = gains > records
            records = np.maximum(records, gains)
            np.copyto(blocks.labels, trial.labels, where=won.take(before))
            np.copyto(blocks.loads, trial.loads, where=won)


def _outer_volume(graph: Graph) -> float:
    """Estimate the cut around a dense core: the edge weight at the half of lowest degree."""
    degrees = degrees_of(graph)
    return float(np.partition(degrees, len(degrees) // 2)[: len(degrees) // 2].sum())
