"""The answer of every clustering method."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from netmine.core.arrays import Array


@dataclass(frozen=True, eq=False, repr=False)
class Clustering:
    """The result of `cluster`. As an array, it gives the labels."""

    labels: Array
    """The cluster of each graph. Cluster 0 is the largest."""
    medoids: Array
    """For each cluster, the position of the member with the least sum of distances to the rest."""
    silhouettes: Array
    """For each graph, (b - a) / max(a, b), where a is its mean distance to the rest of its cluster
    and b that to the nearest other cluster (Rousseeuw, 1987). It is 0 where either is undefined."""
    n_samples: int
    """The number of graphs that medoids and mean distances were taken over: all, or a sample."""

    @property
    def silhouette(self) -> float:
        """The mean silhouette: near 1 for clusters that are well apart, near 0 for none."""
        return float(self.silhouettes.mean())

    @property
    def clusters(self) -> pd.DataFrame:
        """A row for each cluster: its number of `graphs`, its `medoid` and mean `silhouette`."""
        sizes = np.bincount(self.labels)
        means = np.bincount(self.labels, self.silhouettes) / sizes
        table = pd.DataFrame({"graphs": sizes, "medoid": self.medoids, "silhouette": means})
        return table.rename_axis("cluster")

    def __array__(self, dtype: None = None, copy: bool | None = None) -> Array:
        return np.array(self.labels, dtype=dtype, copy=copy)

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        sampled = f", from a sample of {self.n_samples:,}" if self.n_samples < len(self) else ""
        return (
            f"<Clustering: {len(self):,} graphs in {len(self.medoids):,} clusters, silhouette "
            f"{self.silhouette:.3f}{sampled}>"
        )


def silhouettes_of(sums: Array, labels: Array, sizes: Array, counted: bool) -> Array:
    """Take sums of distances to clusters of these sizes, in which the graphs may be `counted`."""
    own = np.arange(len(labels)), labels
    mates, means = sizes[labels] - counted, sums / sizes
    inside = sums[own] / np.maximum(mates, 1)
    means[own] = np.inf
    outside = means.min(axis=1)
    larger = np.maximum(inside, outside)
    defined = (mates > 0) & (larger > 0) & (len(sizes) > 1)
    return np.divide(outside - inside, larger, out=np.zeros(len(labels)), where=defined)
