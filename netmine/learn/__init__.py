"""Learning on whole graphs."""

from netmine.learn.evaluation import Evaluation, evaluate, tune
from netmine.learn.folds import make_folds
from netmine.learn.models import GraphClassifier, GraphRegressor

__all__ = [
    "Evaluation",
    "GraphClassifier",
    "GraphRegressor",
    "evaluate",
    "make_folds",
    "tune",
]
