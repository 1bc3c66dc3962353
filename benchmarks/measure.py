"""Clocks, memory and the rows of the table."""

import gc
import os
import subprocess
import sys
import time
from typing import NamedTuple

from threadpoolctl import threadpool_limits

clock = time.perf_counter


class Row(NamedTuple):
    work: str
    netmine: str
    peer: str = ""
    result: str = ""
    target: str = ""
    met: bool | None = None


def timed(function, warm=True, threads=1):
    """Return the least seconds of up to five runs within about a second, and the result."""
    if warm:
        function()
    times = []
    with threadpool_limits(threads):
        while len(times) < 5 and sum(times) < 1:
            result = None
            gc.collect()
            start = clock()
            result = function()
            times.append(clock() - start)
    return min(times), result


def race(work, ours, peer_name, peer, agree, target=2):
    """Time netmine and a peer on one thread each. `agree(our answer, theirs)` must hold."""
    our_seconds, our_answer = timed(ours)
    peer_seconds, peer_answer = timed(peer, warm=False)
    if not agree(our_answer, peer_answer):
        raise AssertionError(f"{work}: netmine and {peer_name} disagree")
    return ratio(work, our_seconds, peer_name, peer_seconds, target)


def ratio(work, our_seconds, peer_name, peer_seconds, target=2):
    speedup = peer_seconds / our_seconds
    ours, theirs = duration(our_seconds), f"{peer_name} {duration(peer_seconds)}"
    return Row(work, ours, theirs, times(speedup), times(target), speedup >= target)


def second_core(work, function):
    """Compare `function(n_jobs)` on two threads and on one."""
    one, two = (timed(lambda n=n: function(n), warm=n == 1, threads=n)[0] for n in (1, 2))
    return ratio(f"{work}, two threads", two, "one thread", one, 1.6)


def process(*words, **environment):
    """Run Python in a new process; return its seconds, its peak bytes and what it printed."""
    # A child's peak starts at its parent's size, so a small parent in between measures it.
    relay = (
        "import resource, subprocess, sys, time; start = time.perf_counter(); "
        "subprocess.run(sys.argv[1:], check=True); "
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", relay, sys.executable, *map(str, words)]
    installed = {"PYTHONDONTWRITEBYTECODE": ""}  # as pip leaves a package: with its bytecode
    variables = os.environ | installed | environment
    done = subprocess.run(command, env=variables, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    printed, _, last = done.stdout.rstrip().rpartition("\n")
    seconds, peak = last.split()
    return float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024), printed


def duration(seconds):
    return f"{seconds * 1e3:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def size(n_bytes):
    return f"{n_bytes / 1e6:.0f} MB" if n_bytes < 1e9 else f"{n_bytes / 1e9:.2f} GB"


def times(factor):
    return f"{factor:,.0f}x" if factor >= 10 else f"{factor:.2g}x"
