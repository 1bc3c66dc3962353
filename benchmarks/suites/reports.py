"""Reports.

The whole process on two threads, after the first run has compiled.
"""

import tempfile
from pathlib import Path

from benchmarks.measure import Row, duration, process, size


def bench_reports(data):
    jobs = {"networks/email-Enron.txt.gz": [], "molecules/BBBP.csv": ["--target", "p_np"]}
    for name, options in jobs.items():
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder, "report.html")
            words = "-m", "netmine", "report", data / name, *options, "-o", page
            seconds, n_bytes = min(process(*words)[0] for _ in range(2)), page.stat().st_size
        met = seconds <= 20 and n_bytes <= 10e6
        work = f"`netmine report`, {Path(name).name}"
        yield Row(work, duration(seconds), "", size(n_bytes), "20 s, 10 MB", met)
