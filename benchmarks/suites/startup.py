"""Starting up.

Whole processes on bundled data. A first run has an empty cache of compiled code, and the later run
follows it; their difference is the time to compile. Two commands run at once, one on each core.
"""

import tempfile
from concurrent.futures import ThreadPoolExecutor

from benchmarks.measure import Row, duration, process

COMMANDS = [
    "report karate -o {}/report.html",
    "report MUTAG -o {}/report.html",
    "features MUTAG --subgraphs --counts",
    "distance CCO c1ccccc1",
    "mine MUTAG --min-support 0.5",
    "label karate --column club",
    "partition karate",
    "links karate",
    "describe karate",
    "outliers MUTAG",
]


def first_run(command):
    with tempfile.TemporaryDirectory() as folder:
        words = "-m", "netmine", *(word.format(folder) for word in command.split())
        first, later = (process(*words, NUMBA_CACHE_DIR=folder)[0] for _ in range(2))
    work = f"`netmine {command.partition(' -o')[0]}`, first run"
    compiling = first - later
    cells = duration(first), f"later {duration(later)}", f"compiles for {duration(compiling)}"
    return Row(work, *cells, "20 s", compiling <= 20)


def bench_help(_data):
    seconds = min(process("-m", "netmine", "--help")[0] for _ in range(3))
    yield Row("`netmine --help`", duration(seconds), "", "", "300 ms", seconds <= 0.3)


def bench_first_runs(_data):
    with ThreadPoolExecutor(2) as pool:
        yield from pool.map(first_run, COMMANDS)
