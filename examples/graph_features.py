"""Graphs as vectors, for scikit-learn's trees, naive Bayes, DBSCAN, LOF and isolation forest.

Usage: python examples/graph_features.py
"""

import pandas as pd
from sklearn.cluster import DBSCAN
from sklearn.ensemble import IsolationForest
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import BernoulliNB
from sklearn.neighbors import LocalOutlierFactor
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier, export_text

import netmine as nm

molecules = nm.datasets.load("MUTAG")
folds = nm.learn.make_folds(molecules, 5)

# In a pipeline, the subgraphs are mined anew in each training fold, so no test class leaks.
tree = make_pipeline(
    nm.features.Descriptors(log=False), DecisionTreeClassifier(max_depth=2, random_state=0)
)
bayes = make_pipeline(nm.features.FrequentSubgraphs(min_support=0.1, k=20), BernoulliNB())
for name, model in {"Tree on descriptors": tree, "Naive Bayes on subgraphs": bayes}.items():
    accuracy = cross_val_score(model, molecules, molecules.targets, cv=folds).mean()
    print(f"{name}: accuracy {accuracy:.2f}")

tree.fit(molecules, molecules.targets)
print(export_text(tree[-1], feature_names=tree[0].get_feature_names_out()))

# A kernel's sparse features have unit length, so their distances follow its similarities.
features = nm.kernels.WeisfeilerLehman(n_iter=2).fit(molecules).features()
clusters = DBSCAN(eps=0.3).fit_predict(features)
print("DBSCAN's clusters (-1 is noise) by class:")
print(pd.crosstab(clusters, molecules.targets, rownames=["cluster"], colnames=["class"]))

descriptors = nm.features.Descriptors().fit_transform(molecules)
forest = IsolationForest(random_state=0).fit(descriptors)
oddness = pd.DataFrame(
    {
        "atoms": molecules.sizes,
        "local_outlier_factor": -LocalOutlierFactor().fit(features).negative_outlier_factor_,
        "isolation": -forest.score_samples(descriptors),
    }
)
print("\nUnusual in their fragments:", oddness.nlargest(3, "local_outlier_factor"), sep="\n")
print("\nUnusual in their shape:", oddness.nlargest(3, "isolation"), sep="\n")
