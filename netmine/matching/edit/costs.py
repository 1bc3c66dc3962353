"""The costs of edit operations: as users give them, and as whole numbers for the search."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from netmine.core.arrays import Array
from netmine.core.errors import InputError, check_number, some
from netmine.core.graph import Graph
from netmine.core.jit import compiled
from netmine.core.labels import Labels
from netmine.core.memory import require_memory
from netmine.matching.structure import HALF, LOW, read_only

Cost = float | Mapping[Any, float] | Callable[..., float]

UNLABELLED = ""  # what cost functions get where there are no labels
NEVER = 1 << 60  # the price of what is forbidden
_DEAREST = 2.0**35


@dataclass(frozen=True, kw_only=True)
class EditCosts:
    """What each operation costs: a number, a function of the labels, or a dict.

    A dict is keyed by label or, for substitutions, by (old label, new label). A pair serves both
    ways unless its reverse is listed too, and what is not listed costs 1. Keeping a label is
    free. A substitution may cost `math.inf`.

    >>> costs = EditCosts(edge_deletion=0.5, node_substitution={("Cl", "Br"): 0.2})
    >>> costs.of("node", "Br", "Cl"), costs.of("node", "C", "N"), costs.of("edge", "single", None)
    (0.2, 1.0, 0.5)
    """

    node_insertion: Cost = 1
    node_deletion: Cost = 1
    node_substitution: Cost = 1
    edge_insertion: Cost = 1
    edge_deletion: Cost = 1
    edge_substitution: Cost = 1

    def __post_init__(self) -> None:
        for name, cost in vars(self).items():
            if isinstance(cost, Mapping):
                for key, value in cost.items():
                    _checked(name, value)
                    if "substitution" in name and not (isinstance(key, tuple) and len(key) == 2):
                        raise InputError(f"{name} is keyed by pairs of labels, not by {key!r}.")
            elif not callable(cost):
                _checked(name, cost)

    def of(self, what: str, old: Any, new: Any) -> float:
        """Return the cost of changing a "node" or an "edge". A label of None means absence."""
        if old == new:
            return 0.0
        kind = "insertion" if old is None else "deletion" if new is None else "substitution"
        name, labels = f"{what}_{kind}", tuple(label for label in (old, new) if label is not None)
        cost = getattr(self, name)
        if isinstance(cost, Mapping):
            key = labels if len(labels) == 2 else labels[0]
            return float(cost.get(key, cost.get(labels[::-1], 1) if len(labels) == 2 else 1))
        return _checked(name, cost(*labels)) if callable(cost) else float(cost)


Costs: TypeAlias = EditCosts | Mapping[str, Cost] | None


class Prices(NamedTuple):
    """Costs as even multiples of a unit, so that sums and halves are exact.

    Labels are numbered by code plus one, with 0 for absence, and those that cost alike share a
    class. Tables are indexed [turned, class, class], where turned 1 edits the other way round.
    """

    node_classes: Array
    node_table: Array
    edge_classes: Array
    edge_table: Array  # never dearer than deleting and inserting
    least_node: Array  # [deletion, insertion, substitution]
    least_edge: Array
    may_delete: bool  # some substitution of nodes costs more than deleting and inserting
    symmetric: bool
    unit: tuple[float, float]  # as a fraction, which keeps decimals round

    def __reduce__(self) -> tuple[Any, ...]:
        return read_only, (Prices, *self)

    def as_cost(self, price: Any) -> Any:
        return price * self.unit[0] / self.unit[1]

    def at_most(self, cost: float) -> int:
        """Return the highest price that is within a cost."""
        return 2 * math.floor(min(cost * self.unit[1] / self.unit[0] / 2 * (1 + 1e-10), NEVER / 8))


def as_costs(costs: Costs) -> EditCosts:
    if isinstance(costs, EditCosts):
        return costs
    names = [field.name for field in fields(EditCosts)]
    if costs is not None and not (isinstance(costs, Mapping) and set(costs) <= set(names)):
        raise InputError(f"costs must be EditCosts, or a dict with some of {some(names)}.")
    return EditCosts(**(costs or {}))


def prices_of(costs: EditCosts, graphs: list[Graph]) -> Prices:
    """Price the labels of graphs that are coded alike."""
    node_labels, edge_labels = graphs[0].node_labels, graphs[0].edge_labels
    edges_differ = edge_labels is not None or graphs[0].directed
    node_classes, nodes = _table(costs, "node", node_labels)
    edge_classes, edges = _table(costs, "edge", edge_labels)
    edges = np.minimum(edges, edges[:, :1] + edges[:1])
    finite = np.concatenate([nodes[np.isfinite(nodes)], edges.ravel()])
    scale = _scale(finite)
    step = max(1, int(np.gcd.reduce(np.rint(finite * scale).astype(np.int64))))
    nodes, edges = (
        np.minimum(2 * np.rint(table * scale) / step, NEVER).astype(np.int64)
        for table in (nodes, edges)
    )
    return read_only(
        Prices,
        node_classes,
        np.array([nodes, nodes.T]),
        edge_classes,
        np.array([edges, edges.T]),
        _least(nodes, node_classes),
        _least(edges, edge_classes) * [1, 1, edges_differ],
        bool((nodes > nodes[:, :1] + nodes[:1]).any()),
        bool((nodes == nodes.T).all() and (edges == edges.T).all()),
        (step / 2, scale),
    )


def _checked(name: str, cost: Any) -> float:
    return cost if cost == math.inf and "substitution" in name else check_number(name, cost)


def _table(costs: EditCosts, what: str, labels: Labels | None) -> tuple[Array, Array]:
    """Return each label's class, and the cost between different labels of any two classes."""
    values = [UNLABELLED] if labels is None else labels.values.tolist()
    given = {name: cost for name, cost in vars(costs).items() if name.startswith(what)}
    named: set[Any] = set()
    for name, cost in given.items():
        if callable(cost):
            named.update(values)
        elif isinstance(cost, Mapping):
            named.update(*(cost if "substitution" in name else [cost]))
    others = [value for value in values if value not in named]
    members = [None, *(value for value in values if value in named), *others[:1]]
    require_memory(40 * len(members) ** 2, f"The table of {what} costs", "Give costs as numbers.")
    number = {value: position for position, value in enumerate(members)}
    classes = np.array([0, *(number.get(value, len(members) - 1) for value in values)])
    table = np.array([[costs.of(what, old, new) for new in members] for old in members])
    if len(others) > 1:
        table[-1, -1] = costs.of(what, *others[:2])
    return classes, table


