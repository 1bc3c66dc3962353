"""Find the unusual graphs of a database, and the unusual parts of one network."""

from netmine.learn.outliers.detector import OutlierDetector, outlier_scores
from netmine.learn.outliers.parts import network_outliers, network_parts

__all__ = ["OutlierDetector", "network_outliers", "network_parts", "outlier_scores"]
