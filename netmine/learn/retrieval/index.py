"""Search a database for the graphs most similar to others."""

from typing import Any, Self

from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from netmine.core import DatabaseLike
from netmine.learn.comparison import kernel_of
from netmine.learn.retrieval.exact import top_k
from netmine.learn.retrieval.heaps import Neighbors


class NeighborIndex(BaseEstimator):
    """Find the graphs of a database with the highest kernel values, without the whole matrix.

    >>> index = NeighborIndex().fit(["CCO", "CCN", "c1ccccc1"])
    >>> positions, similarities = index.query(["NCC"], k=2)
    >>> positions.tolist(), similarities.round(2).tolist()
    ([[1, 0]], [[1.0, 0.14]])
    """

    def __init__(self, kernel: Any = None, *, n_jobs: int | None = None) -> None:
        self.kernel = kernel
        self.n_jobs = n_jobs

    def fit(self, graphs: DatabaseLike, y: Any = None) -> Self:
        """Take the graphs to search."""
        self.kernel_ = kernel_of(self.kernel, self.n_jobs).fit(graphs)
        return self

    def query(self, graphs: DatabaseLike | None = None, k: int = 5) -> Neighbors:
        """Return the positions and similarities of each graph's k best matches."""
        check_is_fitted(self, "kernel_")
        return top_k(self.kernel_.gram(graphs), k, self.kernel_.n_jobs)
