"""Let the known nodes decide how far content is smoothed, and how much the links count."""

from itertools import product
from typing import NamedTuple

import numpy as np

from netmine.collective.embedding import Embedding
from netmine.collective.known import Known
from netmine.core.arrays import Array

_SMOOTHINGS = 0.0, 0.3, 0.6, 1.0
_LITTLE_REACH, _FULL_REACH = 0.1, 1.2
_RIDGE = 2.0


class Trust(NamedTuple):
    """The scale of each kind of feature. Under a penalty, a small scale is little trust."""

    smoothing: float
    reach: float
    accuracy: float  # estimated, before any refit
    starts_from_reach: bool = False  # the class that reaches a node most beats a classifier's guess

    @property
    def links(self) -> float:
        """Smoothed content already holds the neighbours' evidence, which must not count twice."""
        return 0.2 + 0.7 * max(1 - self.smoothing, self.reach / _FULL_REACH)


def choose_trust(content: Embedding, reach: Array, known: Known, smoothing: float | None) -> Trust:
    """Try each setting by leaving out one known node at a time."""
    smoothings = _SMOOTHINGS if smoothing is None else [smoothing]
    settings = product(smoothings, (_LITTLE_REACH, _FULL_REACH))
    if not content.plain.shape[1]:
        settings = product([0.0], [_FULL_REACH])
    wanted = np.eye(known.n_classes)[known.codes]
    testable = known.counts[known.codes] > 1
    tried = []
    for mix, scale in settings:
        rows = np.hstack([content.mixed(mix, known.nodes), scale * reach[known.nodes]])
        predicted = _left_out(rows, wanted)[testable]
        # Few nodes tell settings apart poorly. Within about the noise, prefer little reach, and
        # smoothing only if neighbours are alike in content.
        doubt = 0.4 * scale + (-0.1 if content.is_assortative else 0.3) * mix
        merit = _agreement(predicted, wanted[testable] - wanted.mean(axis=0))
        accuracy = _accuracy(predicted + wanted.mean(axis=0), known.codes[testable])
        tried.append((merit - doubt / len(rows) ** 0.5, Trust(mix, scale, accuracy)))
    trust = max(tried)[1]
    direct = _accuracy(reach[known.nodes[testable], : known.n_classes], known.codes[testable])
    margin = 0.1 if content.plain.shape[1] else 0  # a lucky draw must not throw content away
    if trust.reach == _FULL_REACH and direct >= trust.accuracy + margin:
        return trust._replace(accuracy=direct, starts_from_reach=True)
    return trust


def _accuracy(scores: Array, codes: Array) -> float:
    """The share of hits, drawn towards 3/4 where there are few tries."""
    return ((scores.argmax(axis=1) == codes).sum() + 3) / (len(codes) + 4)


def _left_out(rows: Array, wanted: Array) -> Array:
    """Return what ridge regression on the other rows predicts for each, beyond their mean."""
    rows, wanted = rows - rows.mean(axis=0, dtype=np.float64), wanted - wanted.mean(axis=0)
    solved = np.linalg.solve(rows.T @ rows + _RIDGE * np.eye(rows.shape[1]), rows.T)
    leverage = np.einsum("ij,ji->i", rows, solved) + 1 / len(rows)
    errors = (wanted - rows @ (solved @ wanted)) / (1 - leverage)[:, None]
    return wanted - errors + wanted / (len(rows) - 1)


def _agreement(predicted: Array, wanted: Array) -> float:
    """The correlation, which is steadier than accuracy and ignores how much a fit is shrunk."""
    lengths = np.linalg.norm(predicted) * np.linalg.norm(wanted)
    return float(max((predicted * wanted).sum(), 0) / (lengths + 1e-9))
