"""The LINQS citation datasets: NAME.cites and NAME.content."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from netmine.io.networks import tabular
from netmine.io.networks.network import Network
from netmine.io.options import Options
from netmine.io.source import Source
from netmine.io.tables.sheet import read_sheet
from netmine.io.tables.table import Table, error_at


def read(source: Source, options: Options) -> Network:
    """Read lines of `cited citing` as arcs from the citing paper."""
    header = None if options.header is None and "source" in source.head()[:40].lower() else False
    network = tabular.read(
        source, replace(options, format="edgelist", header=options.header or header)
    )
    if not network.edges.named:
        network.pairs = network.pairs[:, ::-1]
    return network


def read_content(source: Source) -> tuple[Table, sparse.csr_array]:
    """Read lines of an id, features and a class. Return the ids and classes, and the features."""
    cells = read_sheet(source, Options(), ()).cells
    width = max(int(cells.widths[:1].sum()), 3)
    cells.require_width(width, width, f"an id, {width - 2:,} features and a class")
    grid, error = cells.grid(width), error_at(source, cells.lines)
    rows, columns = np.divmod(np.flatnonzero(cells.codes != 0), width)
    inside = (columns > 0) & (columns < width - 1)
    rows, columns = rows[inside], columns[inside]
    entries = Table(
        {"": cells.column(grid[rows, columns])}, len(rows), error_at(source, cells.lines[rows])
    )
    places = rows.astype(np.int32), columns.astype(np.int32) - 1
    features = sparse.csr_array((entries.numbers("", "feature"), places), (len(grid), width - 2))
    features.eliminate_zeros()
    ends = {"id": cells.column(grid[:, 0]), "class": cells.column(grid[:, -1])}
    return Table(ends, len(grid), error), features
