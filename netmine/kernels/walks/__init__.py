"""The random-walk kernel, and its three ways to count walks."""

from netmine.kernels.walks.kernel import RandomWalk

__all__ = ["RandomWalk"]
