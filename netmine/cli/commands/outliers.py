from typing import Annotated, Any

from typer import Option

import netmine as nm
from netmine.cli.inputs import AnyInput
from netmine.cli.options import Jobs, Seed
from netmine.cli.output import Output
from netmine.cli.similarity import Comparison, rows_with


def outliers(
    data: AnyInput,
    comparison: Comparison,
    output: Output,
    method: Annotated[
        str | None, Option(help="isolation or neighbors.  [default: isolation, given a kernel]")
    ] = None,
    neighbors: Annotated[int, Option(help="For that method: how many.")] = 10,
    by: Annotated[
        str | None,
        Option(help="In one network, compare each ego (default), community or snapshot."),
    ] = None,
    radius: Annotated[int, Option(help="The hops of an ego-network.")] = 1,
    groups: Annotated[
        str | None, Option(help="The node column of communities.  [default: Leiden's]")
    ] = None,
    snapshots: Annotated[int, Option(help="The number of periods.")] = 50,
    top: Annotated[int, Option("-k", "--top", min=0, help="Rows to show; -o writes all.")] = 10,
    seed: Seed = 0,
    jobs: Jobs = None,
) -> None:
    """Find unusual graphs, or unusual parts of a network.

    A score is in standard deviations above the mean. Unless --normalize is given, it is the
    higher of those under the raw and the normalised kernel: by default optimal assignment with
    one iteration.
    """
    detector = nm.learn.OutlierDetector
    options: dict[str, Any] = comparison.options(detector.default_kernel())
    if "kernel" in options and comparison.normalize is None:
        options["kernel"] = detector.both_forms(options["kernel"])
    method = method or ("isolation" if "kernel" in options else "neighbors")
    options |= {"method": method, "k": neighbors, "random_state": seed, "n_jobs": jobs}
    source = data.load()
    if isinstance(source, nm.Graph):
        by = by or ("ego" if groups is None else "community")
        cutting = {"radius": radius, "groups": groups, "n_snapshots": snapshots}
        rows = nm.learn.network_outliers(source, by, **cutting, **options)
        summary = {"by": by, "parts": len(rows)}
    elif by is not None or groups is not None:
        raise nm.InputError("--by and --groups apply only to one network.", file=data.data)
    else:
        scores = nm.learn.outlier_scores(source, **options)
        order = (-scores).argsort(kind="stable")
        sizes = {"nodes": source.sizes[order], "edges": source.edge_counts[order]}
        rows = rows_with(source, order, {"score": scores[order], **sizes})
        summary = {"graphs": len(rows)}
    output.show(summary | {"method": method}, rows.head(top), rows=rows, key="outliers")