def _least(table: Array, classes: Array) -> Array:
    deletion, insertion = (int(min(prices, default=0)) for prices in (table[1:, 0], table[0, 1:]))
    possible = np.bincount(classes)[1:] > np.eye(len(table) - 1)
    return np.array(
        [deletion, insertion, table[1:, 1:][possible].min(initial=deletion + insertion)]
    )


def _scale(costs: Array) -> float:
    """Find a factor that makes decimals and small fractions whole; round any others finely."""
    dearest = costs.max()
    for factor, digits in product((1, 9009), range(10)):
        scale = factor * 10.0**digits
        scaled = costs * scale
        if dearest * scale <= _DEAREST and (abs(scaled - np.rint(scaled)) <= 1e-14 * scaled).all():
            return scale
    if costs[costs > 0].min() * 1e7 < dearest:
        raise InputError(
            "The costs are too far apart in size to be added exactly. To forbid a substitution, "
            "let it cost math.inf."
        )
    return 2.0 ** math.floor(math.log2(_DEAREST / dearest))


@compiled(inline=True, allocates=False)
def node_price(prices: Prices, turned: int, old: int, new: int) -> int:
    """Price a change of node codes, each with 1 added, or 0 for absence. Loops go with nodes."""
    label, other = old & LOW, new & LOW
    price = prices.node_table[turned, prices.node_classes[label], prices.node_classes[other]]
    price *= label != other
    return (
        price + _arc_price(prices, turned, old >> HALF, new >> HALF) if (old | new) > LOW else price
    )


@compiled(inline=True, allocates=False)
def relation_price(prices: Prices, turned: int, old: int, new: int) -> int:
    price = _arc_price(prices, turned, old & LOW, new & LOW)
    return (
        price + _arc_price(prices, turned, old >> HALF, new >> HALF) if (old | new) > LOW else price
    )


@compiled(inline=True, allocates=False)
def _arc_price(prices: Prices, turned: int, old: int, new: int) -> int:
    first, second = prices.edge_classes[np.uint64(old)], prices.edge_classes[np.uint64(new)]
    return prices.edge_table[np.uint64(turned), np.uint64(first), np.uint64(second)] * (old != new)
