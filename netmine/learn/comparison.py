"""What graphs are compared by: any kernel or any vectors, and the distances they induce."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from netmine.core import InputError
from netmine.core.arrays import Array
from netmine.kernels import GraphKernel, OptimalAssignment, VectorKernel
from netmine.kernels.gram import Gram


def kernel_of(kernel: Any, n_jobs: int | None) -> GraphKernel:
    """Return a new, unfitted kernel for a kernel, a transformer of graphs, or None."""
    if kernel is None:
        kernel = OptimalAssignment(n_iter=3, normalize="tanimoto")
    elif isinstance(kernel, type) or not hasattr(kernel, "fit_transform"):
        raise InputError(
            "kernel must be one of netmine.kernels, such as WeisfeilerLehman(), or a transformer "
            f"such as FrequentSubgraphs(); got {kernel!r}."
        )
    kernel = clone(
        kernel if isinstance(kernel, GraphKernel) else VectorKernel(kernel, normalize="tanimoto")
    )
    return kernel if n_jobs is None else kernel.set_params(n_jobs=n_jobs)


def closeness(gram: Gram) -> Gram:
    """Return the matrix of minus half the squared distances in the kernel's feature space.

    That is k(x, y) - (k(x, x) + k(y, y)) / 2, or k(x, y) - 1 for a normalised kernel. Its largest
    entries are the nearest graphs, which the largest raw kernel values are not.
    """
    rows, columns = map(np.zeros, gram.shape)
    return replace(
        gram,
        pairs=_Closeness(gram),
        row_diagonal=rows,
        column_diagonal=columns,
        normalize=False,
        dtype=np.dtype(float),
    )


def to_distances(values: Array) -> Array:
    """Turn values of `closeness` into distances, in place."""
    values *= -2
    return np.sqrt(np.abs(values, out=values), out=values)


class _Closeness(NamedTuple):
    gram: Gram

    @property
    def cost(self) -> float:
        return self.gram.pairs.cost + 1

    def __call__(self, rows: range, columns: range) -> Array:
        values = self.gram.tile((rows, columns))
        if self.gram.normalize:
            values -= 1
            return values
        values -= self.gram.row_diagonal[rows.start : rows.stop, None] / 2
        values -= self.gram.column_diagonal[columns.start : columns.stop] / 2
        return np.minimum(values, 0, out=values)
