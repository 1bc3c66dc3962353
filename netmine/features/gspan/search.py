"""The depth-first search over patterns, compiled, in slices that can be resumed.

Level 0 of the search is the empty pattern, level 1 a vertex, and level d + 1 has the code's first
d edges. A level has *embeddings* in the database, each with its *steps*: the arcs that would
extend it. The extensions whose steps lie in enough graphs are the level's *candidates*. All three
are stacks in flat arrays.

A new embedding inherits its parent's steps, and looks only at the arcs of the node it adds. It
drops the steps of extensions that were infrequent, or that come before the one just taken: such
a code would not be the least.
"""

from typing import Any, NamedTuple

import numpy as np

from netmine.core.arrays import Array
from netmine.core.jit import compiled
from netmine.features.gspan.arcs import Arcs
from netmine.features.gspan.codes import (
    LEAST,
    NOT_LEAST,
    UNDECIDED,
    Alphabet,
    Traversal,
    check_code,
    decode,
    encode,
)

DONE, PAUSED, NEEDS_ROOM, TOO_SYMMETRIC = range(4)
_SLICE = 1_000_000  # steps listed before a pause
_COST_OF_A_CHECK = 200
_NO_ROOM = -1


def _fields(dtype: str, names: str) -> list[tuple[str, str]]:
    return [(name, dtype) for name in names.split()]


# An embedding is its parent plus `node`; the first ones, one a graph, are empty. `bits` has bit
# (n mod 128) set for each of its nodes n. Its steps end where the next embedding's start.
EMBEDDING = np.dtype([("bits", "u8", 2), *_fields("u4", "graph node parent first_step")])
# The steps of one extension are linked by `next`, in the order of the graphs.
STEP = np.dtype(_fields("u4", "extension node embedding next"))
CANDIDATE = np.dtype(_fields("u4", "extension first_step n_steps"))
TALLY = np.dtype(_fields("u4", "support last_graph first_step n_steps"))
LEVEL = np.dtype(
    _fields("i8", "newest end_embedding end_step next_candidate stop_candidate end_candidate")
)
FOUND = np.dtype(_fields("i4", "n_edges source target kind support"))
PROGRESS = np.dtype(_fields("i8", "depth n_given n_found n_holders"))


class Rules(NamedTuple):
    min_count: int
    max_edges: int
    alphabet: Alphabet


class Search(NamedTuple):
    progress: Array  # one row
    code: Array  # the search stays below its first `n_given` extensions
    levels: Array
    embeddings: Array
    steps: Array
    candidates: Array
    tallies: Array  # for each extension; no steps between uses
    heirs: Array  # what a step's extension becomes in a new embedding; 0 between uses
    traversal: Traversal
    found: Array  # the last edge of each pattern found in this slice, in the order of the search
    holders: Array  # the graphs that hold them


@compiled(allocates=False)
def advance(search: Search, arcs: Arcs, rules: Rules) -> int:
    """Search for one slice, and say why it ended."""
    progress, work = search.progress[0], 0
    while (
        work < _SLICE
        and progress.n_found < len(search.found)
        and progress.n_holders + len(arcs.sizes) <= len(search.holders)
    ):
        depth = progress.depth
        level = search.levels[depth]
        if level.next_candidate == level.stop_candidate:
            if depth <= progress.n_given:
                return DONE
            progress.depth -= 1
            continue
        verdict = _check_candidate(search, arcs, rules, depth)
        if verdict == UNDECIDED:
            return TOO_SYMMETRIC
        if verdict == LEAST:
            support = _descend(search, arcs, rules, depth)
            if support == _NO_ROOM:
                return NEEDS_ROOM
            if depth >= progress.n_given:
                _record(search, rules.alphabet, depth, support)
            work += search.levels[depth + 1].end_step - level.end_step
            work += search.levels[depth + 1].end_embedding - level.end_embedding
            progress.depth += 1
        level.next_candidate += 1
        work += _COST_OF_A_CHECK
    return PAUSED


