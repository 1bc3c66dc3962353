"""The graphlet kernel."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from netmine.core import Graph, GraphDatabase, InputError
from netmine.core.arrays import offsets_of
from netmine.core.labels import label_names
from netmine.core.memory import require_memory
from netmine.kernels.base import Embedding, GraphKernel
from netmine.kernels.graphlet_counts import CONNECTED, DISCONNECTED, graphlet_counts
from netmine.kernels.graphlet_words import PAIRS, labelled_graphlets
from netmine.kernels.sparse_rows import count_rows
from netmine.kernels.vocabulary import Vocabulary, merged

_MOST_LISTED = 1e9


class Graphlet(GraphKernel):
    """The graphlet kernel (Shervashidze et al., 2009), from exact counts.

    A graph's features count its induced subgraphs on 3 and on 4 nodes, or on one of these
    `sizes`, by shape. With `connected=False` the shapes in several pieces count too. Direction,
    weights and self-loops are ignored.

    So are labels, unless `node_labels` or `edge_labels` is set. Labelled graphlets are connected,
    and are listed one by one, up to 10^9 of them. Directed graphs lose their edge labels.

    >>> kernel = Graphlet(sizes=3, normalize=False).fit([Graph.from_edges([(0, 1), (1, 2)])])
    >>> kernel.feature_names(), kernel.features(["C1CC1C"]).toarray().tolist()
    (['3:path', '3:triangle'], [[2.0, 1.0]])
    """

    def __init__(
        self,
        sizes: int | Sequence[int] = (3, 4),
        *,
        connected: bool = True,
        node_labels: bool = False,
        edge_labels: bool = False,
        normalize: bool | str = True,
        dtype: Any = float,
        n_jobs: int | None = None,
    ) -> None:
        self.sizes = sizes
        self.connected = connected
        self.node_labels = node_labels
        self.edge_labels = edge_labels
        self.normalize = normalize
        self.dtype = dtype
        self.n_jobs = n_jobs

    def feature_names(self) -> list[str]:
        """Spell each column as `4:star`, or with labels as `C C O: 0-1 single, 1-2 double`."""
        graph = self.fitted_graph
        if self.vocabulary_ is None:
            return [f"{size}:{shape}" for size, shape in self._shapes()]
        labels, links = label_names(graph.node_labels, "node"), label_names(graph.edge_labels)
        names = []
        for word in self.vocabulary_.words.values.reshape(-1, 10).tolist():
            absent = word[:4].count(0)  # the least spelling starts with it
            edges = [
                f"{a - absent}-{b - absent} {links[link - 1]}".rstrip()
                for (a, b), link in zip(PAIRS, word[4:], strict=True)
                if link
            ]
            names.append(f"{' '.join(labels[x - 1] for x in word[absent:4])}: {', '.join(edges)}")
        return names

    def _shapes(self) -> list[tuple[int, str]]:
        sizes = np.ravel(self.sizes).tolist()
        if not sizes or any(size not in (3, 4) for size in sizes):
            raise InputError(f"sizes must be 3, 4 or (3, 4), not {self.sizes!r}.")
        return [
            (size, shape)
            for size in (3, 4)
            if size in sizes
            for shape in (() if self.connected else DISCONNECTED[size]) + CONNECTED[size]
        ]

    def _embed(self, database: GraphDatabase, fitting: bool) -> Embedding:
        shapes, graph = self._shapes(), database.graph.simple()
        if fitting:
            self.vocabulary_: Vocabulary | None = None
        by_shape = graphlet_counts(graph, database.offsets, self.n_jobs)
        counts = np.column_stack([by_shape[shape] for shape in shapes])
        labelled = graph.node_labels is not None or graph.edge_labels is not None
        if not (labelled if fitting else self.vocabulary_ is not None):
            return Embedding.of(sparse.csr_array(counts))
        if not self.connected:
            raise InputError(
                "Labelled graphlets are connected: drop connected=False or the labels."
            )
        if counts.sum() > _MOST_LISTED:
            raise InputError(
                f"The graphs hold {counts.sum():.3g} graphlets, and at most {_MOST_LISTED:.0e} are "
                "listed with their labels. Use sizes=3, or ignore the labels."
            )
        return self._labelled(graph, database, sorted({size for size, _ in shapes}), fitting)

    def _labelled(
        self, graph: Graph, database: GraphDatabase, sizes: list[int], fitting: bool
    ) -> Embedding:
        parts, counts, n_entries = [], [np.empty(0)], np.zeros(len(database), np.int64)
        n_bytes = 0
        for part, amounts, graphs in labelled_graphlets(
            graph, database.offsets, sizes, self.n_jobs
        ):
            parts.append(part)
            counts.append(amounts)
            np.add.at(n_entries, graphs, 1)
            n_bytes += 30 * len(amounts) + 300 * part[1].size
            require_memory(n_bytes, "Counting the graphlets", "Use sizes=3, or fewer labels.")
        columns, vocabulary = merged(parts, self.vocabulary_)
        if fitting:
            self.vocabulary_ = vocabulary
        n_columns = max(vocabulary.size, int(columns.max(initial=-1)) + 1)
        features = count_rows(columns, offsets_of(n_entries), n_columns, np.concatenate(counts))
        return Embedding.of(features, vocabulary.size)
