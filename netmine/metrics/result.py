"""What the compound results share."""

from dataclasses import fields
from typing import Any

import pandas as pd


class Result:
    """A dataclass of single figures and tables, which prints as its figures."""

    def figures(self: Any) -> dict[str, Any]:
        """Return the figures by name, without tables, notes or the results within."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        larger = pd.Series | pd.DataFrame | Result | tuple
        return {name: value for name, value in values.items() if not isinstance(value, larger)}

    def __repr__(self) -> str:
        shown = (f"{name}={_text(value)}" for name, value in self.figures().items())
        return f"{type(self).__name__}({', '.join(shown)})"


class Description(Result):
    """A result with so many figures that it prints as a table."""

    def labelled(self) -> dict[str, Any]:
        """Return the figures that are not None, under names for reading."""
        named = {k.removeprefix("n_").replace("_", " "): v for k, v in self.figures().items()}
        return {name: value for name, value in named.items() if value is not None}

    @property
    def table(self) -> pd.DataFrame:
        """A row for each figure: its `measure`, and its `value` as text."""
        rows = [(name, _text(value)) for name, value in self.labelled().items()]
        return pd.DataFrame(rows, columns=["measure", "value"])

    def __repr__(self) -> str:
        rows = self.table.to_numpy()
        width = max(len(name) for name, _ in rows)
        return "\n".join(
            [*(f"{name:<{width}}  {text}" for name, text in rows), *getattr(self, "notes", ())]
        )


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name}: {_text(item)}" for name, item in value.items())
    if isinstance(value, float):
        return f"{value:.0f}" if 1e4 <= abs(value) < 1e12 else f"{value:.4g}"
    return str(value)
