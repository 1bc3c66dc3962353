"""Time limits for searches, which run as slices of a bounded number of steps."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

from netmine.core.errors import check_number
from netmine.core.runner import checkpoint

SLICE = 1 << 21  # steps of a few nanoseconds each


def checked_timeout(timeout: float | None) -> float:
    """Return seconds, which are infinite for None."""
    return math.inf if timeout in (None, math.inf) else check_number("timeout", timeout)


class Clock:
    """The time left for one pair of graphs. Looking at it is also where Ctrl-C stops a thread.

    It starts at the first look, so that compiling for the first slice does not count.
    """

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.deadline: float | None = None

    def left(self) -> float:
        checkpoint()
        now = time.monotonic()
        if self.deadline is None:
            self.deadline = now + self.seconds
        return self.deadline - now

    def expired(self) -> bool:
        return self.left() <= 0

    def check(self) -> None:
        if self.expired():
            raise self.error()

    def error(self) -> TimeoutError:
        return TimeoutError(
            f"The search did not finish within the timeout of {self.seconds:g} s. Allow it longer."
        )

    @contextmanager
    def paused(self) -> Iterator[None]:
        left = self.left()
        yield
        self.deadline = time.monotonic() + left
