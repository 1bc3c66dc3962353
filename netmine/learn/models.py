"""The classifier and the regressor for whole graphs."""

import os
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, clone, is_classifier
from sklearn.utils.validation import check_is_fitted

from netmine.core import DatabaseLike, GraphDatabase, GraphLike, InputError, as_database, as_graph
from netmine.core.arrays import Array
from netmine.core.errors import check_choice, check_integer, check_number
from netmine.core.runner import cut, one_blas_thread, run_blocks
from netmine.core.traversal import component_labels
from netmine.kernels import GraphKernel, OptimalAssignment, WeightedSum, WeisfeilerLehman
from netmine.learn import calibration
from netmine.learn.comparison import kernel_of
from netmine.learn.design import Design, linear_parts, rows_of
from netmine.learn.explanation import Explainer, Explanation
from netmine.learn.familiarity import nearest_similarity, unfamiliar_below
from netmine.learn.folds import Split, deal, groups_of
from netmine.learn.prediction import beside_input
from netmine.learn.solvers import Solution, ridge, support_vectors
from netmine.learn.storage import save_model
from netmine.learn.targets import class_codes, values_of, with_targets

LARGEST_KERNEL_PROBLEM = 10_000
_SCORED_AT_ONCE = 2**25  # entries of the test matrix


