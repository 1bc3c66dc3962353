"""Measure one network: its properties, its central nodes and its growth."""

from netmine.metrics.walks import pagerank

__all__ = ["pagerank"]
