"""The pieces that reports are made of: embedded figures and cells of text."""

import base64
import io
import warnings
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure


def new_axes(width: float = 5.2, height: float = 3.9) -> Axes:
    """Return axes that belong to no window."""
    return Figure((width, height), dpi=150, layout="constrained").subplots()


def picture(draw: Callable[..., Axes], *arguments: Any, **options: Any) -> str:
    """Draw a figure of the usual size, and return it as `embedded` does."""
    return embedded(draw(*arguments, ax=new_axes(), **options))


def embedded(ax: Any) -> str:
    """Return a figure as the address of an image that holds its own data."""
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the page's own text has them all
        ax.figure.savefig(buffer, format="png", dpi=ax.figure.dpi)
    return "data:image/png;base64," + base64.b64encode(buffer.getvalue()).decode()


def cell(value: Any) -> str:
    if pd.isna(value) is True:
        return ""
    if isinstance(value, bool) or not isinstance(value, Real):
        return str(value)
    return (
        f"{value:,.0f}"
        if isinstance(value, Integral) or abs(float(value)) >= 1000
        else f"{value:.3g}"
    )
