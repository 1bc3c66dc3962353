"""Generated networks whose classes are known."""

import numpy as np

import netmine as nm


def planted(seed, n_nodes=600, n_classes=3, homophily=0.8, degree=6, signal=1.5, n_features=8):
    """Return a graph and its classes. An edge stays within a class with chance `homophily`."""
    rng = np.random.default_rng(seed)
    classes = np.arange(n_nodes) % n_classes
    sources = rng.integers(n_nodes, size=n_nodes * degree // 2)
    shifts = rng.integers(1, n_classes, len(sources)) * (rng.random(len(sources)) >= homophily)
    others = (classes[sources] + shifts) % n_classes
    targets = rng.integers(n_nodes // n_classes, size=len(sources)) * n_classes + others
    features = None
    if n_features:
        features = rng.normal(size=(n_nodes, n_features))
        features += signal * np.eye(n_classes, n_features)[classes]
    return nm.Graph.from_edges(np.c_[sources, targets], n_nodes, node_features=features), classes


def some_known(classes, seed, each=20):
    """Return {position: class} for so many random nodes of each class."""
    order = np.random.default_rng(seed).permutation(len(classes))
    chosen = np.concatenate([order[classes[order] == c][:each] for c in np.unique(classes)])
    return dict(zip(chosen.tolist(), classes[chosen].tolist(), strict=True))


def accuracy(labels, classes, known):
    return np.delete(np.asarray(labels) == classes, list(known)).mean()
