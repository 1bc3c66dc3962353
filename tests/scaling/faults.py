"""A kernel that meets an accident in the middle of its matrix."""

import os
import shutil
import signal
from dataclasses import replace
from pathlib import Path

import netmine as nm


class Unlucky(nm.kernels.WeisfeilerLehman):
    """Calls `accident` before the tile that holds the pair (100, 100), which is no setting."""

    accident = None

    def __sklearn_clone__(self):
        return self

    def gram(self, graphs=None):
        gram = super().gram(graphs)
        return replace(gram, pairs=_Pairs(gram.pairs, self.accident))


class _Pairs:
    def __init__(self, pairs, accident):
        self.pairs, self.cost, self.accident = pairs, pairs.cost, accident

    def __call__(self, rows, columns):
        if self.accident and 100 in rows and 100 in columns:
            self.accident()
        return self.pairs(rows, columns)


def unlucky(accident=None, **settings):
    kernel = Unlucky(**{"n_jobs": 1} | settings)
    kernel.accident = accident
    return kernel


def interrupt():
    raise KeyboardInterrupt


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def die_once(marker):
    if not Path(marker).exists():
        Path(marker).touch()
        die()


def fill_disk():
    """Writes beyond a file's first 1,000 bytes fail from now on."""
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))


def free_disk():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (resource.getrlimit(resource.RLIMIT_FSIZE)[1],) * 2)


def replace_folder(folder):
    shutil.rmtree(folder)
    folder.mkdir()


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
