"""One pair of graphs, laid out for the search.

Both graphs share one numbering. Node 0 is the *void*: a row that takes any number of columns,
which are then inserted. Nodes 1 to `n_rows` are the smaller graph, the *rows*; the larger one,
the *columns*, follows. Where deleting a row can pay, there are blank columns to delete them to.
A matrix has its cell for a row and a column at `row * width + column`.
"""

from typing import Any, NamedTuple

import numpy as np

from netmine.core.arrays import Array
from netmine.core.graph import Graph
from netmine.core.jit import compiled
from netmine.core.memory import require_memory
from netmine.matching.edit.costs import EditCosts, Prices, node_price, prices_of, relation_price
from netmine.matching.pairs import joined
from netmine.matching.structure import Structure, read_only, record, twin_keys

VOID = 0
NOBODY = -1

NODE = record(
    "code",  # with 1 added; 0 for the void and for blanks
    "first_arc",
    "end_arc",
    "place",  # in the list of free nodes
    "distance",  # along the augmenting path that comes `via` a row
    "via",
    "mate",  # in the annealed mapping
    twin=np.uint64,
)
ARC = record("target", "relation", "price")  # the price of deleting, or inserting, it
# A node at one level of the search. Its degree and bag are those of its edges to free nodes.
STATE = record("dual", "mate", "degree", bag=np.uint64)
LEVEL = record("row", "column", "paid", "n_forbidden")
PROGRESS = record(
    *("pair", "started"),  # which pair of a block is in hand
    *("turned", "n_rows", "width", "size"),  # turned is 1 if the rows are the second graph
    *("deletion", "insertion", "substitution"),  # half the least prices of edges
    *("lower", "upper", "ceiling"),  # prices above the ceiling are of no interest
    *("steps", "turn", "turn_ends"),
    *("limit", "stride", "round_began", "last_round"),  # the round, and how long it all takes
    *("level", "n_fixed", "n_forbidden"),  # the search
    *("moves_left", "n_moves", "price"),  # the annealing
)


class Graphs(NamedTuple):
    """All graphs to be compared, side by side."""

    graph: Structure
    offsets: Array
    twins: Array
    prices: Prices

    def __reduce__(self) -> tuple[Any, ...]:
        return read_only, (Graphs, *self)


class Workspace(NamedTuple):
    progress: Array
    nodes: Array
    arcs: Array
    row_relations: Array  # among the rows, at row * (n_rows + 1) + other
    pairings: Array  # matrix: the price of giving a row a column's label and loop
    cells: Array  # matrix: the least share of the total that a row at a column accounts for
    states: Array  # at level * size + node
    levels: Array
    free: Array  # the nodes in their own ranges, with the free ones of each side first
    queue: Array  # the columns of an augmenting path's search
    forbidden: Array  # cells, in the order of forbidding
    best: Array  # the column of each row in the cheapest mapping so far
    stream: Array  # of random numbers


def side_by_side(parts: list[Graph], offsets: list[Array], costs: EditCosts) -> Graphs:
    graph, starts = joined(parts, offsets)
    return read_only(Graphs, graph, starts, twin_keys(graph), prices_of(costs, parts))


def workspace_for(graphs: Graphs, pairs: Array) -> Workspace:
    """Make room for any one of these pairs."""
    offsets, indptr = graphs.offsets, graphs.graph.indptr
    sizes = offsets[pairs + 1] - offsets[pairs]
    n_arcs = (indptr[offsets[pairs + 1]] - indptr[offsets[pairs]]).sum(axis=1).max()
    heights = sizes.min(axis=1) + 1
    widths = sizes.sum(axis=1) if graphs.prices.may_delete else sizes.max(axis=1)
    height, size = int(heights.max()), int((heights + widths).max())
    n_cells = ((heights + 1) * widths).max() + height
    n_states = ((heights + 2) * (heights + widths)).max()
    require_memory(
        8 * (3 * n_cells + height**2) + STATE.itemsize * n_states,
        f"The edit distance between graphs of {height - 1:,} or more nodes",
        "Compare such graphs with a kernel.",
    )
    return Workspace(
        progress=np.zeros(1, PROGRESS),
        nodes=np.empty(size, NODE),
        arcs=np.empty(n_arcs, ARC),
        row_relations=np.empty(height**2, np.int64),
        pairings=np.empty(n_cells, np.int64),
        cells=np.empty(n_cells, np.int64),
        states=np.empty(n_states, STATE),
        levels=np.empty(height + 2, LEVEL),
        free=np.empty(size, np.uint64),
        queue=np.empty(size, np.uint64),
        forbidden=np.empty(n_cells, np.int64),
        best=np.empty(height, np.int64),
        stream=np.empty(1, np.uint64),
    )


@compiled(inline=True, allocates=False)
def lay_out(graphs: Graphs, work: Workspace, first: int, second: int) -> None:
    at, offsets, prices = work.progress[0], graphs.offsets, graphs.prices
    n_first, n_second = offsets[first + 1] - offsets[first], offsets[second + 1] - offsets[second]
    at.turned, at.n_rows = n_first > n_second, min(n_first, n_second)
    at.width = n_first + n_second if prices.may_delete else max(n_first, n_second)
    at.size = 1 + at.n_rows + at.width
    at.deletion = prices.least_edge[at.turned] // 2
    at.insertion = prices.least_edge[1 - at.turned] // 2
    at.substitution = prices.least_edge[2] // 2
    for node in range(at.size):
        own = work.nodes[node]
        own.code, own.first_arc, own.end_arc, own.twin = 0, 0, 0, 0
        own.place, work.free[node] = node, node
    n_arcs = np.int64(0)
    for side in range(2):
        member = first if side == at.turned else second
        n_arcs = _copy_graph(graphs, work, member, side, n_arcs)
    for row in range(at.n_rows + 1):
        own, relations = work.nodes[row], work.row_relations[row * (at.n_rows + 1) :]
        for other in range(at.n_rows + 1):
            relations[other] = 0
        for arc in range(own.first_arc, own.end_arc):
            relations[work.arcs[arc].target] = work.arcs[arc].relation
        for column in range(at.n_rows + 1, at.size):
            price = node_price(prices, at.turned, own.code, work.nodes[column].code)
            work.pairings[row * at.width + column] = price


@compiled(inline=True, allocates=False)
def _copy_graph(graphs: Graphs, work: Workspace, member: int, side: int, n_arcs: int) -> int:
    at, graph = work.progress[0], graphs.graph
    shift = 1 + side * at.n_rows - graphs.offsets[member]
    for node in range(graphs.offsets[member], graphs.offsets[member + 1]):
        own = work.nodes[node + shift]
        own.code, own.twin, own.first_arc = graph.nodes[node] + 1, graphs.twins[node], n_arcs
        for arc in range(graph.indptr[node], graph.indptr[node + 1]):
            copy = work.arcs[n_arcs]
            copy.target, copy.relation = graph.indices[arc] + shift, graph.relations[arc]
            copy.price = relation_price(graphs.prices, at.turned ^ side, copy.relation, np.int64(0))
            n_arcs += 1
        own.end_arc = n_arcs
    return n_arcs
