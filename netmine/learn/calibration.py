"""Turn a classifier's scores into probabilities."""

import numpy as np
from scipy.special import log_softmax, softmax

from netmine.core.arrays import Array


def class_scores(scores: Array) -> Array:
    """Give every class a column: with two classes, the first has minus the second's score."""
    return np.hstack([-scores, scores]) if scores.shape[1] == 1 else scores


def calibrate(scores: Array, codes: Array) -> Array:
    """Fit a slope and each class's offset to held-out scores.

    This is Platt's method (1999), with his softened targets, extended to many classes by softmax.
    """
    from scipy.optimize import minimize

    scores = class_scores(scores)
    n_classes = scores.shape[1]
    doubt = 1 / (np.bincount(codes)[codes, None] + 2)
    wanted = np.where(codes[:, None] == np.arange(n_classes), 1 - doubt, doubt / (n_classes - 1))

    def loss(calibration: Array) -> tuple[float, Array]:
        logs = log_softmax(calibration[0] * scores + calibration[1:], axis=1)
        excess = (np.exp(logs) - wanted) / len(codes)
        return -(wanted * logs).sum() / len(codes), np.r_[
            (excess * scores).sum(), excess.sum(axis=0)
        ]

    bounds = [(0, None)] + [(None, None)] * n_classes
    return minimize(loss, np.r_[1.0, np.zeros(n_classes)], jac=True, bounds=bounds).x


def probabilities(scores: Array, calibration: Array) -> Array:
    return softmax(calibration[0] * class_scores(scores) + calibration[1:], axis=1)
