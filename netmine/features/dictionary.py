"""Graphs as vectors over a dictionary of frequent subgraphs."""

from dataclasses import replace
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from netmine.core import DatabaseLike, GraphDatabase, InputError, as_database
from netmine.core.arrays import Array
from netmine.core.comparing import comparable, with_labels
from netmine.core.database import checked_targets
from netmine.core.errors import check_choice, check_integer
from netmine.features.frequent import MAX_PATTERNS, frequent_subgraphs
from netmine.features.selection import explained_variance, pick, variance
from netmine.matching import occurrence_matrix

_EMBEDDINGS_AN_ARC, _EMBEDDINGS_IN_ANY_CASE = 2000, 1e7


class FrequentSubgraphs(TransformerMixin, BaseEstimator):
    """Mine patterns in the training graphs, and describe each graph by those that it holds.

    `frequent_subgraphs` finds the candidates, and up to `k` are picked in turn. Each pick is the
    best by its merit, times 1 - r^2 for its highest correlation r with an earlier pick.

    - `method="diverse"`: the merit is the variance of the pattern's presence.
    - `method="discriminative"`: it is the share of that variance which the targets explain. They
      are classes, unless some have fractions.
    - `method="auto"`: discriminative if `fit` is given `y`, and else diverse.
    - `method="all"`: every candidate is kept, whatever `k` is.

    `max_edges="auto"` allows 8 edges in molecules, and fewer in dense graphs and around hubs,
    where a pattern fits in too many ways. The choice is recorded in `max_edges_`.

    Vectors are sparse, and hold 1 for presence or, with `counts`, the number of occurrences.
    The dictionary is `dictionary_`, a `FrequentPatterns`.

    >>> words = FrequentSubgraphs(min_support=2, method="all", counts=True).fit(["CCO", "OCCO"])
    >>> words.get_feature_names_out().tolist(), words.transform(["OC(O)CN"]).toarray().tolist()
    (['CC', 'CO', 'CCO'], [[1.0, 2.0, 2.0]])
    """

    def __init__(
        self,
        min_support: float = 0.1,
        *,
        k: int = 500,
        method: str = "auto",
        counts: bool = False,
        max_edges: int | Literal["auto"] | None = "auto",
        node_labels: bool = True,
        edge_labels: bool = True,
        max_patterns: int = MAX_PATTERNS,
        n_jobs: int | None = None,
    ) -> None:
        self.min_support = min_support
        self.k = k
        self.method = method
        self.counts = counts
        self.max_edges = max_edges
        self.node_labels = node_labels
        self.edge_labels = edge_labels
        self.max_patterns = max_patterns
        self.n_jobs = n_jobs

    def fit(self, graphs: DatabaseLike, y: Any = None) -> Self:
        """Mine and pick the dictionary. A discriminative one falls back on the graphs' targets."""
        database, k = as_database(graphs), check_integer("k", self.k, low=1)
        check_choice("method", self.method, ("auto", "diverse", "discriminative", "all"))
        guided = self.method == "discriminative" or (self.method == "auto" and y is not None)
        targets = database.targets if y is None or not guided else checked_targets(y, len(database))
        if guided and (targets is None or pd.isna(targets).all()):
            raise InputError("Discriminative patterns need targets: pass y to fit.")
        self.max_edges_ = _affordable(database) if self.max_edges == "auto" else self.max_edges
        shared = "node_labels", "edge_labels", "max_patterns", "n_jobs"
        options = {name: getattr(self, name) for name in shared}
        found = frequent_subgraphs(database, self.min_support, max_edges=self.max_edges_, **options)
        if not len(found):
            raise InputError(f"No pattern is in {found.min_count:,} graphs. Lower min_support.")
        if self.method != "all":
            presence = found.presence
            merits = explained_variance(presence, targets) if guided else variance(presence)
            found = found[pick(presence, merits, k, keep_equal=bool(self.counts))]
        self.dictionary_ = found
        return self

    def fit_transform(self, graphs: DatabaseLike, y: Any = None) -> sparse.csr_array:
        """Fit, and return the training graphs' vectors. Mining has already told their presence."""
        database = as_database(graphs)
        self.fit(database, y)
        return self.transform(database) if self.counts else _floats(self.dictionary_.presence)

    def transform(self, graphs: DatabaseLike) -> sparse.csr_array:
        """Return a row for each graph, and a column for each pattern of the dictionary."""
        check_is_fitted(self, "dictionary_")
        database, patterns = as_database(graphs), self.dictionary_.patterns
        graph = with_labels(database.graph, self.node_labels, self.edge_labels)
        database = replace(database, graph=comparable(patterns.graph, graph)[1])
        return _floats(
            occurrence_matrix(database, patterns, counts=self.counts, n_jobs=self.n_jobs)
        )

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Return each pattern's SMILES, or its spelling."""
        check_is_fitted(self, "dictionary_")
        return np.array(self.dictionary_.names, object)


def _affordable(database: GraphDatabase) -> int:
    """A pattern with k edges has at most the sum of degree^k embeddings."""
    ends = np.concatenate(database.graph.endpoints())
    degrees = np.bincount(ends).astype(float)
    budget = _EMBEDDINGS_AN_ARC * len(ends) + _EMBEDDINGS_IN_ANY_CASE
    return max(k for k in range(1, 9) if (degrees**k).sum() <= budget)


def _floats(matrix: Any) -> sparse.csr_array:
    huge = matrix.dtype == object  # counts beyond 64 bits
    return sparse.csr_array(matrix.astype(float) if huge else matrix).astype(float)
