"""Named sparse features in a `.npz` file."""

import zlib
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import numpy as np
from scipy import sparse

from netmine.core import InputError
from netmine.core.build import checked_features
from netmine.io.atomic import replacing


def write_features(features: Any, names: Iterable[Any], path: str | PathLike[str]) -> None:
    """Write a matrix with a row a graph, and the names of its columns, to a `.npz` file.

    It holds no pickle and needs no netmine: `scipy.sparse.load_npz(path)` reads the matrix, and
    `numpy.load(path)["names"]` the names.
    """
    if Path(path).suffix != ".npz":
        raise InputError("named features are written as .npz.", file=path)
    matrix, labels = sparse.csr_array(checked_features(features)), np.array(list(names), str)
    if labels.shape != matrix.shape[1:]:
        raise InputError(f"There are {matrix.shape[1]:,} columns, but {len(labels):,} names.")
    with replacing(path) as temporary:
        sparse.save_npz(temporary, matrix)
        with (
            ZipFile(temporary, "a", ZIP_DEFLATED, compresslevel=1) as archive,
            archive.open("names.npy", "w", force_zip64=True) as member,
        ):
            np.save(member, labels)


def read_features(path: str | PathLike[str]) -> tuple[sparse.csr_array, list[str]]:
    """Return the matrix and the names that `write_features` wrote."""
    try:
        with Path(path).expanduser().open("rb") as file:
            names = np.load(file)["names"].tolist()
            file.seek(0)
            return checked_features(sparse.load_npz(file)), names
    except (BadZipFile, EOFError, LookupError, ValueError, zlib.error):
        raise InputError("this is not a whole file of named features.", file=path) from None
