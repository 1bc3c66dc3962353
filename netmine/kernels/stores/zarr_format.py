"""Version 1 of the Zarr store, as docs/scaling.md lays it down. Every release must read it.

Until its last chunk is written, the store is an empty Zarr group, which no reader can take for a
matrix. Then one rename of `zarr.json` makes it an array.
"""

import json
import math
import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import netmine
from netmine.core import InputError
from netmine.kernels.gram import Tile
from netmine.kernels.stores.grid import Grid

METADATA = "zarr.json"
_FORMAT, _VERSION = "kernel matrix", 1


class Store(NamedTuple):
    """A folder of chunks, and what its metadata says."""

    path: Path
    grid: Grid
    dtype: np.dtype[Any]
    origin: Any
    complete: bool
    attributes: dict[str, Any]  # as read, since a user may have added some

    @classmethod
    def read(cls, path: Path) -> "Store":
        try:
            attributes = json.loads((path / METADATA).read_bytes())["attributes"]
            record = attributes["netmine"]
            version = {_FORMAT: record["version"]}[record["format"]]
            if version == _VERSION:
                origin = {name: record[name] for name in ("kernel", "train", "test")}
                (n_rows, n_columns), (height, width) = record["shape"], record["chunks"]
                grid = Grid((n_rows, n_columns), (height, width), origin["test"] is None)
                dtype = np.dtype(record["dtype"]).newbyteorder("<")
                return cls(path, grid, dtype, origin, record["complete"], attributes)
        except (FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError):
            raise InputError(
                "this is not a store that write_gram made, so it is left alone.", file=path
            ) from None
        raise InputError(
            f"the store's format has version {version}, and this netmine knows {_VERSION}. "
            "Upgrade netmine.",
            file=path,
        )

    def metadata(self) -> bytes:
        """Return the contents of `zarr.json`."""
        record = {
            "format": _FORMAT,
            "version": _VERSION,
            "complete": self.complete,
            "written_by": netmine.__version__,
            "shape": self.grid.shape,
            "chunks": self.grid.block_shape,
            "dtype": self.dtype.name,
            **self.origin,
        }
        chunk_shape = {"chunk_shape": self.grid.block_shape}
        array = {
            "node_type": "array",
            "shape": self.grid.shape,
            "data_type": self.dtype.name,
            "chunk_grid": {"name": "regular", "configuration": chunk_shape},
            "chunk_key_encoding": {"name": "default", "configuration": {"separator": "/"}},
            "codecs": [{"name": "bytes", "configuration": {"endian": "little"}}],
            "fill_value": "NaN",
        }
        node = array if self.complete else {"node_type": "group"}
        document = {"zarr_format": 3, **node, "attributes": self.attributes | {"netmine": record}}
        return json.dumps(document, indent=2).encode() + b"\n"

    @property
    def chunk_bytes(self) -> int:
        return math.prod(self.grid.block_shape) * self.dtype.itemsize

    def chunk(self, block: Tile) -> str:
        """Return the name of a block's file."""
        (rows, columns), (height, width) = block, self.grid.block_shape
        return f"c/{rows.start // height}/{columns.start // width}"

    def survey(self) -> tuple[list[Tile], list[Tile]]:
        """Return the blocks that are done, and those of which a chunk is missing or cut short."""
        whole = {
            f"c/{folder.name}/{entry.name}"
            for folder in self.path.glob("c/*/")
            for entry in os.scandir(folder)
            if entry.stat().st_size == self.chunk_bytes
        }
        done: list[Tile] = []
        missing: list[Tile] = []
        for block in self.grid.blocks():
            present = whole.issuperset(map(self.chunk, self.grid.images(block)))
            (done if present else missing).append(block)
        return done, missing


def open_zarr(path: Path) -> Any:
    store = Store.read(path)
    done, missing = store.survey()
    if missing or not store.complete:
        raise InputError(
            f"the store is {'damaged' if store.complete else 'unfinished'}: it has {len(done):,} "
            f"of {len(done) + len(missing):,} blocks. To complete it, repeat the call or command "
            "that began it.",
            file=path,
        )
    if find_spec("zarr") is None:
        raise InputError("Reading a store needs Zarr. Install it with: pip install 'netmine[dask]'")
    import zarr

    return zarr.open_array(path, mode="r")