@compiled(inline=True, allocates=False)
def _check_candidate(search: Search, arcs: Arcs, rules: Rules, depth: int) -> int:
    """Put the next candidate in the code. It is LEAST if the search is to take it."""
    level = search.levels[depth]
    extension = search.candidates[level.next_candidate].extension
    if depth == 0:
        return LEAST
    if depth <= search.progress[0].n_given and extension != search.code[depth - 1]:
        return NOT_LEAST
    search.code[depth - 1] = extension
    if level.newest + decode(rules.alphabet, np.int64(extension))[0] == rules.alphabet.n_vertices:
        return NOT_LEAST
    return check_code(search.code, depth, rules.alphabet, arcs.opposite, search.traversal)


@compiled(inline=True, allocates=False)
def _record(search: Search, alphabet: Alphabet, depth: int, support: int) -> None:
    progress = search.progress[0]
    found = search.found[progress.n_found]
    _, found.source, found.kind = decode(alphabet, search.code[depth - 1])
    found.n_edges, found.target, found.support = depth, search.levels[depth + 1].newest, support
    progress.n_found += 1
    progress.n_holders += support


@compiled(inline=True, allocates=False)
def _descend(search: Search, arcs: Arcs, rules: Rules, depth: int) -> int:
    """Build the next level from the next candidate. Return its support, or NO_ROOM."""
    level, child = search.levels[depth], search.levels[depth + 1]
    candidate = search.candidates[level.next_candidate]
    forward = decode(rules.alphabet, np.int64(candidate.extension))[0]
    child.newest = level.newest + forward
    _name_heirs(search, rules.alphabet, level, forward)
    support = _embed(search, arcs, rules, depth, forward)
    for position in range(level.next_candidate, level.end_candidate):
        extension = search.candidates[position].extension
        search.heirs[extension, 0] = search.heirs[extension, 1] = 0
    if support != _NO_ROOM:
        _list_candidates(search, rules.min_count, level, child)
    return support


@compiled(inline=True, allocates=False)
def _name_heirs(search: Search, alphabet: Alphabet, level: Any, forward: bool) -> None:
    """Set `heirs[extension, 1]` for steps that reach the node just added, and 0 for the others.

    A forward step to that node turns into a backward one, unless it is the step just taken.
    """
    to_backward = forward * alphabet.n_vertices * alphabet.n_kinds
    for position in range(level.next_candidate, level.end_candidate):
        extension = search.candidates[position].extension
        search.heirs[extension, 0] = extension
        if position > level.next_candidate:
            search.heirs[extension, 1] = extension - to_backward


