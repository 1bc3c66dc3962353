"""Beyond memory and one machine.

The HIV matrix is 41,120 x 41,120 `float32`, 6.8 GB. Writing it includes fitting the kernel and
flushing to the disk, on one thread; each side is timed once. The million molecules are copies of
HIV's with one atom of each changed at random, so that the vocabulary keeps growing; their peak
memory is that of the whole process, graphs included. The cluster has one-thread workers on
loopback, which share the machine's cores with the scheduler and the client, and is timed by the
wall clock. The last rows are the inputs of the cost model in [Scaling](scaling.md).
"""

import json
import os
import pickle
import tempfile
import time
import warnings
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np

import netmine as nm
from benchmarks import measure
from benchmarks.measure import Row, duration, process, ratio, size, timed
from netmine.core.labels import Labels
from netmine.core.runner import one_blas_thread
from netmine.kernels import RandomWalk, WeisfeilerLehman, open_gram, write_gram

MILLION = "import sys, benchmarks.suites.scaling as suite; suite.many_molecules(*sys.argv[1:])"
CHUNK = 2048


@cache
def hiv(data):
    with warnings.catch_warnings(action="ignore"):
        return nm.read_database(data / "molecules" / "HIV.csv.gz")


def once(function, clock=None):
    clock = clock or measure.clock
    start = clock()
    result = function()
    return clock() - start, result


def write_bytes(path, piece, count):
    with path.open("wb") as file:
        for _ in range(count):
            file.write(piece)
        file.flush()
        os.fsync(file.fileno())


def bench_hiv_time(data):
    graphs, kernel = hiv(data), WeisfeilerLehman(dtype=np.float32, n_jobs=1)
    kernel.fit_transform(graphs[:300])
    in_memory, matrix = once(lambda: kernel.fit_transform(graphs))
    sample, piece = matrix[::97].copy(), matrix[:80].copy()
    del matrix
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "K.npy")
        plain = once(lambda: write_bytes(path, piece, len(graphs) // len(piece)))[0]
        path.unlink()
        ours = once(lambda: write_gram(kernel, graphs, path))[0]
        assert np.array_equal(open_gram(path)[::97], sample)
    peers = f"in memory {duration(in_memory)}; writing the bytes {duration(plain)}"
    factor = ours / max(in_memory, plain)
    result = f"{factor:.2f}x the slower"
    yield Row("WL matrix of HIV to `.npy`", duration(ours), peers, result, "1.5x", factor <= 1.5)


def bench_hiv_memory(data):
    with tempfile.TemporaryDirectory() as folder:
        words = "kernel", data / "molecules" / "HIV.csv.gz", "--dtype", "float32"
        seconds, peak, _ = process("-m", "netmine", *words, "-o", f"{folder}/K.npy")
    work = "The same by `netmine kernel`, from SMILES, all cores"
    yield Row(work, duration(seconds), "", size(peak), "1.5 GB", peak < 1.5e9)


def variants(graphs, count):
    rng, labels, parts = np.random.default_rng(0), graphs.graph.node_labels, []
    for start in range(0, count, len(graphs)):
        codes = labels.codes.copy()
        changed = graphs.offsets[:-1] + rng.integers(graphs.sizes)
        codes[changed] = rng.integers(len(labels.values), size=len(graphs))
        graph = replace(graphs.graph, node_labels=Labels(codes, labels.values))
        parts.append(replace(graphs, graph=graph)[: count - start])
    return nm.GraphDatabase.concatenate(parts)


def many_molecules(path, count):
    """Run in a process of its own, whose peak memory is measured."""
    graphs = variants(pickle.loads(Path(path).read_bytes()), int(count))
    kernel = WeisfeilerLehman(dtype=np.float32, n_jobs=1)
    kernel.fit_transform(graphs[:300])
    seconds, columns = once(lambda: kernel.fit(graphs).features().shape[1], time.process_time)
    gram, rng = kernel.gram(), np.random.default_rng(0)
    corners = rng.integers(len(graphs) - CHUNK, size=(20, 2)).tolist()
    blocks = [tuple(range(start, start + CHUNK) for start in corner) for corner in corners]
    with one_blas_thread():
        total = once(lambda: [gram.block(block).shape for block in blocks], time.process_time)[0]
    buffers = []
    pickle.dumps(gram, protocol=5, buffer_callback=buffers.append)
    sent = sum(len(part.raw()) for part in buffers)
    print(json.dumps([seconds, columns, total / len(blocks), sent]))


def bench_million(data):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "graphs")).write_bytes(pickle.dumps(hiv(data)))
        _, small_peak, small = process("-c", MILLION, path, 250_000)
        _, peak, printed = process("-c", MILLION, path, 1_000_000)
    seconds, columns, block, sent = json.loads(printed)
    work = f"WL features of 1,000,000 molecules, {columns:,} columns"
    yield Row(work, duration(seconds), "", size(peak), "6 GB", peak < 6e9)
    for what, large, quarter, spell in (
        ("time", seconds, json.loads(small)[0], duration),
        ("memory", peak, small_peak, size),
    ):
        growth, peer = large / quarter, f"250,000 molecules {spell(quarter)}"
        yield Row(
            f"Its {what}", spell(large), peer, f"{growth:.1f}x", "linear: under 5x", growth < 5
        )
    yield Row("Their data for a worker", size(sent))
    yield Row(f"One {CHUNK:,} x {CHUNK:,} block of their matrix", duration(block))


def bench_two_workers(data):
    from tests.scaling.cluster import Cluster

    graphs = nm.read_database(data / "tu" / "NCI1.zip")
    small = nm.read_database(data / "tu" / "AIDS.zip")
    small = small[small.sizes <= 11]
    walks = RandomWalk(0.01, None, n_jobs=1)

    def distances(count, client):
        return nm.matching.edit_distances(small[:count], timeout=None, client=client).upper

    works = [
        ("Labelled random walk", 1300, lambda n, c: walks.fit_transform(graphs[:n], client=c)),
        ("Exact edit distances", 440, distances),
    ]
    runs = []
    with Cluster(0) as cluster:
        for n_workers in (1, 2):
            cluster.fill_up(n_workers)
            for _, count, work in works:
                for _ in range(2):  # until each worker has loaded the compiled code
                    work(count // 4, cluster.client)
                run = partial(work, count, cluster.client)
                runs.append(once(run, time.perf_counter))
    for (name, count, work), (one, first), (two, second) in zip(
        works, runs, runs[2:], strict=False
    ):
        assert np.array_equal(first, second)
        assert np.array_equal(first[:60, :60], work(60, None))
        yield ratio(f"{name}, {count} molecules, two workers", two, "one worker", one, 1.7)


def bench_cost_model(data):
    sample = hiv(data)[:: len(hiv(data)) // 400]
    gram = RandomWalk(0.01, None, n_jobs=1).fit(sample[:200]).gram(sample[200:400])
    pair = timed(lambda: gram.matrix(1))[0] / 200**2
    yield Row("Labelled random walk on HIV, whole series, a pair", f"{pair * 1e6:.1f} µs")
    with tempfile.TemporaryDirectory() as folder:
        chunk = np.ones((CHUNK, CHUNK), np.float32)
        seconds = once(lambda: write_bytes(Path(folder, "chunk"), chunk, 1), time.perf_counter)[0]
    yield Row(f"Writing and flushing one chunk of {size(chunk.nbytes)}", duration(seconds))
