"""Group the graphs of a database."""

from netmine.learn.clustering.grouping import cluster
from netmine.learn.clustering.result import Clustering

__all__ = ["Clustering", "cluster"]
