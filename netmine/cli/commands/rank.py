from typing import Annotated

from typer import Option

import netmine as nm
from netmine.cli.inputs import NetworkInput
from netmine.cli.nodes import display_names, typed_ids
from netmine.cli.options import Jobs, Scheduler, Seed
from netmine.cli.output import Output

_MEASURES = (
    "Measures, separated by commas; the first sorts. From: pagerank, degree, in_degree, "
    "out_degree, strength, closeness, harmonic, eccentricity, betweenness, eigenvector, katz, hub, "
    "authority, degree_prestige, proximity_prestige, rank_prestige, core, triangles, clustering."
)


def rank(
    data: NetworkInput,
    output: Output,
    by: Annotated[str, Option(help=_MEASURES)] = "pagerank,degree",
    k: Annotated[
        int | None, Option("-k", "--top", help="Keep so many nodes.  [default: all]")
    ] = None,
    unweighted: Annotated[bool, Option("--unweighted", help="Ignore the edge weights.")] = False,
    length: Annotated[
        str | None, Option(help="The column of edge lengths.  [default: count hops]")
    ] = None,
    personalize: Annotated[
        list[str] | None, Option(help="A node where PageRank restarts; may be repeated.")
    ] = None,
    samples: Annotated[
        int | None, Option(help="Estimate betweenness from so many sources.  [default: exact]")
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Rank the nodes of a network by centrality or prestige."""
    graph = data.load()
    table = nm.metrics.rank(
        graph,
        by.lower().replace("-", "_").replace(",", " ").split(),
        k,
        weighted=not unweighted,
        length=length,
        personalization=typed_ids(graph, personalize) if personalize else None,
        n_samples=samples,
        random_state=seed,
        n_jobs=jobs,
        client=scheduler,
    )
    names = display_names(graph)
    output.show({}, names.loc[table.index].join(table).reset_index(names="node"), key="nodes")
