"""Leading eigenvectors of a degree-normalised similarity operator."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

from netmine.core import InputError
from netmine.core.arrays import Array
from netmine.core.errors import check_integer, check_number
from netmine.core.memory import require_memory
from netmine.core.runner import checkpoint, one_blas_thread
from netmine.partition.chains import chain_eigenvectors
from netmine.partition.subspace import separated_eigenvectors

REGULARIZATION = 0.25  # times the mean degree
_DENSE_NODES = 300  # up to here LAPACK is faster than Lanczos
_SHORTCUT_NODES = 5000
_PROBE_TOL, _PROBE_BASIS = 1e-2, 10


def leading_eigenvectors(
    similarity: Any,
    degrees: Array,
    n_vectors: int,
    *,
    regularization: float = REGULARIZATION,
    tol: float = 1e-6,
    max_iter: int = 1000,
    random_state: int | np.random.Generator = 0,
) -> tuple[Array, Array]:
    """Return the largest eigenvalues of S W S, falling, and their unit eigenvectors as columns.

    W is `similarity`: a symmetric, non-negative matrix or `LinearOperator` whose rows add up to
    `degrees`. S is the diagonal matrix (degrees + regularization * mean degree)^(-1/2), with 0
    where that sum is 0. Each vector's largest entry is positive. A repeated eigenvalue is found
    as often as it occurs. If Lanczos does not reach `tol` in `max_iter` restarts, that is an error.

    >>> values, vectors = leading_eigenvectors(np.ones((3, 3)) - np.eye(3), np.full(3, 2.0), 2)
    >>> values.round(2).tolist()
    [0.8, -0.4]
    """
    n_nodes = len(degrees)
    n_vectors = check_integer("n_vectors", n_vectors, 1, n_nodes)
    tol = check_number("tol", tol, 0, 1, strict=True)
    max_iter = check_integer("max_iter", max_iter, 1, 2**31 - 1)
    scale = degree_scale(degrees, check_number("regularization", regularization, 0, 1e6))
    dense = n_nodes <= max(_DENSE_NODES, 5 * n_vectors)
    require_memory(
        8 * n_nodes * (4 * n_nodes if dense else 3 * _basis_size(n_vectors)),
        f"Finding {n_vectors:,} eigenvectors for {n_nodes:,} nodes",
        "Ask for fewer, or use leiden.",
    )
    with one_blas_thread():
        if dense:
            matrix = scale[:, None] * (similarity @ np.diag(scale))
            values, vectors = linalg.eigh(matrix, driver="evd")
        else:
            generator = np.random.default_rng(random_state)
            solver = _Lanczos(lambda x: scale * (similarity @ (scale * x)), max_iter, generator)
            found = None
            if sparse.issparse(similarity):
                problem = similarity.tocsr(), scale, n_vectors, tol, generator
                found = chain_eigenvectors(*problem)
                if n_nodes >= _SHORTCUT_NODES:
                    found = found or separated_eigenvectors(*problem)
            values, vectors = found or solver.solve(n_nodes, n_vectors, tol)
    order = np.argsort(-values, kind="stable")[:n_vectors]
    values, vectors = values[order], vectors[:, order]
    return values, vectors * np.sign(vectors[abs(vectors).argmax(axis=0), np.arange(n_vectors)])


def degree_scale(degrees: Array, regularization: float) -> Array:
    """Return the diagonal of S in `leading_eigenvectors`."""
    raised = degrees + regularization * degrees.mean()
    return np.divide(1, np.sqrt(raised), out=np.zeros(len(degrees)), where=raised > 0)


def unit_rows(vectors: Array) -> Array:
    """Scale each row to length 1. Rows of zeros stay so."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    return np.divide(vectors, lengths, out=np.zeros(vectors.shape), where=lengths > 0)


def _basis_size(n_vectors: int) -> int:
    return max(2 * n_vectors + 1, n_vectors + 20)


class _Lanczos:
    """ARPACK on an operator with eigenvalues in [-1, 1]."""

    def __init__(
        self, multiply: Callable[[Array], Array], max_iter: int, generator: np.random.Generator
    ) -> None:
        self.multiply, self.max_iter, self.generator = multiply, max_iter, generator

    def solve(self, n_nodes: int, n_vectors: int, tol: float) -> tuple[Array, Array]:
        # One start vector shows one copy of a repeated eigenvalue, as symmetric graphs and
        # components have them. So probe the rest of the space until nothing larger is left.
        values, vectors = self._outside(np.empty(0), np.empty((n_nodes, 0)), n_vectors, tol)
        while True:
            least = np.sort(values)[-n_vectors]
            estimate, start = self._outside(values, vectors, 1, max(tol, _PROBE_TOL))
            if estimate[0] + 4 * _PROBE_TOL < least:
                return values, vectors
            value, vector = self._outside(values, vectors, 1, tol, start[:, 0])
            if value[0] <= least + 4 * tol:
                return values, vectors
            values, vectors = np.append(values, value), np.hstack([vectors, vector])

    def _outside(
        self, values: Array, vectors: Array, count: int, tol: float, start: Array | None = None
    ) -> tuple[Array, Array]:
        """Return the leading pairs once the known ones have been moved to -1."""

        def shifted(x: Array) -> Array:  # by 2, since ARPACK's tolerance is relative
            checkpoint()
            product = self.multiply(x) + 2 * x
            return product - vectors @ ((values + 1) * (x @ vectors)) if len(values) else product

        n_nodes = len(vectors)
        try:
            found, columns = eigsh(
                LinearOperator((n_nodes, n_nodes), shifted, dtype=np.float64),
                count,
                which="LA",
                v0=self.generator.standard_normal(n_nodes) if start is None else start,
                ncv=_PROBE_BASIS if count == 1 and tol >= _PROBE_TOL else _basis_size(count),
                tol=tol / 3,
                maxiter=self.max_iter,
                **_seeding(self.generator),
            )
        except ArpackError:
            raise InputError(
                f"The eigensolver did not converge in {self.max_iter:,} restarts: the leading "
                "eigenvalues lie too close, as on large meshes. Raise max_iter or tol, or use "
                "multilevel or leiden."
            ) from None
        return found - 2, columns


def _seeding(generator: np.random.Generator) -> dict[str, Any]:
    """From SciPy 1.17, ARPACK draws further start vectors from a generator that is unseeded."""
    return {"rng": generator} if "rng" in eigsh.__code__.co_varnames else {}
