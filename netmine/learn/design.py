"""What a solver learns from: a kernel matrix, or sparse features."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.base import clone

from netmine.core import DatabaseLike, GraphDatabase, InputError
from netmine.core.arrays import Array
from netmine.core.memory import available_memory, fits_in_memory
from netmine.core.runner import count_threads
from netmine.kernels import GraphKernel


class Design(NamedTuple):
    """A row for each training graph. A model's scores are `rows @ weights + intercepts`."""

    kernel: GraphKernel  # fitted
    solver: str
    matrix: Any

    @classmethod
    def of(cls, kernel: GraphKernel, solver: str, database: GraphDatabase) -> "Design":
        kernel = clone(kernel)
        if solver == "kernel":
            return cls(kernel, solver, kernel.fit_transform(database))
        return cls(kernel, solver, rows_of(kernel.fit(database), solver, None))

    def part(self, rows: Array, train: Array) -> Any:
        """Return some rows, as they would be if only `train` had been fitted."""
        return self.matrix[rows] if self.solver == "linear" else self.matrix[np.ix_(rows, train)]

    def threads(self, n_jobs: int | None) -> int:
        """Return how many folds may be solved at once, each on its own copy."""
        size = 40 * self.matrix.nnz if sparse.issparse(self.matrix) else 2 * self.matrix.nbytes
        threads = count_threads(n_jobs)
        return threads if fits_in_memory(threads * size) else max(1, available_memory() // size)


def rows_of(kernel: GraphKernel, solver: str, graphs: DatabaseLike | None) -> Any:
    """Return the rows of any graphs under a fitted kernel; None means the training graphs."""
    if solver == "kernel":
        return kernel.gram(graphs).matrix(kernel.n_jobs)
    embedding = kernel.embed(graphs)
    if embedding.features is None:
        raise InputError(f"{kernel!r} has no features for these graphs. Use solver='kernel'.")
    # Tanimoto has no finite features, and the cosine is the nearest form that has.
    return embedding.unit_features() if kernel.normalize else embedding.features
