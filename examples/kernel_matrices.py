"""Kernel matrices in scikit-learn: by hand, in a grid search and in a Gaussian process.

Usage: python examples/kernel_matrices.py
"""

from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.gaussian_process.kernels import ConstantKernel
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC

import netmine as nm
from netmine.kernels import GaussianProcessKernel, OptimalAssignment, ShortestPath, WeisfeilerLehman

molecules = nm.datasets.load("MUTAG")

# Unlike scikit-learn's own folds, these keep identical graphs on one side.
train, test = (molecules[positions] for positions in nm.learn.make_folds(molecules, 4)[0])

kernel = OptimalAssignment()
svm = SVC(kernel="precomputed", C=10).fit(kernel.fit_transform(train), train.targets)
print(f"One matrix: accuracy {svm.score(kernel.transform(test), test.targets):.2f}")

pipeline = Pipeline([("kernel", kernel), ("svm", SVC(kernel="precomputed"))])
grid = [
    {"kernel": [WeisfeilerLehman(), kernel], "kernel__n_iter": [1, 3], "svm__C": [1, 100]},
    {"kernel": [ShortestPath()], "svm__C": [1, 100]},
]
search = GridSearchCV(pipeline, grid, cv=nm.learn.make_folds(train, 5)).fit(train, train.targets)
print(f"Grid search: accuracy {search.score(test, test.targets):.2f} with {search.best_params_}")

# The process takes the graphs themselves, and learns the constant.
process = GaussianProcessClassifier(ConstantKernel() * GaussianProcessKernel(kernel))
process.fit(train, train.targets)
print(f"Gaussian process: accuracy {process.score(test, test.targets):.2f}")
print("Chance that the first test molecules are mutagenic:", process.predict_proba(test[:3])[:, 1])
