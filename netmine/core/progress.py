"""Progress bars on standard error, for work that takes a while."""

import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")

_QUIET_SECONDS = 0.5
_wanted = ContextVar("progress", default=False)


@contextmanager
def show_progress(wanted: bool = True) -> Iterator[None]:
    """Inside this `with` block, show a bar for each step that takes over half a second."""
    token = _wanted.set(wanted)
    try:
        yield
    finally:
        _wanted.reset(token)


def tracked(results: Iterable[T], total: int, description: str | None) -> Iterator[T]:
    """Pass results on, and advance a bar for each."""
    if description is None or total < 2 or not _wanted.get():
        yield from results
        return
    start, bar = time.monotonic(), None
    with ExitStack() as stack:
        stack.enter_context(show_progress(False))  # one bar at a time: the outermost
        for done, result in enumerate(results, 1):
            if bar is None and time.monotonic() - start > _QUIET_SECONDS:
                bar = stack.enter_context(_bar())
                bar.add_task(description, total=total)
            if bar is not None:
                bar.update(bar.task_ids[0], completed=done)
            yield result


def _bar() -> Any:
    from rich.console import Console
    from rich.progress import Progress

    return Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
