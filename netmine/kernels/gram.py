"""The Gram engine: raw values of pairs become tiles of a normalised matrix."""

import math
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from netmine.core import InputError
from netmine.core.arrays import Array, frozen
from netmine.core.jit import compiled
from netmine.core.memory import require_memory
from netmine.core.runner import BLOCK_COST, checkpoint, iter_blocks, run_blocks

Tile = tuple[range, range]

# A tile stays in the cache through all its passes. Rows of 2^k bytes would evict each other.
_TILE_HEIGHT, _TILE_AREA = 128, 128 * 2100


class Pairs(Protocol):
    """The raw values of a kernel between the graphs of the rows and those of the columns."""

    @property
    def cost(self) -> float:
        """About how many nanoseconds a pair takes."""

    def __call__(self, rows: range, columns: range) -> Array:
        """Return a new C-ordered float64 array."""


@dataclass(frozen=True)
class Gram:
    """A kernel matrix that is computed on demand."""

    pairs: Pairs
    row_diagonal: Array
    column_diagonal: Array
    normalize: bool | str
    dtype: np.dtype[Any]
    symmetric: bool

    def __post_init__(self) -> None:
        largest = max(self.row_diagonal.max(initial=0), self.column_diagonal.max(initial=0))
        if not largest < (1e150 if self.normalize else float(np.finfo(self.dtype).max)):
            raise InputError(
                f"Kernel values reach {largest:.3g}, which is too large to work with. Use a "
                "smaller decay, fewer steps, or normalised float64 values."
            )

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.row_diagonal), len(self.column_diagonal)

    def tile(self, tile: Tile) -> Array:
        """Return the float64 values of some rows and columns. See `tiles` for a good size."""
        rows, columns = tile
        values = self.pairs(rows, columns)
        if self.symmetric:  # rounding must not make a graph differ from itself
            shared = np.arange(max(rows.start, columns.start), min(rows.stop, columns.stop))
            values[shared - rows.start, shared - columns.start] = self.row_diagonal[shared]
        if self.normalize:
            normalise_tile(
                values,
                frozen(self.row_diagonal[rows.start : rows.stop], np.float64),
                frozen(self.column_diagonal[columns.start : columns.stop], np.float64),
                self.normalize == "tanimoto",
            )
        return values

    def tiles(self, rows: range, columns: range, upper: bool = False) -> list[Tile]:
        """Cut a rectangle, or its part on and above the diagonal, into tiles."""
        area = int(min(_TILE_AREA, max(1, 2 * BLOCK_COST // max(self.pairs.cost, 1))))
        height = max(1, min(_TILE_HEIGHT, math.isqrt(area) // 2, len(rows)))
        width = area // height
        return [
            (range(top, min(top + height, rows.stop)), range(left, min(left + width, columns.stop)))
            for top in range(rows.start, rows.stop, height)
            for left in range(top if upper else columns.start, columns.stop, width)
        ]

    def block(self, block: Tile) -> Array:
        """Return a rectangle of any size, in the matrix's type."""
        rows, columns = block
        values = np.empty((len(rows), len(columns)), self.dtype)
        mirrored = self.symmetric and rows == columns
        for tile in self.tiles(rows, columns, upper=mirrored):
            checkpoint()
            _place(values, tile, self.tile(tile), mirrored, corner=(rows.start, columns.start))
        return values

    def block_bytes(self, area: int) -> int:
        """Return the memory for a block, its mirror image, and a tile with a kernel's scratch."""
        return 2 * area * self.dtype.itemsize + 32 * min(area, _TILE_AREA)

    def matrix(self, n_jobs: int | None = None, client: Any = None) -> Array:
        """Compute the whole matrix."""
        check_matrix_fits(self.shape, self.dtype)
        matrix = np.empty(self.shape, self.dtype)
        tiles = self.tiles(range(self.shape[0]), range(self.shape[1]), upper=self.symmetric)
        if client is None:
            n_jobs = 1 if matrix.size * self.pairs.cost < BLOCK_COST else n_jobs
            run_blocks(_fill, (self, matrix), tiles, n_jobs=n_jobs, description="Kernel matrix")
        else:
            found = iter_blocks(Gram.tile, self, tiles, client=client, description="Kernel matrix")
            for values, tile in zip(found, tiles, strict=True):
                _place(matrix, tile, values, self.symmetric)
        return matrix


def check_matrix_fits(shape: tuple[int, int], dtype: np.dtype[Any]) -> None:
    require_memory(
        1.05 * shape[0] * shape[1] * dtype.itemsize,
        f"A {shape[0]:,} x {shape[1]:,} kernel matrix of {dtype.name}",
        "Write it to disk with kernels.write_gram, use float32, or work from features().",
    )


def _fill(data: tuple[Gram, Array], tile: Tile) -> None:
    gram, matrix = data
    _place(matrix, tile, gram.tile(tile), gram.symmetric)


def _place(
    matrix: Array, tile: Tile, values: Array, mirrored: bool, corner: tuple[int, int] = (0, 0)
) -> None:
    rows, columns = (
        slice(part.start - first, part.stop - first)
        for part, first in zip(tile, corner, strict=True)
    )
    if mirrored and rows.start == columns.start:
        _mirror_square(values)
    matrix[rows, columns] = values
    if mirrored:
        matrix[columns, rows] = values.T


@compiled(allocates=False)
def _mirror_square(values: Array) -> None:
    for row in range(len(values)):
        for column in range(row):
            values[row, column] = values[column, row]


@compiled(allocates=False)
def normalise_tile(
    values: Array, row_diagonal: Array, column_diagonal: Array, tanimoto: bool
) -> None:
    # Where a diagonal is 0 so is the value, and the floor makes that quotient 0.
    floor = 1e-300
    for row in range(len(row_diagonal)):
        own, line = row_diagonal[row], values[row]
        if tanimoto:
            for column in range(len(line)):
                union = own + column_diagonal[column] - line[column]
                line[column] = min(line[column] / max(union, floor), 1.0)
        else:
            for column in range(len(line)):
                norms = math.sqrt(own * column_diagonal[column])
                line[column] = min(line[column] / max(norms, floor), 1.0)
