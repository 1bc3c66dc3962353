"""Labels of nodes or edges, and the one place where their codes are aligned."""

from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from netmine.core.arrays import Array, frozen
from netmine.core.errors import InputError, some

_NUMBERS = int, float, np.number, np.bool_


@dataclass(frozen=True, eq=False, repr=False)
class Labels:
    """A label for each item: `values[codes[item]]`. It reads like an array of the labels.

    `values` are distinct. Codes mean nothing outside one object: compare them only after
    `align`.
    """

    codes: Array
    values: Array

    def __post_init__(self) -> None:
        object.__setattr__(self, "codes", frozen(self.codes, np.int32))
        object.__setattr__(self, "values", frozen(self.values))

    def __reduce__(self) -> tuple[Any, ...]:
        return Labels, (self.codes, self.values)

    @classmethod
    def of(cls, labels: Any, what: str = "node") -> "Labels":
        """Encode a sequence of hashable labels, of which none may be missing."""
        if isinstance(labels, Labels):
            return labels
        if isinstance(labels, Mapping | Set):
            raise InputError(f"Give the {what} labels as a list, in the order of the {what}s.")
        if isinstance(labels, pd.Series | pd.Index | pd.Categorical):
            labels = labels.to_numpy()
        if not isinstance(labels, np.ndarray) or labels.ndim != 1:
            labels = np.fromiter(labels, dtype=object)
        try:
            codes, values = pd.factorize(labels)
        except TypeError:
            raise InputError(
                f"Each {what} label must be a single number or symbol. Pass vectors as features."
            ) from None
        if (codes < 0).any():
            raise InputError(f"{what.capitalize()} {np.argmin(codes)} has no label; others do.")
        values = _plainest(values)
        order = _sorting(values)
        return cls(np.argsort(order).astype(np.int32)[codes], values[order])

    @property
    def kind(self) -> str:
        """Either "numbers", "symbols" or "mixed"."""
        if self.values.dtype != object:
            return "numbers"
        types = set(map(type, self.values))
        numeric = {issubclass(found, _NUMBERS) for found in types}
        return "mixed" if len(numeric) > 1 else "numbers" if any(numeric) else "symbols"

    def take(self, items: Array | slice) -> "Labels":
        """Return the labels of some items, under the same codes."""
        return Labels(self.codes[items], self.values)

    def tolist(self) -> list[Any]:
        return self.values[self.codes].tolist()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.asarray(self.values[self.codes], dtype=dtype)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, item: Any) -> Any:
        return self.values[self.codes[item]]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.tolist())

    def __repr__(self) -> str:
        return f"Labels({some(self)})"


def align(parts: Sequence[Labels | None], sizes: Sequence[int], what: str) -> list[Labels] | None:
    """Code several sets of labels alike; the first keeps its codes. None if all are unlabelled.

    `sizes` counts each part's items, since a part with none fits any kind of label.
    """
    kinds = {
        "no labels" if part is None else part.kind
        for part, size in zip(parts, sizes, strict=True)
        if size
    }
    if len(kinds) > 1 and ("no labels" in kinds or "mixed" not in kinds):
        raise InputError(
            f"The {what} labels cannot be compared: some graphs have "
            f"{' and others '.join(sorted(kinds))}. Label all graphs alike, or ignore the "
            f"labels with {what}_labels=False."
        )
    labelled = [part for part in parts if part is not None]
    if not labelled or kinds == {"no labels"}:
        return None
    values = labelled[0].values
    return _recoded([Labels(np.empty(0), values) if p is None else p for p in parts], values)


def _recoded(parts: Sequence[Labels], values: Array) -> list[Labels]:
    """Code all parts by `values`, with their unseen labels appended."""
    code_of: dict[Any, int] = {}
    codes = []
    for part in parts:
        if part.values is values or np.array_equal(part.values, values):
            codes.append(part.codes)
            continue
        code_of = code_of or {value: code for code, value in enumerate(values.tolist())}
        new = [code_of.setdefault(value, len(code_of)) for value in part.values.tolist()]
        codes.append(np.array(new, np.int32)[part.codes])
    if len(code_of) > len(values):
        values = _plainest(np.fromiter(code_of, dtype=object))
    return [Labels(part_codes, values) for part_codes in codes]


def codes_or_zeros(labels: Labels | None, size: int) -> Array:
    """Return codes for a compiled loop, to which unlabelled items all look alike."""
    return frozen(np.zeros(size, np.int32)) if labels is None else labels.codes


def label_names(labels: Labels | None, unlabelled: str = "") -> list[str]:
    """Return the text of each code that `codes_or_zeros` can give."""
    return [unlabelled] if labels is None else list(map(str, labels.values))


def _plainest(values: Array) -> Array:
    """Store numbers as int64 or float64 where that holds them exactly, and all else as objects."""
    objects = values.astype(object)
    if all(issubclass(found, _NUMBERS) for found in set(map(type, objects))):
        numbers = [value.item() if isinstance(value, np.generic) else value for value in objects]
        for dtype in (np.int64, np.float64):
            with suppress(OverflowError, TypeError):
                if (plain := np.array(numbers, dtype)).tolist() == numbers:
                    return plain
    return objects


def _sorting(values: Array) -> Array:
    try:
        return np.argsort(values, kind="stable")
    except (TypeError, ValueError):  # labels of several types have no order of their own
        return np.argsort([repr(value) for value in values], kind="stable")
