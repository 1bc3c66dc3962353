"""Find the most similar graphs in a database."""

from netmine.learn.retrieval.exact import top_k
from netmine.learn.retrieval.heaps import Neighbors
from netmine.learn.retrieval.index import NeighborIndex

__all__ = ["NeighborIndex", "Neighbors", "top_k"]
