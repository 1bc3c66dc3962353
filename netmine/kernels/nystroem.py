"""Vectors for kernels that have no features of their own."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin, clone
from sklearn.utils.validation import check_is_fitted

from netmine.core import DatabaseLike, InputError, as_database
from netmine.core.arrays import Array
from netmine.core.errors import check_integer
from netmine.core.memory import require_memory
from netmine.kernels.base import GraphKernel


class Nystroem(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Dense vectors whose dot products approximate a kernel (Williams and Seeger, 2001).

    The kernel is fitted on `n_components` random training graphs, the landmarks, and each graph
    is projected onto their span. So a graph costs that many kernel values, and a dot product is
    exact if either graph is a landmark.

    >>> from netmine.kernels import WassersteinWL
    >>> Nystroem(WassersteinWL(), n_components=2).fit_transform(["CCO", "CCN", "CO"]).shape
    (3, 2)
    """

    def __init__(
        self, kernel: GraphKernel, n_components: int = 300, *, random_state: int = 0
    ) -> None:
        self.kernel = kernel
        self.n_components = n_components
        self.random_state = random_state

    def fit(self, graphs: DatabaseLike, y: Any = None) -> Self:
        """Pick the landmarks, whose positions go to `landmarks_`: all graphs if there are few."""
        if not isinstance(self.kernel, GraphKernel):
            raise InputError(f"kernel must be one of netmine.kernels, not {self.kernel!r}.")
        database = as_database(graphs)
        n_landmarks = min(check_integer("n_components", self.n_components, 1), len(database))
        require_memory(40 * n_landmarks**2, "Relating the landmarks", "Lower n_components.")
        random = np.random.default_rng(check_integer("random_state", self.random_state))
        self.landmarks_ = np.sort(random.permutation(len(database))[:n_landmarks])
        self.kernel_ = clone(self.kernel).set_params(dtype=float)
        values, vectors = np.linalg.eigh(self.kernel_.fit_transform(database[self.landmarks_]))
        # Equal landmarks leave directions that hold nothing but rounding errors.
        kept = values > 1e-10 * values[-1]
        self.projection_ = (vectors[:, kept] / np.sqrt(values[kept])) @ vectors[:, kept].T
        self._n_features_out = n_landmarks
        return self

    def transform(self, graphs: DatabaseLike) -> Array:
        """Return a row for each graph, and a column for each landmark."""
        check_is_fitted(self, "projection_")
        return self.kernel_.transform(graphs) @ self.projection_
