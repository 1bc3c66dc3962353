from typing import Annotated

from typer import Option

import netmine as nm
from netmine.cli.inputs import DatabaseInput
from netmine.cli.options import Jobs, Seed
from netmine.cli.output import Output, note
from netmine.cli.similarity import Comparison, rows_with


def cluster(
    data: DatabaseInput,
    comparison: Comparison,
    output: Output,
    k: Annotated[int, Option("-k", help="The number of clusters.")],
    method: Annotated[str, Option(help="k-means, k-medoids or spectral.")] = "k-means",
    neighbors: Annotated[int, Option(help="For spectral: the neighbours of each graph.")] = 10,
    samples: Annotated[
        int, Option(help="Of more graphs, cluster this many and place the rest by them.")
    ] = 5000,
    seed: Seed = 0,
    jobs: Jobs = None,
) -> None:
    """Group the graphs or molecules of a database. For one network, see communities.

    Each cluster is shown with its medoid: its most central graph. -o writes each graph's cluster.
    By default, graphs are compared by the optimal assignment kernel with Tanimoto normalisation.
    """
    import numpy as np

    from netmine.learn.comparison import kernel_of

    options, database = comparison.options(kernel_of(None, None)), data.load()
    found = nm.learn.cluster(
        database,
        k,
        method=method,
        n_neighbors=neighbors,
        n_samples=samples,
        random_state=seed,
        n_jobs=jobs,
        **options,
    )
    if found.n_samples < len(database):
        note(f"Medoids and silhouettes rest on a sample of {found.n_samples:,}; see --samples.")
    clusters = found.clusters.drop(columns="medoid").reset_index()
    everyone = np.arange(len(database))
    results = {
        "cluster": found.labels,
        "silhouette": found.silhouettes,
        "medoid": np.isin(everyone, found.medoids),
    }
    output.show(
        {"graphs": len(database), "method": method, "silhouette": found.silhouette},
        rows_with(database, found.medoids, dict(clusters)).rename(columns={"graph": "medoid"}),
        rows=rows_with(database, everyone, results),
        key="clusters",
    )
