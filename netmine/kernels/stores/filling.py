"""Compute blocks and put them on disk: what both formats share."""

import math
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from netmine.core import InputError
from netmine.core.arrays import Array
from netmine.core.memory import available_memory
from netmine.core.runner import count_threads, iter_blocks
from netmine.kernels.gram import Gram, Tile
from netmine.kernels.stores.grid import Grid, spelled

Put = Callable[[Tile, Array], None]

_STRIP = 64


class Resources(NamedTuple):
    memory: int
    n_jobs: int | None
    client: Any


def fill(
    gram: Gram, grid: Grid, blocks: list[Tile], put: Put, resources: Resources, shared: bool
) -> None:
    """Call `put` with each block and mirror image: on a cluster's workers only if `shared`."""
    memory, n_jobs, client = resources
    needed = gram.block_bytes(math.prod(grid.block_shape))
    if needed > memory:
        raise InputError(f"The store's blocks need a memory of {spelled(1.01 * needed)} or more.")
    threads = max(1, min(count_threads(n_jobs), min(memory, available_memory()) // needed))
    here = client is not None and not shared
    function, data = (Gram.block, gram) if here else (_compute_and_put, (gram, grid, put))
    results: Any = iter_blocks(
        function, data, blocks, n_jobs=threads, client=client, description="Kernel matrix"
    )
    with closing(results):
        for values, block in zip(results, blocks, strict=True):
            if here:
                _put_images(grid, put, block, values)


def packed(values: Array, shape: tuple[int, ...]) -> Array:
    """Return the values row by row in memory, with NaN to fill up the shape."""
    if values.shape == shape and values.flags.c_contiguous:
        return values
    result, (height, width) = np.empty(shape, values.dtype), values.shape
    result[height:] = result[:, width:] = np.nan
    inside = result[:height, :width]
    for left in range(0, width, _STRIP):  # strips of a mirror image stay in the cache
        inside[:, left : left + _STRIP] = values[:, left : left + _STRIP]
    return result


def require_disk(path: Path, shape: tuple[int, int], dtype: Any, present: int = 0) -> None:
    """Refuse a matrix for which the disk has no room, given the bytes of it that are `present`."""
    size = shape[0] * shape[1] * dtype.itemsize
    free = shutil.disk_usage(path if path.is_dir() else path.parent).free
    if size - present > free:
        raise InputError(
            f"a {shape[0]:,} x {shape[1]:,} matrix of {dtype.name} takes {spelled(size)}, and "
            f"the disk has room for {spelled(free + present)}. Choose another disk, "
            f"{'use float32, ' if dtype.itemsize > 4 else ''}or work from the kernel's features().",
            file=path,
        )


@contextmanager
def explaining_failure(path: Path, outcome: str) -> Iterator[None]:
    """Make the system's errors, such as a full disk, name the output and say what is left."""
    try:
        yield
    except OSError as error:
        if error.errno is None:
            raise
        raise OSError(error.errno, f"Cannot write {path}: {error.strerror}. {outcome}") from error


def _compute_and_put(data: tuple[Gram, Grid, Put], block: Tile) -> None:
    gram, grid, put = data
    _put_images(grid, put, block, gram.block(block))


def _put_images(grid: Grid, put: Put, block: Tile, values: Array) -> None:
    for image, view in zip(grid.images(block), (values, values.T), strict=False):
        put(image, view)
