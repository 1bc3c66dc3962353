"""The block runner's way to a Dask cluster. Dask is imported only once one is asked for."""

import math
import pickle
import re
import secrets
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

import numpy as np

import netmine
from netmine.core.errors import InputError

Work = Callable[[Sequence[Any], Any], list[Any]]  # some blocks and a stop flag, to their results

# Dask spends milliseconds on a task, so one task takes as many blocks as these limits allow.
_TASK_SECONDS, _TASK_BYTES = 0.5, 2**24
_MOST_TASKS_A_SECOND = 50  # so tasks are longer on a large cluster
_TASKS_AHEAD = 6  # for each thread of the cluster
_CONNECT_SECONDS = 10
_ADDRESS = re.compile(r"((tcp|tls|wss?)://)?[^/\s]+:(?P<port>\d+)")


@contextmanager
def connected(client: Any) -> Iterator[Any]:
    """Yield a Dask client or None as it is; for a scheduler's address, a client of our own."""
    if client is None:
        yield None
        return
    if find_spec("distributed") is None:
        raise InputError("A cluster needs Dask. Install it with: pip install 'netmine[dask]'")
    from distributed import Client

    if isinstance(client, Client):
        if client.asynchronous or client.status != "running":
            raise InputError("The Dask client must be connected, and not asynchronous.")
        yield client
        return
    wanted = "a scheduler's address, such as 'tcp://127.0.0.1:8786'"
    if not isinstance(client, str):
        raise InputError(f"client must be a Dask client or {wanted}; got {client!r}.")
    if not (parts := _ADDRESS.fullmatch(client)) or int(parts["port"]) > 65535:
        raise InputError(f"{client!r} is not {wanted}.")
    try:
        own = Client(client, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"No Dask scheduler answers at {client}: {error}") from None
    try:
        yield own
    finally:
        own.close()


def on_cluster(work: Work, blocks: Sequence[Any], client: Any) -> Generator[Any, None, None]:
    """Yield the result of each block, in order. `work` goes to each worker once."""
    with connected(client) as client:
        from distributed import KilledWorker
        from distributed.client import ClosedClientError
        from distributed.comm import CommClosedError

        run = _Run(client, work, blocks)
        try:
            while run.top_up():
                yield from run.next_results()
        except KilledWorker as error:
            raise ConnectionError(
                "Several Dask workers died on the same task, most likely for want of memory. "
                "Their logs give the cause."
            ) from error
        except (CancelledError, ClosedClientError, CommClosedError) as error:
            raise ConnectionError("The Dask scheduler was lost, or cancelled the run.") from error
        finally:
            run.release()


class _Run:
    """The tasks of one run, as the client sees them."""

    def __init__(self, client: Any, work: Work, blocks: Sequence[Any]) -> None:
        # Keepers share the blocks' name: a scheduler clings to tasks of a name that never finishes.
        self.client, self.blocks, self.name = client, blocks, f"netmine-{secrets.token_hex(16)}"
        self.pending: deque[Any] = deque()
        self.keepers: dict[str, Any] = {}
        self.n_sent, self.batch_size = 0, 1
        self.n_threads, self.counted_at = 1, -math.inf
        # As a task, unlike scattered data, it stays with the scheduler and outlives any worker.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            self.work = client.submit(_receive, _Parcel(work), key=f"data-{self.name}")

    def top_up(self) -> bool:
        """Keep the workers supplied with tasks, and return whether any result is still due."""
        if time.monotonic() > self.counted_at + 1:
            self._greet_workers()
        keys: list[tuple[str, int]] = []
        batches: list[_Parcel] = []
        room = _TASKS_AHEAD * self.n_threads - len(self.pending)
        while len(batches) < room and (left := len(self.blocks) - self.n_sent):
            size = min(self.batch_size, math.ceil(left / (2 * self.n_threads)))
            keys.append((self.name, self.n_sent))
            batches.append(_Parcel(self.blocks[self.n_sent : self.n_sent + size]))
            self.n_sent += size
        if batches:
            shared = {"work": self.work, "version": netmine.__version__, "priority": -self.n_sent}
            self.pending += self.client.map(_run, batches, key=keys, **shared)
        return bool(self.pending)

    def next_results(self) -> list[Any]:
        """Wait for the oldest task, and size later ones by what it took."""
        while not self.pending[0].done():  # Ctrl-C inside `result` would make Dask log an error
            time.sleep(0.005)
        parcel = self.pending[0].result()
        self.pending.popleft().release()
        results, seconds = parcel.open()
        wanted = max(_TASK_SECONDS, self.n_threads / _MOST_TASKS_A_SECOND)
        load = max(seconds / wanted, parcel.n_bytes / _TASK_BYTES)
        self.batch_size = max(1, min(int(len(results) / load), 2 * self.batch_size))
        return results

    def release(self) -> None:
        for future in (*self.pending, *self.keepers.values(), self.work):
            future.release()

    def _greet_workers(self) -> None:
        threads = self.client.nthreads()
        if not threads and not self.n_sent:
            warnings.warn("The Dask cluster has no workers yet. Waiting for one.", stacklevel=1)
        for address in threads.keys() - self.keepers.keys():
            place = {"workers": [address], "allow_other_workers": True, "priority": 1}
            key = self.name, address
            self.keepers[address] = self.client.submit(_keep, self.work, key=key, **place)
        self.n_threads, self.counted_at = max(1, sum(threads.values())), time.monotonic()


class _Parcel:
    """A value that Dask carries without looking inside.

    Its arrays arrive aligned, and as writable as they left, or Numba would compile again for them.
    """

    _opening = threading.Lock()

    def __init__(self, value: Any) -> None:
        import cloudpickle

        buffers: list[pickle.PickleBuffer] = []
        self.head = cloudpickle.dumps(value, protocol=5, buffer_callback=buffers.append)
        self.buffers = [np.frombuffer(buffer.raw(), np.uint8) for buffer in buffers]

    def __getstate__(self) -> dict[str, Any]:
        return {"head": self.head, "buffers": self.buffers}

    @property
    def n_bytes(self) -> int:
        return len(self.head) + sum(map(len, self.buffers))

    def open(self) -> Any:
        with self._opening:
            if "value" not in vars(self):
                self.buffers = [buffer.copy() for buffer in self.buffers]
                self.value = pickle.loads(self.head, buffers=self.buffers)
        return self.value


class _Unwanted:
    """On a worker, the stop flag of the running task: set once no client waits for it."""

    def __init__(self) -> None:
        from distributed import get_worker

        self.worker = get_worker()
        self.task = self.worker.state.tasks[self.worker.get_current_task()]

    def is_set(self) -> bool:
        return self.task.state == "cancelled" or self.worker.status.name in ("closing", "closed")


def _receive(work: _Parcel) -> _Parcel:
    return work


def _keep(_work: _Parcel) -> None:
    """Hold on to the data without taking a thread: Dask drops copies that no task there needs."""
    from distributed import secede

    unwanted = _Unwanted()
    secede()
    while not unwanted.is_set():
        time.sleep(0.1)


def _run(batch: _Parcel, work: _Parcel, version: str) -> _Parcel:
    if version != netmine.__version__:
        raise InputError(
            f"A Dask worker has netmine {netmine.__version__}, and the client has {version}. "
            "Install the same release everywhere."
        )
    function, start = work.open(), time.perf_counter()
    results = function(batch.open(), _Unwanted())
    return _Parcel((results, time.perf_counter() - start))
