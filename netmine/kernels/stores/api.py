"""Write a kernel matrix to disk, and open it again."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sklearn.base import clone

from netmine.core import DatabaseLike, InputError, as_database
from netmine.core.cluster import connected
from netmine.kernels.base import GraphKernel
from netmine.kernels.gram import Gram
from netmine.kernels.stores.filling import Resources
from netmine.kernels.stores.grid import checked_memory
from netmine.kernels.stores.npy import open_npy, write_npy
from netmine.kernels.stores.origin import origin_of
from netmine.kernels.stores.zarr_format import open_zarr
from netmine.kernels.stores.zarr_writer import write_zarr


@dataclass(frozen=True)
class Written:
    """A finished matrix on disk. It serves as its path."""

    path: Path
    shape: tuple[int, int]
    n_blocks: int
    n_reused: int  # blocks that an earlier run had finished

    def __fspath__(self) -> str:
        return str(self.path)


def write_gram(
    kernel: GraphKernel,
    database: DatabaseLike,
    path: str | os.PathLike[str],
    test: DatabaseLike | None = None,
    *,
    memory: int | str = "1GB",
    n_jobs: int | None = None,
    client: Any = None,
) -> Written:
    """Fit a copy of the kernel on `database`, and write its matrix block by block.

    The matrix is (n_train, n_train) or, with `test`, (n_test, n_train). A path in `.npy` gives one
    file, which appears only when complete. One in `.zarr` gives a store, which the same call
    resumes after any interruption; other data or settings are refused.

    `memory` bounds the blocks in hand, and comes on top of the graphs and their features. `n_jobs`
    overrides the kernel's. `client` is a Dask client or a scheduler's address; its workers write a
    store themselves, so they must see it at the same path.

    >>> import tempfile
    >>> from netmine.kernels import WeisfeilerLehman
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     kernel = WeisfeilerLehman(n_iter=0, normalize=False)
    ...     open_gram(write_gram(kernel, ["CCO", "CO"], f"{folder}/K.zarr"))[:].tolist()
    [[5.0, 3.0], [3.0, 2.0]]
    """
    if not isinstance(kernel, GraphKernel):
        raise InputError(f"kernel must be a kernel such as WeisfeilerLehman(), not {kernel!r}.")
    path, budget, own = checked_path(path), checked_memory(memory), clone(kernel)
    if n_jobs is not None:
        own.set_params(n_jobs=n_jobs)
    dtype = own._matrix_type()
    with connected(client) as client:
        train, rows = as_database(database), None if test is None else as_database(test)
        shape = len(train if rows is None else rows), len(train)
        resources = Resources(budget, own.n_jobs, client)

        def fitted() -> Gram:  # slow, so it waits until the output is known to be possible
            return own.fit(train).gram(rows)

        if path.suffix.lower() == ".npy":
            return Written(path, shape, write_npy(path, shape, dtype, fitted, resources), 0)
        origin = origin_of(own, train, rows)
        return Written(path, shape, *write_zarr(path, shape, dtype, origin, fitted, resources))


def open_gram(path: str | os.PathLike[str]) -> Any:
    """Open a matrix that `write_gram` wrote, read-only and without loading it.

    Returns a NumPy memory map or a Zarr array; slicing either gives NumPy values. A store that is
    unfinished, or has lost a chunk, is refused.
    """
    path = checked_path(path)
    if not path.exists():
        raise InputError("there is no such file or store.", file=path)
    return open_npy(path) if path.suffix.lower() == ".npy" else open_zarr(path)


def checked_path(path: Any) -> Path:
    """Return the absolute path of a `.npy` file or a `.zarr` store in a folder that exists."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path must name a .npy file or a .zarr store, not {path!r}.")
    full = Path(path).expanduser().absolute()
    if full.suffix.lower() not in (".npy", ".zarr"):
        raise InputError("the name of a kernel matrix must end in .npy or .zarr.", file=path)
    if not full.parent.is_dir():
        raise InputError("its folder does not exist.", file=path)
    return full