@compiled(inline=True, allocates=False)
def _embed(search: Search, arcs: Arcs, rules: Rules, depth: int, forward: bool) -> int:
    """Make an embedding of each of the candidate's steps, with its own steps; list their graphs."""
    embeddings, steps = search.embeddings, search.steps
    level, child = search.levels[depth], search.levels[depth + 1]
    candidate, first_holder = search.candidates[level.next_candidate], search.progress[0].n_holders
    from_newest = encode(rules.alphabet, np.int64(1), child.newest, np.int64(0))
    as_loop = encode(rules.alphabet, np.int64(0), child.newest, np.int64(0))
    lowest_kind = decode(rules.alphabet, search.code[0])[2]
    here, end = np.uint32(level.end_embedding), np.uint64(level.end_step)
    position, support, last_graph = candidate.first_step, 0, -1
    for _ in range(candidate.n_steps):
        node, origin = steps[position].node, steps[position].embedding
        position = steps[position].next
        parent, twin = embeddings[origin], arcs.earlier_twin[node]
        if forward and twin >= 0 and not _holds(embeddings, arcs, origin, np.uint32(twin)):
            continue
        support += parent.graph != last_graph
        search.holders[first_holder + support - 1] = last_graph = parent.graph
        if depth == rules.max_edges:
            continue
        old_steps = parent.first_step, embeddings[origin + np.uint32(1)].first_step
        new_arcs = arcs.indptr[node], arcs.indptr[node + np.uint32(forward)]
        if end + (old_steps[1] - old_steps[0]) + (new_arcs[1] - new_arcs[0]) >= len(steps):
            return _NO_ROOM
        new = embeddings[here]
        new.graph, new.node, new.parent, new.first_step = parent.graph, node, origin, end
        bit = np.uint64(1) << np.uint64(node & 63)
        high = np.uint64((node >> 6) & 1) * bit
        new.bits[0], new.bits[1] = parent.bits[0] | (bit ^ high), parent.bits[1] | high
        # Each step is written, and then kept by moving past it: no branch to mispredict.
        for old in range(*old_steps):
            step, target = steps[end], steps[old].node
            heir = search.heirs[steps[old].extension, np.uint8(target == node)]
            step.extension, step.node, step.embedding = heir, target, here
            end += np.uint64(heir != 0)
        for arc in range(*new_arcs):
            step, target, kind = steps[end], arcs.targets[arc], arcs.kinds[arc]
            free = not _holds(embeddings, arcs, origin, target)
            step.extension = (as_loop if target == node else from_newest) + kind
            step.node, step.embedding = target, here
            end += np.uint64(free & (kind >= lowest_kind))
        here = np.uint32(here + 1)
    child.end_embedding, child.end_step, embeddings[here].first_step = here, end, end
    return support


@compiled(inline=True, allocates=False)
def _holds(embeddings: Array, arcs: Arcs, position: Any, node: Any) -> Any:
    """Tell whether an embedding uses a node. In a graph of up to 128 nodes its bits decide."""
    embedding = embeddings[position]
    marked = (embedding.bits[(node >> 6) & 1] >> np.uint64(node & 63)) & np.uint64(1) != 0
    if arcs.sizes[embedding.graph] <= 128 or not marked:
        return marked
    while position >= len(arcs.sizes) and embeddings[position].node != node:
        position = embeddings[position].parent
    return position >= len(arcs.sizes)


@compiled(inline=True, allocates=False)
def _list_candidates(search: Search, min_count: int, parent: Any, level: Any) -> None:
    """Link each extension's steps, count their graphs, and list the frequent ones in order."""
    candidates = search.candidates
    level.next_candidate = first = seen = end = parent.end_candidate
    for position in range(level.end_step - 1, parent.end_step - 1, -1):
        step = search.steps[np.uint64(position)]
        tally, graph = search.tallies[step.extension], search.embeddings[step.embedding].graph
        if tally.n_steps == 0:
            candidates[seen].extension, tally.last_graph, tally.support = step.extension, graph, 1
            seen += 1
        tally.support += tally.last_graph != graph
        step.next, tally.first_step, tally.last_graph = tally.first_step, position, graph
        tally.n_steps += 1
    for position in range(first, seen):
        extension = candidates[position].extension
        if search.tallies[extension].support >= min_count:
            candidates[end].extension = extension
            end += 1
        else:
            search.tallies[extension].n_steps = 0
    _sort_extensions(candidates, first, end)
    for position in range(first, end):
        candidate = candidates[position]
        tally = search.tallies[candidate.extension]
        candidate.first_step, candidate.n_steps, tally.n_steps = tally.first_step, tally.n_steps, 0
    level.stop_candidate = level.end_candidate = end


@compiled(inline=True, allocates=False)
def _sort_extensions(candidates: Array, first: int, end: int) -> None:
    """Shell's sort: there are usually a handful, but a hub can have thousands."""
    gap = end - first
    while gap > 1:
        gap = (gap + 1) // 3
        for position in range(first + gap, end):
            extension, hole = candidates[position].extension, position
            while hole - gap >= first and candidates[hole - gap].extension > extension:
                candidates[hole].extension = candidates[hole - gap].extension
                hole -= gap
            candidates[hole].extension = extension
