"""What `partition` and `communities` share: known groups, and showing a `Partition`."""

from typing import Annotated, Any

from typer import Option

from netmine.cli.nodes import display_names
from netmine.cli.output import Output

Truth = Annotated[
    str | None, Option(metavar="COLUMN", help="Score against the known groups in this node column.")
]
Unweighted = Annotated[bool, Option("--unweighted", help="Ignore the edge weights.")]
_SHOWN_MEMBERS = 5


def known_groups(graph: Any, column: str | None) -> Any:
    """Look the column up before the work, so that a wrong name fails at once."""
    return None if column is None else graph.node_column(column)


def show_partition(
    output: Output, graph: Any, found: Any, summary: dict[str, Any], groups: Any, noun: str
) -> None:
    """Print a row a block. JSON and the output file get a row a node."""
    if groups is not None:
        summary = summary | found.compare(groups)._asdict()
    names = display_names(graph)
    nodes = names.assign(**{noun: found.labels.to_numpy()}).reset_index(names="node")
    if output.as_json:
        output.show(summary, nodes, key="nodes")
        return
    degrees = graph.indptr[1:] - graph.indptr[:-1]
    leading = nodes.iloc[(-degrees).argsort(kind="stable")].groupby(noun).head(_SHOWN_MEMBERS)
    shown = leading["node"] if names.empty else leading.iloc[:, 1].fillna(leading["node"])
    members = shown.astype(str).groupby(leading[noun]).agg(", ".join)
    table = found.blocks.assign(**{"best connected": members}).reset_index(names=noun)
    output.show(summary, table, rows=nodes, key="nodes")
