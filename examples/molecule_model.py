"""From a table of SMILES to a tested, saved and explained model.

Usage: python examples/molecule_model.py [FOLDER]
"""

import sys
from itertools import product
from pathlib import Path
from tempfile import mkdtemp

import pandas as pd

import netmine as nm

folder = Path(sys.argv[1] if len(sys.argv) > 1 else mkdtemp(prefix="netmine-"))
folder.mkdir(parents=True, exist_ok=True)

# A made-up assay, in which the nitro compounds are active. Its last row has a typing mistake.
nitro = "O=[N+]([O-])"
groups = [nitro, "O", "N", "Cl", "OC(=O)", "N#C"]
chains = ["", "C", "CC"]
rings = ["c1ccccc1", "c1ccncc1", "c1cccs1", "c1ccco1", "C1CCCCC1", "c1ccc2ccccc2c1"]
rows = [("".join(parts), int(parts[0] == nitro)) for parts in product(groups, chains, rings)]
assay = pd.DataFrame([*rows, ("Oc1ccccc", 0)], columns=["SMILES", "active"])
assay.to_csv(folder / "assay.csv", index=False)

molecules = nm.read_database(folder / "assay.csv", target="active")
print(molecules, molecules.rejected[["line", "reason"]], sep="\n")

# A scaffold split tests on ring systems that training has not seen.
result = nm.learn.evaluate(molecules, folds=3, split="scaffold")
print("\nCross-validation:", result.summary.round(2), sep="\n")

nm.learn.GraphClassifier().fit(molecules).save(folder / "model.nm")
model = nm.learn.load_model(folder / "model.nm")

new = ["Cc1ccc(cc1)[N+](=O)[O-]", "Cc1ccc(O)cc1", "FC(F)(F)P(Br)Br"]
predictions = model.predict_table(new)[["prediction", "probability", "unfamiliar"]]
print("\nNew molecules:", predictions.set_axis(new).round(2), sep="\n")

explanation = model.explain(new[0], for_class=1)
reasons = explanation.fragments.nlargest(3, "contribution")[["fragment", "contribution"]]
print(f"\nWhat speaks for {new[0]}:", reasons.round(3), sep="\n")

nm.plot.contributions(new[0], explanation).figure.savefig(folder / "explanation.png")
print(f"\nWrote model.nm and explanation.png in {folder}")
