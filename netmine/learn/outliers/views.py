"""How unusual graphs are under one kernel or distance."""

from typing import Any

import numpy as np

import netmine as nm
from netmine.core import GraphDatabase
from netmine.core.arrays import Array
from netmine.kernels import GraphKernel
from netmine.kernels.base import Embedding
from netmine.learn.neighbors.spaces import Space


class IsolationView:
    """The Isolation Distributional Kernel detector (Ting, Xu, Washio and Zhou, 2020).

    A graph's similarity to the training set is the mean share of training graphs in its cells.
    Cells are balls, so a graph far from every centre is in none. The score is 1 minus that.
    """

    def __init__(
        self, database: GraphDatabase, kernel: GraphKernel, random_state: int, **partitions: int
    ) -> None:
        from netmine.kernels.isolation import IsolationKernel

        self.kernel, self.landmarks = kernel.fit(database), None
        if kernel.embed().features is None:
            self.landmarks = nm.kernels.Nystroem(kernel, random_state=random_state).fit(database)
        points = self._points(None)
        self.isolation = IsolationKernel(
            **partitions, method="hypersphere", random_state=random_state, n_jobs=kernel.n_jobs
        ).fit(points)
        cells, n_cells = self.isolation.cells(points), self.isolation.centres_.shape[1]
        # A last share of 0 is for the cell -1: outside all.
        counts = [np.bincount(own[own >= 0], minlength=n_cells + 1) for own in cells.T]
        self.shares = np.array(counts) / len(database)
        self.training_scores = self._scores_of(cells)

    def scores(self, graphs: GraphDatabase) -> Array:
        return self._scores_of(self.isolation.cells(self._points(graphs)))

    def _scores_of(self, cells: Array) -> Array:
        held = sum(shares[own] for shares, own in zip(self.shares, cells.T, strict=True))
        return 1 - np.asarray(held) / len(self.shares)

    def _points(self, graphs: GraphDatabase | None) -> Any:
        if self.landmarks is not None:
            return self.landmarks.transform(self.kernel.database_ if graphs is None else graphs)
        embedding = self.kernel.embed(graphs)
        if not self.kernel.normalize or embedding.features is None:
            return embedding
        return Embedding(embedding.unit_features(), (embedding.diagonal > 0).astype(float))


class NeighborsView:
    """The mean distance to the k nearest training graphs (Angiulli and Pizzuti, 2002)."""

    def __init__(self, space: Space, k: int) -> None:
        self.space, self.k = space, k
        self.training_scores = self.scores(None)

    def scores(self, graphs: GraphDatabase | None) -> Array:
        return self.space.nearest(graphs, self.k)[1].mean(axis=1)
