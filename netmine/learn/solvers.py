"""From rows and targets to weights and intercepts, with a column for each score."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from netmine.core import InputError
from netmine.core.arrays import Array


class Solution(NamedTuple):
    weights: Array
    intercepts: Array

    def scores(self, rows: Any) -> Array:
        return rows @ self.weights + self.intercepts


def support_vectors(rows: Any, codes: Array, n_classes: int, C: float, costs: Array) -> Solution:
    """Separate each class from the rest; with two classes, only the second from the first.

    `costs` weighs each graph's errors. Sparse rows are features, and dense ones a kernel matrix.
    """
    from sklearn import config_context
    from sklearn.svm import SVC, LinearSVC

    wanted = [1] if n_classes == 2 else range(n_classes)
    solution = Solution(np.zeros((rows.shape[1], len(wanted))), np.zeros(len(wanted)))
    for column, code in enumerate(wanted):
        inside = codes == code
        if inside.all() or not inside.any():  # a fold may lack a rare class
            solution.intercepts[column] = 1 if inside.any() else -1
            continue
        # The primal solver draws no random numbers, whose generator liblinear's threads share.
        svm = (
            LinearSVC(C=C, dual=False, tol=1e-3)
            if sparse.issparse(rows)
            else SVC(C=C, kernel="precomputed", shrinking=False)
        )
        with config_context(assume_finite=True):
            svm.fit(rows, inside, sample_weight=costs)
        if sparse.issparse(rows):
            solution.weights[:, column] = svm.coef_[0]
        else:
            solution.weights[svm.support_, column] = svm.dual_coef_[0]
        solution.intercepts[column] = svm.intercept_[0]
    return solution


def ridge(rows: Any, values: Array, alpha: float) -> Solution:
    """Least squares with the penalty `alpha`, about an intercept that is not penalised."""
    if sparse.issparse(rows):
        from sklearn.linear_model import Ridge

        fitted = Ridge(alpha, solver="lsqr", tol=1e-6).fit(rows, values)
        return Solution(fitted.coef_[:, None], np.array([fitted.intercept_]))
    from scipy.linalg import cho_factor, cho_solve

    system = np.array(rows, np.float64)
    system.flat[:: len(system) + 1] += alpha
    try:
        factor = cho_factor(system.T, overwrite_a=True, check_finite=False)
    except np.linalg.LinAlgError:
        raise InputError(
            f"alpha={alpha:g} is lost in rounding beside kernel values up to {rows.max():.3g}. "
            "Raise alpha, or normalise the kernel."
        ) from None
    of_values, of_ones = cho_solve(factor, np.column_stack([values, np.ones(len(values))])).T
    intercept = of_values.sum() / of_ones.sum()
    return Solution((of_values - intercept * of_ones)[:, None], np.array([intercept]))
