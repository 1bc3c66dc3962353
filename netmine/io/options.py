"""The options for reading, and the check that each one given has an effect."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from netmine.core.errors import InputError, check_choice

Role = str | bool | None  # a column's name, None for the usual column, or False for none


@dataclass(frozen=True)
class Options:
    """See `read_graph` and `read_database`. None leaves the choice to the file."""

    format: str | None = None
    encoding: str | None = None
    header: bool | None = None
    decimal: str | None = None
    sheet: str | None = None
    nodes: Any = None
    endpoints: Sequence[str] | None = None
    directed: bool | None = None
    weight: Role = None
    time: Role = None
    node_label: Role = None
    edge_label: Role = None
    target: Role = None
    smiles: str | None = None
    largest_fragment: bool = False

    def __post_init__(self) -> None:
        check_choice("decimal", self.decimal, [None, ".", ","])
        for name in ("header", "directed", "largest_fragment"):
            check_choice(name, getattr(self, name), [None, True, False])
        if self.endpoints is not None and (
            not isinstance(self.endpoints, list | tuple) or len(set(self.endpoints)) != 2
        ):
            raise InputError(f"endpoints must name two columns, not {self.endpoints!r}.")

    def given(self) -> dict[str, Any]:
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return {field.name: value for field, value in values if value is not field.default}

    def column_names(self) -> list[str]:
        """Return the columns of the main table that options ask for."""
        asked = *(self.endpoints or ()), self.weight, self.time, self.edge_label, self.target
        return [name for name in (*asked, self.smiles) if isinstance(name, str)]

    def allow(self, names: str, what: str, file: object) -> None:
        """Refuse any option but these, which are separated by spaces."""
        for name in self.given().keys() - {"format", "encoding", *names.split()}:
            raise InputError(f"{name}= does not apply to {what}. Leave it out.", file=file)
