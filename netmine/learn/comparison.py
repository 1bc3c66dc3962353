"""What graphs are compared by: any kernel or any vectors, and the distances they induce."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.base import clone

from netmine.core import GraphDatabase, InputError
from netmine.core.arrays import Array
from netmine.core.build import checked_features
from netmine.kernels import GraphKernel, OptimalAssignment
from netmine.kernels.base import Embedding
from netmine.kernels.gram import Gram


class VectorKernel(GraphKernel):
    """The dot product of the vectors that a scikit-learn transformer makes of graphs.

    With `normalize=False`, the distance it induces is the vectors' Euclidean distance.

    >>> from sklearn.preprocessing import FunctionTransformer
    >>> sizes = FunctionTransformer(lambda graphs: graphs.sizes[:, None])
    >>> VectorKernel(sizes, normalize=False).fit_transform(["CC", "CCO"]).tolist()
    [[4.0, 6.0], [6.0, 9.0]]
    """

    node_labels = edge_labels = True  # the transformer decides what it looks at
    pair_independent = False  # and it may learn from all training graphs, and their targets

    def __init__(
        self,
        transformer: Any,
        *,
        normalize: bool | str = "tanimoto",
        dtype: Any = float,
        n_jobs: int | None = None,
    ) -> None:
        self.transformer = transformer
        self.normalize = normalize
        self.dtype = dtype
        self.n_jobs = n_jobs

    def _embed(self, database: GraphDatabase, fitting: bool) -> Embedding:
        if fitting:
            self.transformer_ = clone(self.transformer)
        embed = self.transformer_.fit_transform if fitting else self.transformer_.transform
        vectors = sparse.csr_array(checked_features(embed(database)))
        if vectors.shape[0] != len(database):
            raise InputError(f"{self.transformer!r} must give one row for each graph.")
        return Embedding.of(vectors)


def kernel_of(kernel: Any, n_jobs: int | None) -> GraphKernel:
    """Return a new, unfitted kernel for a kernel, a transformer of graphs, or None."""
    if kernel is None:
        kernel = OptimalAssignment(n_iter=3, normalize="tanimoto")
    elif isinstance(kernel, type) or not hasattr(kernel, "fit_transform"):
        raise InputError(
            "kernel must be one of netmine.kernels, such as WeisfeilerLehman(), or a transformer "
            f"such as FrequentSubgraphs(); got {kernel!r}."
        )
    kernel = clone(kernel if isinstance(kernel, GraphKernel) else VectorKernel(kernel))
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
