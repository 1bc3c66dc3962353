"""Kernel matrices on disk: one `.npy` file, or a Zarr store that can be resumed."""

from netmine.kernels.stores.api import Written, checked_path, open_gram, write_gram
from netmine.kernels.stores.grid import checked_memory

__all__ = ["Written", "checked_memory", "checked_path", "open_gram", "write_gram"]
