"""Match graphs: subgraph search, isomorphism, common subgraphs and edit distance."""

from netmine.matching.subgraphs.api import (
    contains,
    count_subgraphs,
    find_subgraphs,
    occurrence_matrix,
)

__all__ = ["contains", "count_subgraphs", "find_subgraphs", "occurrence_matrix"]
