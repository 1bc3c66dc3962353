"""Frequent subgraph mining."""

import math
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from netmine.core import DatabaseLike, GraphDatabase, InputError, as_database
from netmine.core.arrays import Array, offsets_of
from netmine.core.comparing import with_labels
from netmine.core.errors import check_choice, check_integer
from netmine.features.gspan.miner import Limits, mine
from netmine.features.patterns import largest_support_above, pattern_names, patterns_of

MAX_PATTERNS = 500_000


@dataclass(frozen=True, eq=False, repr=False)
class FrequentPatterns:
    """The result of `frequent_subgraphs`. A mask, a slice or a list of positions picks some."""

    patterns: GraphDatabase
    """The patterns, each a `Graph`: the most frequent first, and then the smallest."""
    presence: sparse.csc_array
    """Graphs x patterns: whether the graph holds the pattern."""
    min_count: int
    """The support that was asked for, as a number of graphs."""

    @property
    def support(self) -> Array:
        """The number of graphs that hold each pattern."""
        return np.diff(self.presence.indptr).astype(np.int64)

    @cached_property
    def names(self) -> list[str]:
        """SMILES if the graphs are molecules; else node labels and edges, as `A B: 0-1 x`."""
        return pattern_names(self.patterns)

    @property
    def smiles(self) -> list[str]:
        """Each pattern as a SMILES fragment."""
        if len(self) and not self.patterns.reading.get("molecules"):
            raise InputError("Only patterns of molecules, with all labels, have SMILES. See names.")
        return self.names

    @property
    def table(self) -> pd.DataFrame:
        """A row for each pattern: its name, `nodes`, `edges`, `support` and `share` of graphs."""
        return pd.DataFrame(
            {
                "pattern": self.names,
                "nodes": self.patterns.sizes,
                "edges": self.patterns.edge_counts,
                "support": self.support,
                "share": self.support / max(self.presence.shape[0], 1),
            }
        )

    def graphs(self, pattern: int) -> Array:
        """Return the positions of the graphs that hold the pattern at this position."""
        pattern = range(len(self))[pattern]
        return self.presence.indices[slice(*self.presence.indptr[pattern : pattern + 2])].copy()

    def __len__(self) -> int:
        return len(self.patterns)

    def __getitem__(self, key: Any) -> "FrequentPatterns":
        chosen = np.atleast_1d(np.arange(len(self))[key])
        return replace(self, patterns=self.patterns[chosen], presence=self.presence[:, chosen])

    def __repr__(self) -> str:
        graphs = f"{self.min_count:,} of {self.presence.shape[0]:,} graphs"
        return f"<FrequentPatterns: {len(self):,} patterns, each in at least {graphs}>"


def frequent_subgraphs(
    database: DatabaseLike,
    min_support: float = 0.1,
    *,
    kind: str = "all",
    min_edges: int = 1,
    max_edges: int | None = None,
    max_nodes: int | None = None,
    node_labels: bool = True,
    edge_labels: bool = True,
    max_patterns: int = MAX_PATTERNS,
    n_jobs: int | None = None,
) -> FrequentPatterns:
    """Find the connected patterns of at least one edge that occur in enough graphs, by gSpan.

    An int `min_support` is a number of graphs, and a float a share of them, rounded up. A pattern
    occurs as in `matching.contains`: not induced, with labels, direction and self-loops.

    `kind="closed"` keeps a pattern only if no larger one has the same support, and "maximal" only
    if no larger one is frequent. Both look no further than `max_edges` and `max_nodes`.

    The search stops with an error once it has met `max_patterns` patterns of any kind, or a
    pattern of over 250 edges, or too many ways to fit a pattern into the graphs.

    >>> found = frequent_subgraphs(["CCO", "CCN", "OCCO"], min_support=2)
    >>> found.smiles, found.support.tolist(), found.graphs(2).tolist()
    (['CC', 'CO', 'CCO'], [3, 2, 2], [0, 2])
    """
    database = as_database(database)
    database = replace(database, graph=with_labels(database.graph, node_labels, edge_labels))
    check_choice("kind", kind, ("all", "closed", "maximal"))
    min_edges = check_integer("min_edges", min_edges, low=1)
    limits = Limits(
        _as_count(min_support, len(database)),
        None if max_edges is None else check_integer("max_edges", max_edges, low=min_edges),
        None if max_nodes is None else check_integer("max_nodes", max_nodes, low=1),
        check_integer("max_patterns", max_patterns, low=1),
    )
    (last_edges, holders), types = mine(database, limits, n_jobs)
    patterns, support = patterns_of(last_edges, types, database), last_edges["support"]
    wanted = last_edges["n_edges"] >= min_edges
    if kind != "all":
        wanted &= largest_support_above(patterns, support) < (support if kind == "closed" else 1)
    index = np.int32 if len(holders) < 2**31 else np.int64
    arrays = np.ones(len(holders), bool), holders, offsets_of(support).astype(index)
    presence = sparse.csc_array(arrays, shape=(len(database), len(patterns)))
    order = np.lexsort((last_edges["n_edges"], -support))
    return FrequentPatterns(patterns, presence, limits.min_count)[order[wanted[order]]]


def _as_count(min_support: Any, n_graphs: int) -> int:
    if isinstance(min_support, Integral):
        return check_integer("min_support", min_support, low=1, high=2**31)
    if not isinstance(min_support, Real) or not 0 < float(min_support) <= 1:
        raise InputError(
            "min_support must be a whole number of graphs, or a share above 0 and at most 1.0; "
            f"got {min_support!r}."
        )
    return max(1, math.ceil(Decimal(str(float(min_support))) * n_graphs))  # 0.07 * 100 is not 8
