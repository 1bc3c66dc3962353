"""What a solver learns from: a kernel matrix, or sparse features."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.base import clone

from netmine.core import DatabaseLike, GraphDatabase, InputError
from netmine.core.arrays import Array
from netmine.core.memory import available_memory, fits_in_memory
from netmine.core.runner import count_threads
from netmine.kernels import GraphKernel, WeightedSum
from netmine.kernels.base import Embedding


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
    parts = [features for _, features in linear_parts(kernel, kernel.embed(graphs))]
    if not parts:
        raise InputError(f"{kernel!r} has no features for these graphs. Use solver='kernel'.")
    return parts[0] if len(parts) == 1 else sparse.hstack(parts, format="csr")


def linear_parts(kernel: GraphKernel, embedding: Embedding) -> list[tuple[GraphKernel, Any]]:
    """Return the features of a kernel, or of each kernel of a sum; nothing if some have none.

    Tanimoto has no finite features, so it gets the cosine's, the nearest form that has.
    """
    if not isinstance(kernel, WeightedSum):
        if embedding.features is None:
            return []
        return [(kernel, embedding.unit_features() if kernel.normalize else embedding.features)]
    found = list(map(linear_parts, kernel.kernels_, embedding.other))
    divisors = np.where(embedding.diagonal * bool(kernel.normalize) > 0, embedding.diagonal, 1)
    return [
        (part, sparse.diags_array(np.sqrt(weight / divisors), format="csr") @ rows)
        for weight, parts in zip(kernel.weights_, found if all(found) else [], strict=False)
        for part, rows in parts
    ]
