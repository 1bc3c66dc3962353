"""Learning on whole graphs."""

from netmine.learn.comparison import VectorKernel
from netmine.learn.evaluation import Evaluation, evaluate, tune
from netmine.learn.explanation import Explanation
from netmine.learn.folds import make_folds
from netmine.learn.models import GraphClassifier, GraphRegressor
from netmine.learn.retrieval import NeighborIndex, Neighbors, top_k
from netmine.learn.storage import load_model

__all__ = [
    "Evaluation",
    "Explanation",
    "GraphClassifier",
    "GraphRegressor",
    "NeighborIndex",
    "Neighbors",
    "VectorKernel",
    "evaluate",
    "load_model",
    "make_folds",
    "top_k",
    "tune",
]
