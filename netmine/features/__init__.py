"""Turn graphs into vectors: topological descriptors and frequent subgraphs."""

from netmine.features.dictionary import FrequentSubgraphs
from netmine.features.files import read_features, write_features
from netmine.features.frequent import FrequentPatterns, frequent_subgraphs
from netmine.features.topology import Descriptors, descriptors

__all__ = [
    "Descriptors",
    "FrequentPatterns",
    "FrequentSubgraphs",
    "descriptors",
    "frequent_subgraphs",
    "read_features",
    "write_features",
]
