"""Train any scikit-learn classifier on rows of nodes, and get probabilities from it."""

import warnings
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.base import clone, is_classifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils import get_tags
from sklearn.utils.validation import has_fit_parameter

from netmine.collective.known import Known
from netmine.core import InputError
from netmine.core.arrays import Array
from netmine.core.runner import cut, run_blocks

MANY_CLASSES = 60


def check_classifier(classifier: Any) -> Any:
    """Return a scikit-learn classifier, or None."""
    is_estimator = hasattr(classifier, "__sklearn_tags__") and not isinstance(classifier, type)
    if classifier is not None and not (is_estimator and is_classifier(classifier)):
        raise InputError(
            f"classifier must be a scikit-learn classifier, such as SVC(), not {classifier!r}."
        )
    return classifier


def or_usual(classifier: Any, known: Known, strength: float) -> Any:
    """Default to logistic regression; for very many classes to ridge, which needs no iteration."""
    if classifier is not None:
        return classifier
    if known.n_classes > MANY_CLASSES:
        return RidgeClassifier(alpha=1)
    # The same fit as C=strength, which scikit-learn 1.10 deprecates for a name that 1.9 lacks.
    weights = dict.fromkeys(range(known.n_classes), strength)
    return LogisticRegression(class_weight=weights, tol=1e-3)


class LocalModel:
    """A copy of a classifier, fitted to rows whose codes include every class from 0 up."""

    def __init__(
        self,
        classifier: Any,
        rows: Any,
        codes: Array,
        generator: np.random.Generator,
        weights: Array | None = None,
    ) -> None:
        self.n_classes = codes.max() + 1
        self.model = _seeded(clone(classifier), generator)
        tags = get_tags(self.model).input_tags
        if tags.positive_only:
            self.model = make_pipeline(MinMaxScaler(clip=True), self.model)
        self.takes_sparse = tags.sparse and not tags.positive_only
        options = {}
        if weights is not None and has_fit_parameter(self.model, "sample_weight"):
            options["sample_weight"] = weights
        elif weights is not None:  # weights are at most 1, so they can be chances
            kept = np.flatnonzero(generator.random(len(codes)) < weights)
            rows, codes = rows[kept], codes[kept]
        if self.n_classes > 1:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", ConvergenceWarning)
                warnings.filterwarnings("ignore", "The number of unique classes")
                self.model.fit(self._readable(rows), codes, **options)

    def probabilities(self, rows: Any, n_jobs: int | None) -> Array:
        blocks = cut(rows.shape[0], 2000 + 100 * self.n_classes)
        return np.vstack(run_blocks(_predict_block, (self, rows), blocks, n_jobs=n_jobs))

    def _readable(self, rows: Any) -> Any:
        return rows.toarray() if sparse.issparse(rows) and not self.takes_sparse else rows


def _predict_block(data: tuple[LocalModel, Any], block: range) -> Array:
    local, rows = data
    if local.n_classes == 1:
        return np.ones((len(block), 1), np.float32)
    model, rows = local.model, local._readable(rows[block.start : block.stop])
    if hasattr(model, "predict_proba"):
        return np.nan_to_num(model.predict_proba(rows), nan=1 / local.n_classes).astype(np.float32)
    if hasattr(model, "decision_function"):
        scores = model.decision_function(rows).astype(np.float32)
        return softmax(np.column_stack([-scores, scores]) if scores.ndim == 1 else scores, axis=1)
    return np.eye(local.n_classes, dtype=np.float32)[model.predict(rows)]


def _seeded(model: Any, generator: np.random.Generator) -> Any:
    """Give a seed to every part of the model that the user left without one."""
    unseeded = [
        name
        for name, value in model.get_params().items()
        if name.endswith("random_state") and value is None
    ]
    return model.set_params(**dict.fromkeys(unseeded, int(generator.integers(2**31))))
