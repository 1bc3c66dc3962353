"""Graph kernels for scikit-learn's Gaussian processes."""

from typing import Any

import joblib
import numpy as np
from sklearn.base import clone
from sklearn.gaussian_process.kernels import GenericKernelMixin, Kernel

from netmine.core import DatabaseLike, InputError, as_database
from netmine.core.arrays import Array
from netmine.kernels.base import GraphKernel


class GaussianProcessKernel(GenericKernelMixin, Kernel):
    """A graph kernel as the covariance of a Gaussian process, whose inputs are then graphs.

    Pass the process a `GraphDatabase`, or a list of `Graph` objects or of SMILES. This kernel has
    no hyperparameters: multiply it by a `ConstantKernel` and add a `WhiteKernel` to learn scale
    and noise. The training matrix is computed once, however many steps that takes.

    >>> from sklearn.gaussian_process import GaussianProcessRegressor
    >>> from netmine.kernels import WeisfeilerLehman
    >>> process = GaussianProcessRegressor(GaussianProcessKernel(WeisfeilerLehman()))
    >>> mean, deviation = process.fit(["CCO", "CCC"], [1, 2]).predict(["CCO", "N"], return_std=True)
    >>> mean.round(3).tolist(), deviation.round(3).tolist()
    ([1.0, 0.0], [0.0, 1.0])
    """

    def __init__(self, kernel: GraphKernel) -> None:
        self.kernel = kernel
        self._key: Any = None

    def __call__(
        self, X: DatabaseLike, Y: DatabaseLike | None = None, eval_gradient: bool = False
    ) -> Any:
        """Return the matrix between X and Y, or within X, and on request its empty gradient."""
        graphs = list(X if Y is None else Y)
        if (key := (joblib.hash(self.kernel), graphs)) != self._key:
            self._fitted, self._matrix, self._key = self._fit(graphs), None, key
        if Y is not None:
            return self._fitted.transform(X)
        if self._matrix is None:
            self._matrix = self._fitted.gram().matrix(self._fitted.n_jobs)
        matrix = self._matrix.copy()  # the process adds its noise in place
        return (matrix, np.empty((*matrix.shape, 0))) if eval_gradient else matrix

    def diag(self, X: DatabaseLike) -> Array:
        """Return each graph's value with itself."""
        own = self._fit(X).diagonal()
        return (own > 0).astype(float) if self.kernel.normalize else own

    def is_stationary(self) -> bool:
        return False

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.kernel!r})"

    def _fit(self, graphs: DatabaseLike) -> GraphKernel:
        if not isinstance(self.kernel, GraphKernel):
            raise InputError(f"kernel must be one of netmine.kernels, not {self.kernel!r}.")
        fitted = clone(self.kernel).set_params(dtype=float).fit(as_database(graphs))
        if not fitted.pair_independent:
            raise InputError(
                f"The values of {self.kernel!r} depend on the training graphs, which a covariance "
                "may not. Put Nystroem(kernel) before a process with a DotProduct kernel."
            )
        return fitted
