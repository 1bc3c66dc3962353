"""Options that several commands share."""

from typing import Annotated

from typer import Option

Jobs = Annotated[int | None, Option("--jobs", help="Threads to use.  [default: all cores]")]
Seed = Annotated[int, Option("--seed", min=0, help="Seed of the random choices.")]
