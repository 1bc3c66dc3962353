"""Cut a matrix into blocks that fit a memory budget."""

import math
import re
from numbers import Real
from typing import Any, NamedTuple

from netmine.core import InputError
from netmine.core.runner import BLOCK_COST
from netmine.kernels.gram import Gram, Tile

_LEAST_MEMORY = 100_000
_BLOCKS_IN_BUDGET = 16
_WIDE_HEIGHT = 32  # enough rows to pay for reading the columns' features
_SIZE = re.compile(r"\s*(\d+\.?\d*|\.\d+)\s*(?:([kmgt])(i?))?b?\s*", re.IGNORECASE)


class Grid(NamedTuple):
    """Blocks of one shape, but for the last row and column. Symmetric ones are square."""

    shape: tuple[int, int]
    block_shape: tuple[int, int]
    symmetric: bool

    @classmethod
    def of(cls, gram: Gram, memory: int, most_area: int, wide: bool = False) -> "Grid":
        """Choose square blocks, which use any symmetry, or else `wide` ones, which ignore it."""
        (n_rows, n_columns), cost = gram.shape, max(gram.pairs.cost, 1)
        # Longer work has both longer blocks and more: few files, yet enough to share out.
        nanoseconds = max(BLOCK_COST, math.sqrt(1e6 * cost * n_rows * n_columns / 2))
        affordable = memory / _BLOCKS_IN_BUDGET / gram.dtype.itemsize
        area = max(1, int(min(most_area, affordable, nanoseconds / cost)))
        height = _even(n_rows, min(math.isqrt(area), _WIDE_HEIGHT if wide else area))
        if gram.symmetric and not wide:
            return cls(gram.shape, (height, height), symmetric=True)
        width = _even(n_columns, area // height)
        return cls(gram.shape, (_even(n_rows, area // width), width), symmetric=False)

    def blocks(self) -> list[Tile]:
        """List the blocks to compute. Those below a symmetric matrix's diagonal are mirrored."""
        rows, columns = (
            [range(start, min(start + step, size)) for start in range(0, size, step)]
            for size, step in zip(self.shape, self.block_shape, strict=True)
        )
        return [
            (own, other)
            for place, own in enumerate(rows)
            for other in columns[place if self.symmetric else 0 :]
        ]

    def images(self, block: Tile) -> list[Tile]:
        """Return the block and, if it has one, its mirror image."""
        rows, columns = block
        return [block, (columns, rows)] if self.symmetric and rows != columns else [block]


def checked_memory(memory: Any) -> int:
    """Return the bytes of a number, or of a text with a unit.

    >>> checked_memory("1.5 GB"), checked_memory("2MiB"), checked_memory(1e6)
    (1500000000, 2097152, 1000000)
    """
    size = memory
    if isinstance(memory, str) and (parts := _SIZE.fullmatch(memory)):
        number, prefix, binary = parts.groups("")
        size = float(number) * (1024 if binary else 1000) ** " kmgt".index(prefix.lower())
    if not isinstance(size, Real) or not _LEAST_MEMORY <= float(size) < math.inf:
        raise InputError(
            f"memory must be a size of at least 100kB, such as '500MB' or '2GB'; got {memory!r}."
        )
    return int(float(size))


def spelled(n_bytes: float) -> str:
    """Return a size to three digits.

    >>> spelled(6_763_417_600), spelled(512)
    ('6.76 GB', '512 B')
    """
    rounded = float(f"{n_bytes:.3g}")
    power = min(int(math.log10(max(rounded, 1))) // 3, 5)
    return f"{rounded / 1000**power:g} {' kMGTP'[power].strip()}B"


def _even(size: int, most: int) -> int:
    """Return the step that cuts `size` into equal parts of at most `most`."""
    return math.ceil(size / math.ceil(size / most)) if size else 1
