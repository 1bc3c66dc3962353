"""Find the codes that agree most with a query's, 64 graphs to a machine word.

Codes are stored transposed: a plane holds one bit of each graph of a chunk. So a query reads only
the bits of which it is surest, whose borders it lies farthest from. Those say several times more
than an average bit.
"""

import numpy as np

from netmine.core.arrays import Array, frozen
from netmine.core.bits import lowest_bit
from netmine.core.jit import compiled
from netmine.core.runner import checkpoint

_WORDS = 128
CHUNK = 64 * _WORDS
_DIGITS = 7  # of the binary counters
_MOST_BITS = 120  # a multiple of 8 that the counters can hold
_LAST = 2**32 - 1  # an entry is an agreement above _LAST - position, so that the largest is best
# A tally counts the entries of each agreement. After those come the least agreement that is still
# admitted, the number of entries that reach it, and the number of all entries.
_LEAST, _REACHING, _HELD = range(_MOST_BITS + 1, _MOST_BITS + 4)


def planes_of(bits: Array) -> Array:
    """Transpose the codes of one chunk, given as a row of booleans for each graph."""
    padded = np.zeros((bits.shape[1], CHUNK), bool)
    padded[:, : len(bits)] = bits.T
    return np.packbits(padded, axis=1, bitorder="little").view("<u8")


def most_agreeing(planes: Array, n_graphs: int, margins: Array, count: int) -> Array:
    """Return, for each row of margins, the positions of the `count` best codes, in rising order."""
    n_queries, n_used = len(margins), min(_MOST_BITS, margins.shape[1] // 16 * 8)
    surest = frozen(np.argpartition(-abs(margins), n_used)[:, :n_used], np.int64)
    flips = frozen(np.where(np.take_along_axis(margins, surest, 1) > 0, 0, -1).astype(np.uint64))
    entries = np.full((n_queries, 3 * count), -1, np.int64)
    tallies = np.zeros((n_queries, _HELD + 1), np.int64)
    counters = np.empty(_DIGITS * _WORDS, np.uint64)
    for chunk, own in enumerate(frozen(planes)):
        checkpoint()
        _scan(own, chunk * CHUNK, n_graphs, surest, flips, counters, entries, tallies)
    return np.sort(_LAST - (np.partition(entries, -count)[:, -count:] & _LAST))


@compiled(allocates=False)
def _scan(
    planes: Array,
    first: int,
    n_graphs: int,
    surest: Array,
    flips: Array,
    counters: Array,
    entries: Array,
    tallies: Array,
) -> None:
    # counters[digit * _WORDS + word] holds that digit of the agreements of the word's 64 graphs.
    for query in range(len(surest)):
        for place in range(len(counters)):
            counters[place] = 0
        for start in range(0, surest.shape[1], 8):
            _add_eight(planes, surest[query, start:], flips[query, start:], counters)
        for word in range(_WORDS):
            lanes = _at_least(counters, word, tallies[query, _LEAST])
            while lanes:
                lane = lowest_bit(lanes)
                lanes &= lanes - np.uint64(1)
                position = first + 64 * word + lane
                if position < n_graphs:
                    _enlist(entries[query], tallies[query], _count(counters, word, lane), position)


@compiled(inline=True, allocates=False)
def _enlist(entries: Array, tally: Array, agreement: int, position: int) -> None:
    """Add a graph to a shortlist that has room for three times as many as are wanted.

    Fewer than are wanted reach `_LEAST`, and at most that many fall one short of it. The rest
    are out of the running, so dropping them frees a third of the room.
    """
    if agreement < tally[_LEAST]:
        return
    if tally[_HELD] == len(entries):
        tally[_HELD] = 0
        for place in range(len(entries)):
            entry, entries[place] = entries[place], -1
            if entry >> 32 >= tally[_LEAST] - 1:
                entries[tally[_HELD]] = entry
                tally[_HELD] += 1
    entries[tally[_HELD]] = agreement << 32 | _LAST - position
    tally[_HELD] += 1
    tally[agreement] += 1
    tally[_REACHING] += 1
    while 3 * tally[_REACHING] >= len(entries):
        tally[_REACHING] -= tally[tally[_LEAST]]
        tally[_LEAST] += 1


@compiled(inline=True, allocates=False)
def _add_eight(planes: Array, bits: Array, flips: Array, counters: Array) -> None:
    """Add eight planes with a tree of carry-save adders. Unrolled, so that it is vectorised."""
    a, b, c, d = planes[bits[0]], planes[bits[1]], planes[bits[2]], planes[bits[3]]
    e, f, g, h = planes[bits[4]], planes[bits[5]], planes[bits[6]], planes[bits[7]]
    flip = flips[0], flips[1], flips[2], flips[3], flips[4], flips[5], flips[6], flips[7]
    for word in range(_WORDS):
        ones, twos, fours = counters[word], counters[_WORDS + word], counters[2 * _WORDS + word]
        ones, two = _add(ones, a[word] ^ flip[0], b[word] ^ flip[1])
        ones, other_two = _add(ones, c[word] ^ flip[2], d[word] ^ flip[3])
        twos, four = _add(twos, two, other_two)
        ones, two = _add(ones, e[word] ^ flip[4], f[word] ^ flip[5])
        ones, other_two = _add(ones, g[word] ^ flip[6], h[word] ^ flip[7])
        twos, other_four = _add(twos, two, other_two)
        fours, carry = _add(fours, four, other_four)
        counters[word], counters[_WORDS + word], counters[2 * _WORDS + word] = ones, twos, fours
        for digit in range(3, _DIGITS):
            held = counters[digit * _WORDS + word]
            counters[digit * _WORDS + word], carry = held ^ carry, held & carry


@compiled(inline=True, allocates=False)
def _add(a: np.uint64, b: np.uint64, c: np.uint64) -> tuple[np.uint64, np.uint64]:
    """Return the sum and the carry of three bits, in each lane."""
    return a ^ b ^ c, (a & b) | ((a ^ b) & c)


@compiled(inline=True, allocates=False)
def _at_least(counters: Array, word: int, least: int) -> np.uint64:
    """Return the lanes whose count reaches `least`, comparing from the lowest digit up."""
    lanes = ~np.uint64(0)
    for digit in range(_DIGITS):
        own, wants_zero = counters[digit * _WORDS + word], np.uint64((least >> digit & 1) - 1)
        lanes = (lanes & own) | ((lanes | own) & wants_zero)
    return lanes


@compiled(inline=True, allocates=False)
def _count(counters: Array, word: int, lane: int) -> np.int64:
    count = np.int64(0)
    for digit in range(_DIGITS):
        count |= (np.int64(counters[digit * _WORDS + word]) >> lane & 1) << digit
    return count
