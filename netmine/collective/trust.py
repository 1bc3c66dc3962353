"""Let the known nodes decide how far content is smoothed, and how much the links count."""

from itertools import product
from typing import NamedTuple

import numpy as np

from netmine.collective.embedding import Embedding
from netmine.collective.known import Known
from netmine.core.arrays import Array

_SMOOTHINGS = 0.0, 0.3, 0.6, 1.0
_LITTLE_REACH, _FULL_REACH = 0.1, 1.2
_BOLD = 3.0  # the scale of content that needs little penalty
_FEW_COLUMNS = 16
_RIDGE = 2.0


class Trust(NamedTuple):
    """The scale of each kind of feature. Under a penalty, a small scale is little trust."""

    smoothing: float
    content: float
    reach: float
    width: float  # the number of content columns, as a multiple of a few
    has_words: bool
    accuracy: float = 0.0  # estimated, before any refit
    starts_from_reach: bool = False  # the class that reaches a node most beats a classifier's guess

    @property
    def links(self) -> float:
        """Smoothed content already holds the neighbours' evidence, which must not count twice.

        Wide content spreads its unit length thinly, and links of full scale would drown it.
        """
        unsmoothed = 0.5 * (1 - self.smoothing) / max(self.width, 1)
        return 0.2 + 0.7 * max(unsmoothed, self.reach / _FULL_REACH)

    @property
    def learns_from_guesses(self) -> bool:
        """Topics and communities form clusters. Mere numbers need not, and guesses then drift."""
        return self.has_words or self.smoothing > 0.5 or self.reach == _FULL_REACH

    def doubt(self, is_assortative: bool) -> float:
        """How much better this must test than others, in units of about the test's noise."""
        smoothing, reach = (-0.1, 0.4) if is_assortative else (0.6, 0.8)
        boldness = (self.content > 1) * (0.2 if self.has_words else -0.15)
        return smoothing * self.smoothing + reach * self.reach + boldness


def choose_trust(content: Embedding, reach: Array, known: Known, smoothing: float | None) -> Trust:
    """Try each setting by leaving out one known node at a time."""
    wanted, testable = np.eye(known.n_classes)[known.codes], known.counts[known.codes] > 1
    shares, codes, tried = wanted.mean(axis=0), known.codes[testable], []
    for trust in _settings(content, smoothing):
        own = trust.content * content.mixed(trust.smoothing, known.nodes)
        predicted = _left_out(np.hstack([own, trust.reach * reach[known.nodes]]), wanted)[testable]
        merit = _agreement(predicted, wanted[testable] - shares)
        merit -= trust.doubt(content.is_assortative) / len(wanted) ** 0.5
        tried.append((merit, trust._replace(accuracy=_accuracy(predicted + shares, codes))))
    trust = max(tried)[1]
    direct = _accuracy(reach[known.nodes[testable], : known.n_classes], codes)
    margin = 0.1 if trust.width else 0  # a lucky draw must not throw content away
    if trust.reach == _FULL_REACH and direct >= trust.accuracy + margin:
        return trust._replace(accuracy=direct, starts_from_reach=True)
    return trust


def _settings(content: Embedding, smoothing: float | None) -> list[Trust]:
    traits = content.plain.shape[1] / _FEW_COLUMNS, content.has_words
    if not content.plain.shape[1]:
        return [Trust(0, 1, _FULL_REACH, *traits)]
    smoothings = _SMOOTHINGS if smoothing is None else [smoothing]
    # The largest scale gives each column deviation 1, so that faint directions can count.
    scales = {_BOLD, max(_BOLD, content.plain.shape[1] ** 0.5)}
    contents = [(mix, 1.0) for mix in smoothings] + [(smoothings[0], scale) for scale in scales]
    settings = product(contents, (_LITTLE_REACH, _FULL_REACH))
    return [Trust(mix, scale, reach, *traits) for (mix, scale), reach in settings]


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
