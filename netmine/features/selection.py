"""Pick a few good and unlike columns of a graphs x patterns matrix of presence."""

import heapq
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from netmine.core.arrays import Array, frozen
from netmine.core.bits import popcount
from netmine.core.jit import compiled
from netmine.core.memory import require_memory
from netmine.core.runner import cut

_TRACE = 1e-9  # lets redundancy rank the patterns that have no merit, and the reverse


def variance(presence: sparse.csc_array) -> Array:
    shares = np.diff(presence.indptr) / presence.shape[0]
    return shares * (1 - shares)


def explained_variance(presence: sparse.csc_array, targets: Any) -> Array:
    """Return the R^2 of each column on the classes, or on the values if they have fractions."""
    known = np.flatnonzero(~pd.isna(targets))
    values = pd.Series(targets[known]).infer_objects()
    if values.dtype.kind == "f" and np.isfinite(values).all() and (values % 1).any():
        centred = values.to_numpy() / abs(values).max()
        centred = centred - centred.mean()
        scaled = centred / (np.linalg.norm(centred) or 1)
        basis = sparse.csr_array(np.column_stack((scaled, np.full(len(known), len(known) ** -0.5))))
    else:
        classes = pd.factorize(values)[0]
        basis = sparse.csr_array(
            (np.bincount(classes)[classes] ** -0.5, (np.arange(len(known)), classes))
        )
    # The basis is orthonormal and spans the constant, whose part is taken out again.
    merits = []
    for part in cut(presence.shape[1], np.diff(presence.indptr)):
        rows = presence[:, part.start : part.stop].T[:, known].astype(float)
        support = rows.sum(axis=1)
        constant = support**2 / len(known)
        explained = ((rows @ basis) ** 2).sum(axis=1) - constant
        merits.append(explained / np.maximum(support - constant, 0.1))
    return np.concatenate(merits).clip(min=0).round(12)


def pick(presence: sparse.csc_array, merits: Array, k: int, keep_equal: bool) -> Array:
    """Return up to k columns in the order picked, the earlier of two equal ones first.

    A column that repeats an earlier pick is left out, unless `keep_equal`. Scores only fall, so
    a column is compared with the picks only when it comes to the top of the heap.
    """
    n_graphs, n_patterns = presence.shape
    require_memory(n_graphs * n_patterns / 8, "Comparing the patterns", "Raise min_support.")
    bits = np.zeros((n_patterns, n_graphs // 64 + 1), np.uint64)
    _set_bits(frozen(presence.indptr, np.int64), frozen(presence.indices, np.int32), bits)
    support = np.diff(presence.indptr).astype(float)
    worth = (merits + _TRACE).tolist()
    heap = [(-score, column, 0, 0.0) for column, score in enumerate(worth)]
    heapq.heapify(heap)
    picks, n_picks = np.empty(min(k, n_patterns), np.int64), 0
    while heap and n_picks < len(picks):
        _, column, n_compared, redundancy = heapq.heappop(heap)
        if n_compared == n_picks:
            picks[n_picks] = column
            n_picks += 1
            continue
        newer = picks[n_compared:n_picks]
        redundancy = max(redundancy, _redundancy(bits, support, n_graphs, column, newer))
        if redundancy < 1 or keep_equal:
            score = worth[column] * (1 + _TRACE - redundancy)
            heapq.heappush(heap, (-score, column, n_picks, redundancy))
    return picks[:n_picks]


@compiled(allocates=False)
def _set_bits(indptr: Array, graphs: Array, bits: Array) -> None:
    for column in range(len(bits)):
        for graph in graphs[indptr[column] : indptr[column + 1]]:
            bits[column, graph >> 6] |= np.uint64(1) << np.uint64(graph & 63)


@compiled(allocates=False)
def _redundancy(bits: Array, support: Array, n_graphs: int, column: int, others: Array) -> float:
    """Return a column's highest squared correlation with some others; 1 only if one is equal."""
    highest, own = 0.0, support[column]
    for other in others:
        shared, theirs = 0, support[other]
        for word in range(bits.shape[1]):
            shared += popcount(bits[column, word] & bits[other, word])
        if shared == own == theirs:
            return 1.0
        spread = own * (n_graphs - own) * theirs * (n_graphs - theirs)
        highest = max(highest, (n_graphs * shared - own * theirs) ** 2 / max(spread, 1.0))
    return min(highest, 1 - _TRACE)
