"""Refuse what cannot fit in memory, before it is allocated."""

from contextlib import suppress
from pathlib import Path

from netmine.core.errors import InputError

_ALWAYS_FITS = 64 * 2**20
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def available_memory() -> int:
    """Return the bytes this process can still use, within any container or `ulimit -v` cap."""
    import psutil

    process = psutil.Process()
    used = process.memory_info()
    room = [psutil.virtual_memory().available]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            room.append(int(Path(path).read_text()) - used.rss)
    if hasattr(psutil, "RLIMIT_AS") and (cap := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        room.append(cap - used.vms)
    return max(min(room), 0)


def fits_in_memory(n_bytes: float) -> bool:
    return n_bytes <= _ALWAYS_FITS or n_bytes <= available_memory()


def require_memory(n_bytes: float, what: str, alternative: str) -> None:
    """Raise an error that names the alternative, unless `n_bytes` more will fit."""
    if not fits_in_memory(n_bytes):
        raise InputError(
            f"{what} needs {n_bytes / 1e9:,.1f} GB of memory, and "
            f"{available_memory() / 1e9:,.1f} GB is free. {alternative}"
        )
