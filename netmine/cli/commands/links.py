from pathlib import Path
from typing import Annotated, Any

from typer import Option

import netmine as nm
from netmine.cli.inputs import NetworkInput
from netmine.cli.nodes import display_names, typed_ids
from netmine.cli.options import Jobs, Seed
from netmine.cli.output import Output, note

_METHODS = (
    "learned, common_neighbors, jaccard, adamic_adar, resource_allocation, "
    "preferential_attachment, katz, pagerank or walks.  [default: learned; all with --evaluate]"
)
_SPLITS = "Edges to hide: random, forest (keep components whole) or time.  [default: time if timed]"


def links(
    data: NetworkInput,
    output: Output,
    k: Annotated[int, Option("-k", "--top", help="Suggestions for each node.")] = 10,
    method: Annotated[str | None, Option(help=_METHODS)] = None,
    node: Annotated[
        list[str] | None, Option(help="Suggest only for this node; may be repeated.")
    ] = None,
    pairs: Annotated[Path | None, Option(help="Score the pairs in this edge list.")] = None,
    evaluate: Annotated[
        bool, Option("--evaluate", help="Hide edges, and test how well methods find them.")
    ] = False,
    holdout: Annotated[
        float | None, Option(help="The share of edges to hide.  [default: 0.1]")
    ] = None,
    split: Annotated[str | None, Option(help=_SPLITS)] = None,
    unweighted: Annotated[bool, Option("--unweighted", help="Ignore the edge weights.")] = False,
    seed: Seed = 0,
    jobs: Jobs = None,
) -> None:
    """Suggest missing links, score pairs, or test the methods."""
    testing = {name: v for name, v in (("holdout", holdout), ("split", split)) if v is not None}
    if bool(node) + bool(pairs) + evaluate > 1:
        raise nm.InputError("Give only one of --node, --pairs and --evaluate.")
    if testing and not evaluate:
        raise nm.InputError("--holdout and --split apply only with --evaluate.")
    graph = data.load()
    methods = method.lower().replace("-", "_").replace(",", " ").split() if method else []
    options = {"weighted": not unweighted, "random_state": seed, "n_jobs": jobs}
    if evaluate:
        result = nm.links.evaluate(graph, methods or None, k=k, **testing, **options)
        summary = {"split": result.split, "hidden_edges": result.n_hidden, "k": k}
        output.show(summary, result.scores.reset_index(), key="methods")
        return

    method = ",".join(methods) or "learned"
    if pairs is None:
        nodes = typed_ids(graph, node) if node else None
        table = nm.links.suggest(graph, k, method, nodes=nodes, **options)
    else:
        table = _read_pairs(pairs, data, graph)
        table["score"] = nm.links.score(graph, table, method, **options)
        table = table.sort_values("score", ascending=False, kind="stable")
    for _, names in display_names(graph).items():
        for end in ("source", "target"):
            table[f"{end}_name"] = names.reindex(table[end]).to_numpy()
    output.show({"method": method}, table, key="links")


def _read_pairs(path: Path, data: NetworkInput, graph: Any) -> Any:
    """Only two columns count, so the others can neither be faulty nor make a matrix."""
    roles: dict[str, Any] = {"directed": True, "weight": False, "time": False, "edge_label": False}
    pairs = nm.read_graph(
        path, format="edgelist", header=data.header, encoding=data.encoding, **roles
    )
    for text in pairs.notes:
        if not text.startswith("The graph is"):
            note(f"{path}: {text.partition('; ')[0].rstrip('.')}.")
    listed = pairs.edges
    ends = {end: typed_ids(graph, listed[end]) for end in ("source", "target")}
    return listed.assign(**ends)[list(ends)]