class KernelModel(BaseEstimator):
    """What both models share: a score that is linear in kernel values, or in their features."""

    kernel: Any
    solver: str
    n_jobs: int | None

    SAVED: tuple[str, ...] = ("solver_", "n_missing_", "unfamiliar_below_")

    def set_params(self, **params: Any) -> Self:
        """Set parameters. Those such as `kernel__n_iter` also reach the default kernel."""
        nested = any(name.startswith("kernel__") for name in params)
        if nested and params.get("kernel", self.kernel) is None:
            params["kernel"] = self.default_kernel()
        return super().set_params(**params)

    def fit(self, graphs: DatabaseLike, y: Any = None) -> Self:
        """Learn from the graphs that have a target: `y`, or else the database's own."""
        graphs = as_database(graphs)
        database, targets, _ = with_targets(graphs, y)
        self.__dict__.pop("solution_", None)  # a failed fit must not leave the last one's
        self.n_missing_ = len(graphs) - len(database)
        encoded = self._encode(targets)
        design = Design.of(*self._plan(database), database)
        self.kernel_, self.solver_ = design.kernel, design.solver
        with one_blas_thread():
            self.solution_ = self._solve(design.matrix, encoded)
        groups = groups_of(database, "grouped")
        self.unfamiliar_below_ = unfamiliar_below(self.kernel_, groups)
        self._calibrate(design, groups, encoded)
        return self

    @property
    def reading_(self) -> dict[str, Any]:
        """The options of `read_database` that shaped the training graphs."""
        check_is_fitted(self, "kernel_")
        return {k: v for k, v in self.kernel_.database_.reading.items() if k != "molecules"}

    def predict(self, graphs: DatabaseLike) -> Array:
        """Return each graph's class or value."""
        return self._decode(self._scores(graphs))

    def score(self, graphs: DatabaseLike, y: Any = None, sample_weight: Any = None) -> float:
        """Return the accuracy, or R², on the graphs that have a target, as in `fit`."""
        from sklearn.metrics import accuracy_score, r2_score

        database, targets, positions = with_targets(graphs, y, learning=False)
        weights = None if sample_weight is None else np.asarray(sample_weight)[positions]
        measure = accuracy_score if is_classifier(self) else r2_score
        return float(measure(targets, self.predict(database), sample_weight=weights))

    def predict_table(self, graphs: DatabaseLike) -> pd.DataFrame:
        """Return a row for each input row: its own columns, and what the model says of it.

        That is the `prediction`; for a class its `probability`, and each class's; the `similarity`
        to the nearest training graph; and whether that is so low that the graph is `unfamiliar`,
        as only 2% of the training graphs are to the others. A row that gave no graph has the
        `reason` in place of these.
        """
        database = self._as_trained(graphs)
        columns = self._described(self._scores(database))
        similarity = nearest_similarity(self.kernel_, database)
        columns |= {"similarity": similarity, "unfamiliar": similarity < self.unfamiliar_below_}
        return beside_input(database, pd.DataFrame(columns))

    def explain(self, graph: GraphLike, for_class: Any = None) -> Explanation:
        """Split a graph's score into contributions of its substructures, and of its nodes.

        Each training graph's normalising denominator is held fixed, so the parts add up exactly.
        A classifier explains the second of two classes, or the predicted one of more, unless
        `for_class` names another.
        """
        one = self._as_trained([as_graph(graph)])
        return self._explainer(for_class, one).explain(one)

    def fragment_effects(self, for_class: Any = None, n_graphs: int = 150) -> pd.DataFrame:
        """Rank fragments by their effect on `n_graphs` evenly spaced training graphs.

        `contribution` is the mean where a fragment occurs, and `importance` its standard deviation
        over all these graphs. With more than two classes, name one in `for_class`.
        """
        check_is_fitted(self, "solution_")
        train = self.kernel_.database_
        places = np.linspace(0, len(train) - 1, check_integer("n_graphs", n_graphs, low=1))
        return self._explainer(for_class, None).effects(train[np.unique(places.astype(int))])

    def _explainer(self, for_class: Any, one: GraphDatabase | None) -> Explainer:
        check_choice("In regression, for_class", for_class, [None])
        return Explainer(self, 0)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a model file for `load_model`. It holds the structures of the training graphs."""
        save_model(self, path)

    def _as_trained(self, graphs: DatabaseLike) -> GraphDatabase:
        """Refuse molecules that keep the salts which were stripped in training."""
        database = as_database(graphs)
        if self.reading_.get("largest_fragment") and not database.reading.get("largest_fragment"):
            n_parts = component_labels(database.graph).max(initial=-1) + 1
            if n_parts > np.count_nonzero(database.sizes):
                raise InputError(
                    "The model learned from each molecule's largest fragment, and these have "
                    "several. Read them with read_database(..., **model.reading_)."
                )
        return database

    def _described(self, scores: Array) -> dict[str, Array]:
        return {"prediction": self._decode(scores)}

    def _scores(self, graphs: DatabaseLike) -> Array:
        check_is_fitted(self, "solution_")
        database = self._as_trained(graphs)
        width = len(self.solution_.weights) if self.solver_ == "kernel" else 1
        parts = [
            self.solution_.scores(rows_of(self.kernel_, self.solver_, database[b.start : b.stop]))
            for b in cut(len(database), width, _SCORED_AT_ONCE) or [range(0)]
        ]
        return np.concatenate(parts)

    def _plan(self, database: GraphDatabase) -> tuple[GraphKernel, str]:
        """Return the unfitted kernel and the solver for this database, or for its folds."""
        kernel = kernel_of(
            self.default_kernel() if self.kernel is None else self.kernel, self.n_jobs
        )
        if check_choice("solver", self.solver, ("auto", "kernel", "linear")) != "auto":
            return kernel, self.solver
        if len(database) <= LARGEST_KERNEL_PROBLEM:
            return kernel, "kernel"
        sample = clone(kernel).fit(database[:: len(database) // 100])
        return kernel, "linear" if linear_parts(sample, sample.embed()) else "kernel"

    def default_kernel(self) -> GraphKernel:
        """Return the kernel that `kernel=None` stands for."""
        return kernel_of(None, None)

    def _encode(self, targets: Array) -> Array:
        raise NotImplementedError

    def _decode(self, scores: Array) -> Array:
        raise NotImplementedError

    def _solve(self, rows: Any, encoded: Array) -> Solution:
        raise NotImplementedError

    def _calibrate(self, design: Design, groups: Array, encoded: Array) -> None:
        pass


class GraphClassifier(ClassifierMixin, KernelModel):
    """A support vector machine on a graph kernel. Each class is set against the rest.

    - `kernel`: by default `OptimalAssignment(n_iter=3, normalize="tanimoto")`. A transformer such
      as `FrequentSubgraphs` stands for the Tanimoto kernel on its vectors.
    - `C`: the cost of errors; by default 5, or 0.2 with the linear solver.
    - `class_weight`: "balanced" gives each class the same total weight; or None, or a dict.
    - `solver`: "kernel" works on the kernel matrix, and "linear" on the kernel's features, scaled
      to unit length if it normalises. "auto" is linear above 10,000 graphs, if there are features.
      The choice is recorded in `solver_`.

    `predict` follows the class weights, so that a rare class is found. `predict_proba` is
    calibrated to the classes' true shares, so a predicted rare class can be less than likely.

    >>> import netmine as nm
    >>> molecules = nm.datasets.load("MUTAG")
    >>> GraphClassifier().fit(molecules[3:]).predict(molecules[:2]).tolist()
    [1, -1]
    """

    SAVED = (*KernelModel.SAVED, "classes_", "calibration_")
    score = KernelModel.score  # the mixin's comes first, and needs `y` without gaps

    def __init__(
        self,
        kernel: Any = None,
        *,
        C: float | None = None,
        class_weight: str | dict[Any, float] | None = "balanced",
        solver: str = "auto",
        random_state: int = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.class_weight = class_weight
        self.solver = solver
        self.random_state = random_state
        self.n_jobs = n_jobs

    def decision_function(self, graphs: DatabaseLike) -> Array:
        """Return each class's score; of two classes the second's, which is 0 at the border."""
        scores = self._scores(graphs)
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def predict_proba(self, graphs: DatabaseLike) -> Array:
        """Return the probability of each of `classes_`, calibrated on held-out training graphs."""
        return calibration.probabilities(self._scores(graphs), self.calibration_)

    def _encode(self, targets: Array) -> Array:
        self.classes_, codes = class_codes(targets)
        return codes

    def _decode(self, scores: Array) -> Array:
        return self.classes_[calibration.class_scores(scores).argmax(axis=1)]

    def _described(self, scores: Array) -> dict[str, Array]:
        chances = calibration.probabilities(scores, self.calibration_)
        chosen = calibration.class_scores(scores).argmax(axis=1)
        columns = {"probability": chances[np.arange(len(chosen)), chosen]}
        columns |= {f"probability_{c}": p for c, p in zip(self.classes_, chances.T, strict=True)}
        return super()._described(scores) | columns

    def _explainer(self, for_class: Any, one: GraphDatabase | None) -> Explainer:
        classes = self.classes_.tolist()
        if for_class is None and len(classes) == 2:
            for_class = classes[1]
        elif for_class is None and one is not None:
            for_class = self.predict(one).tolist()[0]
        place = classes.index(check_choice("for_class", for_class, classes))
        column, sign = (0, 2 * place - 1) if len(classes) == 2 else (place, 1)
        return Explainer(self, column, sign, for_class)

    def _solve(self, rows: Any, encoded: Array) -> Solution:
        usual = 5 if isinstance(rows, np.ndarray) else 0.2
        C = check_number("C", usual if self.C is None else self.C, strict=True)
        return support_vectors(rows, encoded, len(self.classes_), C, self._costs(encoded))

    def _costs(self, codes: Array) -> Array:
        if not isinstance(self.class_weight, dict):
            check_choice("class_weight", self.class_weight, ("balanced", None))
            counts = np.bincount(codes)
            balanced = len(codes) / np.count_nonzero(counts) / counts[codes]
            return balanced if self.class_weight else np.ones(len(codes))
        classes, costs = self.classes_.tolist(), np.ones(len(self.classes_))
        for name, weight in self.class_weight.items():
            place = classes.index(check_choice("A key of class_weight", name, classes))
            costs[place] = check_number("A class weight", weight, strict=True)
        return costs[codes]

    def _calibrate(self, design: Design, groups: Array, encoded: Array) -> None:
        if groups.max() < 4:
            groups = np.arange(len(groups))
        splits = deal(groups, encoded, min(5, len(groups)), self.random_state)
        data, threads = ([self], design, encoded), design.threads(self.n_jobs)
        parts = run_blocks(held_out_scores, data, splits, n_jobs=threads, description="Calibrating")
        tested = np.concatenate([test for _, test in splits])
        scores = np.concatenate([part[0] for part in parts])
        self.calibration_ = calibration.calibrate(scores, encoded[tested])


class GraphRegressor(RegressorMixin, KernelModel):
    """Kernel ridge regression on a graph kernel, with the penalty `alpha`.

    The default kernel adds raw Weisfeiler-Lehman counts of one iteration to the Tanimoto form of
    optimal assignment with two: many properties grow with size, which a normalised kernel cannot
    follow beyond its training graphs. `solver` is as in `GraphClassifier`.

    >>> model = GraphRegressor().fit(["C" * n for n in range(3, 20)], range(3, 20))
    >>> model.predict(["C" * 30]).round().tolist()
    [28.0]
    """

    score = KernelModel.score

    def __init__(
        self,
        kernel: Any = None,
        *,
        alpha: float = 0.1,
        solver: str = "auto",
        n_jobs: int | None = None,
    ) -> None:
        self.kernel = kernel
        self.alpha = alpha
        self.solver = solver
        self.n_jobs = n_jobs

    def default_kernel(self) -> GraphKernel:
        """Return the kernel that `kernel=None` stands for."""
        alike, additive = (
            OptimalAssignment(2, normalize="tanimoto"),
            WeisfeilerLehman(1, normalize=False),
        )
        return WeightedSum([alike, additive], [1, 0.02], normalize=False)

    def _encode(self, targets: Array) -> Array:
        return values_of(targets)

    def _decode(self, scores: Array) -> Array:
        return scores[:, 0]

    def _solve(self, rows: Any, encoded: Array) -> Solution:
        return ridge(rows, encoded, check_number("alpha", self.alpha, strict=True))


def held_out_scores(data: tuple[list[Any], Design, Array], split: Split) -> list[Array]:
    """Solve several models on a split's training rows, and score its test rows."""
    models, design, encoded = data
    train, test = split
    known, unknown = design.part(train, train), design.part(test, train)
    return [model._solve(known, encoded[train]).scores(unknown) for model in models]
