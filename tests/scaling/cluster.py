"""A real scheduler and one-thread workers on loopback, started as docs/scaling.md says."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from distributed import Client

ROOT = Path(__file__).parent.parent.parent
LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


class Cluster:
    def __init__(self, n_workers, **environment):
        self.n_workers, self.processes = n_workers, []
        self.environment = os.environ | {"PYTHONPATH": str(ROOT)} | environment

    def __enter__(self):
        self.folder = tempfile.TemporaryDirectory()
        try:
            file = Path(self.folder.name, "scheduler.json")
            self.scheduler = self.start("scheduler", "--port", "0", "--scheduler-file", file)
            wait_until(lambda: file.exists() and file.read_text().endswith("}"))
            self.address = json.loads(file.read_text())["address"]
            self.client = Client(self.address, timeout=10, set_as_default=False)
            self.fill_up(self.n_workers)
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_):
        self.client.close()
        self.stop()

    def start(self, *words):
        command = [sys.executable, "-m", "dask", *map(str, words), *LOOPBACK]
        process = subprocess.Popen(
            command, cwd=self.folder.name, env=self.environment, stderr=subprocess.DEVNULL
        )
        self.processes.append(process)
        return process

    def add_worker(self):
        return self.start("worker", self.address, "--nthreads", "1", "--no-nanny")

    def fill_up(self, n_workers):
        for _ in range(n_workers - len(self.client.nthreads())):
            self.add_worker()
        wait_until(lambda: len(self.client.nthreads()) == n_workers)

    def stop(self):
        for process in self.processes:
            process.kill()
            process.wait()
        self.folder.cleanup()


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the condition never came true")
        time.sleep(0.02)
