"""Predict the links that a network is missing, or will gain."""

from netmine.links.evaluation import Evaluation, evaluate
from netmine.links.measures import METHODS
from netmine.links.predicting import score, suggest

__all__ = ["METHODS", "Evaluation", "evaluate", "score", "suggest"]
