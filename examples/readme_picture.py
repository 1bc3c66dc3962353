"""Draw the picture of the README: python examples/readme_picture.py [FOLDER]."""

import sys
import tempfile
from pathlib import Path

from matplotlib.figure import Figure

import netmine as nm

folder = Path(sys.argv[1] if len(sys.argv) > 1 else tempfile.mkdtemp())
figure = Figure((11, 4.2), dpi=110, layout="constrained")
left, right = figure.subplots(1, 2)

nm.plot.network(nm.datasets.load("les_miserables"), ax=left)
left.set_title("Les Misérables: communities and PageRank")

molecules = nm.datasets.load("MUTAG")
model = nm.learn.GraphClassifier().fit(molecules[1:])
first = molecules[0]
# MUTAG numbers its elements and bonds; under their names, the graph is drawn as a molecule.
named = nm.Graph.from_edges(
    first.edges[["source", "target"]],
    node_labels=[["C", "N", "O"][code] for code in first.nodes["label"]],
    edge_labels=[["aromatic", "single", "double"][code] for code in first.edges["label"]],
)
nm.plot.contributions(named, model.explain(first), ax=right)
right.set_title("MUTAG: why a molecule is classed as mutagenic")

figure.savefig(folder / "picture.png")
print(f"Wrote {folder / 'picture.png'}")
