"""Split a network: into communities, into balanced blocks, or at its weakest place."""

from netmine.partition.kernighan import kernighan_lin
from netmine.partition.kway import multilevel
from netmine.partition.modular import leiden
from netmine.partition.result import Partition, score
from netmine.partition.spectrum import spectral, spectral_embedding

__all__ = [
    "Partition",
    "kernighan_lin",
    "leiden",
    "multilevel",
    "score",
    "spectral",
    "spectral_embedding",
]
