from typing import Annotated

from typer import Option

import netmine as nm
from netmine.cli.inputs import AnyInput, NetworkInput
from netmine.cli.options import Jobs, Seed
from netmine.cli.output import Output, note


def describe(
    data: AnyInput,
    output: Output,
    homophily: Annotated[
        list[str] | None,
        Option(
            help="A node column to measure homophily of; may be repeated.  [default: categories]"
        ),
    ] = None,
    samples: Annotated[
        int | None, Option(help="Measure distances from so many nodes.  [default: by size]")
    ] = None,
    growth: Annotated[
        bool, Option("--growth", help="Describe how a network with timed edges grew.")
    ] = False,
    seed: Seed = 0,
    jobs: Jobs = None,
) -> None:
    """Print the main figures of a network or a database."""
    if growth:
        if homophily or samples is not None:
            raise nm.InputError("--growth takes neither --homophily nor --samples.")
        grown = nm.metrics.growth(NetworkInput.load(data), random_state=seed, n_jobs=jobs)
        output.show(grown.figures(), grown.snapshots, key="snapshots")
        return
    found = nm.metrics.describe(
        data.load(), columns=homophily, n_samples=samples, random_state=seed, n_jobs=jobs
    )
    as_json = output.as_json or str(output.path).lower().endswith(".json")
    output.show(found.figures() if as_json else found.labelled())
    for text in getattr(found, "notes", ()):
        note(text)
