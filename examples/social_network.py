"""From a spreadsheet export to central people, communities, likely ties and a report.

Usage: python examples/social_network.py [FOLDER]
"""

import sys
from pathlib import Path
from tempfile import mkdtemp

import netmine as nm

folder = Path(sys.argv[1] if len(sys.argv) > 1 else mkdtemp(prefix="netmine-"))
folder.mkdir(parents=True, exist_ok=True)

# A stand-in for your files: Zachary's karate club, saved as a German spreadsheet would save it.
# Every third member has left the question about their club blank.
karate = nm.datasets.load("karate")
ties = karate.edges.set_axis(["From", "To", "Meetings"], axis="columns")
members = karate.nodes.rename_axis("Id")
members.loc[1::3, "club"] = None
ties.to_csv(folder / "ties.csv", sep=";", index=False, encoding="utf-8-sig")
members.to_csv(folder / "members.csv", sep=";", encoding="utf-8-sig")

graph = nm.read_graph(folder / "ties.csv", nodes=folder / "members.csv", weight="Meetings")
print(graph, *graph.notes, sep="\n")
print(nm.metrics.describe(graph))

# Results for nodes are indexed by your ids, so they join the node table.
people = nm.metrics.rank(graph, ["betweenness", "pagerank"]).join(graph.nodes)
people["community"] = nm.partition.leiden(graph).labels
people["likely_club"] = nm.collective.LabelPropagation().fit_predict(graph, "club")
print("\nThe main brokers:", people.head().round(3), sep="\n")
print("\nTies that member 16 may form:", nm.links.suggest(graph, k=3, nodes=[16]), sep="\n")

nm.io.write_table(people.reset_index(names="Id"), folder / "people.csv")
nm.plot.report(graph, folder / "report.html", title="The karate club")
print(f"\nWrote people.csv and report.html in {folder}")
