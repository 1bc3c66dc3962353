from pathlib import Path
from typing import Annotated

from typer import Option

import netmine as nm
from netmine.cli.inputs import AnyInput
from netmine.cli.options import Jobs, Seed
from netmine.cli.output import JsonFlag, Output, check_folder


def report(
    data: AnyInput,
    path: Annotated[
        Path | None,
        Option("--output", "-o", help="The page to write.  [default: DATA's name + -report.html]"),
    ] = None,
    title: Annotated[str | None, Option(help="The heading.  [default: DATA's name]")] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    as_json: JsonFlag = False,
) -> None:
    """Write one offline HTML page on a network or a database."""
    name = Path(data.data).resolve().name
    path = path or Path(f"{name.partition('.')[0]}-report.html")
    check_folder(path)
    nm.plot.report(data.load(), path, title=title or name, random_state=seed, n_jobs=jobs)
    Output(as_json).show({"report": str(path), "bytes": path.stat().st_size})
