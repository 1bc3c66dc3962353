"""DFS codes: a pattern spelled as the edges of a depth-first traversal.

Pattern vertices are numbered as the traversal meets them. An *extension* adds an arc of some
kind that leaves a vertex: *forward* to a new vertex, or *backward* to the newest one. It is one
positive integer, such that backward comes before forward, then a later vertex before an earlier
one, and then a lower kind before a higher one. A code is a sequence of extensions, and of all
codes of a pattern only the least is searched.
"""

from typing import Any, NamedTuple

import numpy as np

from netmine.core.arrays import Array
from netmine.core.jit import compiled

LEAST, NOT_LEAST, UNDECIDED = range(3)
_MOST_MOVES = 5_000_000
_NONE = -1


class Alphabet(NamedTuple):
    """The sizes that extensions are numbered by."""

    n_vertices: int
    n_kinds: int

    @property
    def n_extensions(self) -> int:
        return (2 * self.n_vertices + 1) * self.n_kinds


@compiled(inline=True, allocates=False)
def encode(alphabet: Alphabet, forward: Any, vertex: Any, kind: Any) -> Any:
    return ((1 + forward) * alphabet.n_vertices - vertex) * alphabet.n_kinds + kind


@compiled(inline=True, allocates=False)
def decode(alphabet: Alphabet, extension: Any) -> Any:
    """Return whether an extension is forward, the vertex it leaves, and its kind."""
    place, kind = divmod(extension, alphabet.n_kinds)
    forward = place > alphabet.n_vertices
    return forward, (1 + forward) * alphabet.n_vertices - place, kind


# The pattern. Edge e of the code has the arcs 2e and 2e + 1, linked in a list for each vertex.
_ARC = np.dtype([("target", "i8"), ("kind", "i8"), ("next", "i8")])
# A second traversal of it, which so far spells the same code. It numbers `vertices[n].image` as
# n and takes `edges[t].image` in turn t. `number` and `turn` are the way back, and count only
# if the image agrees, so that backtracking need not undo anything.
_VERTEX = np.dtype([(name, "i8") for name in ("first_arc", "parent", "image", "number")])
_EDGE = np.dtype([(name, "i8") for name in ("newest", "source", "image", "turn")])
_MOVE = np.dtype([("turn", "i8"), ("arc", "i8")])


class Traversal(NamedTuple):
    """Scratch space for `check_code`."""

    arcs: Array
    vertices: Array
    edges: Array
    moves: Array  # a stack of the arcs still to be tried

    @classmethod
    def up_to(cls, n_edges: int) -> "Traversal":
        return cls(
            np.zeros(2 * n_edges, _ARC),
            np.zeros(n_edges + 1, _VERTEX),
            np.zeros(n_edges, _EDGE),
            np.zeros((n_edges + 2) * n_edges, _MOVE),
        )


@compiled(allocates=False)
def check_code(
    code: Array, n_edges: int, alphabet: Alphabet, opposite: Array, traversal: Traversal
) -> int:
    """Tell whether a code is the least of its pattern, by looking for a lesser traversal.

    No arc may be of a lower kind than the first. Gives up on a pattern with a vast number of
    near symmetries.
    """
    arcs, vertices, edges, moves = traversal
    _lay_out(code, n_edges, alphabet, opposite, traversal)
    height: Any = np.int64(0)
    for arc in range(2 * n_edges):
        if arcs[arc].kind == arcs[0].kind:
            moves[height].turn, moves[height].arc = 0, arc
            height += 1

    # The moves below `floor` branch off the first traversal that spelled the whole code. If one
    # of them spells it too, the two are symmetric, and the rest of its branch holds nothing new.
    floor = _NONE
    for _ in range(_MOST_MOVES):
        if height == 0:
            return LEAST
        height -= 1
        floor = min(floor, height)
        turn, arc = moves[height].turn, moves[height].arc
        if turn == 0:
            _number(vertices, arcs[arc ^ 1].target, np.int64(0))
        if edges[turn].source != _NONE:
            _number(vertices, arcs[arc].target, edges[turn].newest)
        edges[turn].image, edges[arc >> 1].turn = arc >> 1, turn
        if turn + 1 < n_edges:
            height = _push_moves(code[turn + 1], turn + 1, alphabet, traversal, height)
            if height == _NONE:
                return NOT_LEAST
        elif floor == _NONE:
            floor = height
        else:
            height = floor
    return UNDECIDED


@compiled(inline=True, allocates=False)
def _lay_out(
    code: Array, n_edges: int, alphabet: Alphabet, opposite: Array, traversal: Traversal
) -> None:
    """Build the pattern. An edge's `source` is set only if it is forward."""
    arcs, vertices, edges, _ = traversal
    newest = 0
    vertices[0].first_arc = vertices[0].parent = _NONE
    for edge in range(n_edges):
        forward, source, kind = decode(alphabet, code[edge])
        if forward:
            newest += 1
            vertices[newest].first_arc, vertices[newest].parent = _NONE, source
        edges[edge].newest, edges[edge].source = newest, source if forward else _NONE
        there, back = arcs[2 * edge], arcs[2 * edge + 1]
        there.target, there.kind, there.next = newest, kind, vertices[source].first_arc
        vertices[source].first_arc = 2 * edge
        back.target, back.kind, back.next = source, opposite[kind], vertices[newest].first_arc
        if source != newest:
            vertices[newest].first_arc = 2 * edge + 1


@compiled(inline=True, allocates=False)
def _number(vertices: Array, vertex: int, number: int) -> None:
    vertices[number].image, vertices[vertex].number = vertex, number


@compiled(inline=True, allocates=False)
def _push_moves(
    wanted: int, turn: int, alphabet: Alphabet, traversal: Traversal, height: int
) -> int:
    """Push the unused arcs that spell `wanted`. Return the height, or NONE if one spells less."""
    arcs, vertices, edges, moves = traversal
    source = newest = edges[turn - 1].newest
    leaf_pushed = False
    while True:
        arc = vertices[vertices[source].image].first_arc
        while arc != _NONE:
            used_in, target = edges[arc >> 1].turn, arcs[arc].target
            if used_in >= turn or edges[used_in].image != arc >> 1:
                number = vertices[target].number
                if number <= newest and vertices[number].image == target:
                    extension = encode(alphabet, np.int64(0), number, arcs[arc ^ 1].kind)
                else:
                    extension = encode(alphabet, np.int64(1), source, arcs[arc].kind)
                if extension < wanted:
                    return _NONE
                is_leaf = arcs[vertices[target].first_arc].next == _NONE  # one stands for all
                if extension == wanted and not (is_leaf and leaf_pushed):
                    moves[height].turn, moves[height].arc = turn, arc
                    height += 1
                    leaf_pushed |= is_leaf
            arc = arcs[arc].next
        if source == edges[turn].source or edges[turn].source == _NONE:
            return height
        source = vertices[source].parent
