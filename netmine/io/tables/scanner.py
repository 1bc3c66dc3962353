"""The compiled loops that cut text into cells and give each cell a code.

A plain integer is its own code. Any other cell has the code `TEXT + i`, where i numbers the
distinct texts, so that no Python object is made for a cell.
"""

from typing import NamedTuple

import numpy as np

from netmine.core.arrays import Array
from netmine.core.jit import compiled

TEXT = 2**62
MOST_DIGITS = 18  # so that every integer lies below TEXT

_TAB, _NEWLINE, _SPACE, _QUOTE, _MINUS, _ZERO = b'\t\n "-0'
_LOW_HALF = 2**32 - 1
_MULTIPLIER, _FOLD, _TAG_SHIFT = map(np.uint64, (0x9E3779B97F4A7C15, 29, 33))


class Batch(NamedTuple):
    """Room for the cells and rows of one call."""

    starts: Array
    ends: Array
    row_ends: Array  # the number of cells up to each row's end
    last_lines: Array  # the line on which each row ends


class Pool(NamedTuple):
    """The distinct texts, each followed by a zero byte, and a hash table over them."""

    characters: Array
    offsets: Array
    slots: Array  # hash << 32 | number, or 0 if free; the blank text, number 0, has no slot


@compiled(allocates=False)
def split(
    text: Array, position: int, line: int, separator: int, batch: Batch
) -> tuple[int, int, int, int]:
    """Fill a batch; return the next position and line, and the numbers of cells and rows.

    `text` ends with a newline. A space as the separator means runs of spaces and tabs. The
    position is -1 if a quote is never closed.
    """
    n_cells = n_rows = 0
    while position < len(text) and max(n_cells, n_rows) < len(batch.starts):
        position = _skip_padding(text, position, separator)
        start, end, quoted = position, position, False
        if _at(text, position) == _QUOTE:
            closing = _closing_quote(text, position)
            if closing == len(text):
                return -1, line, n_cells, n_rows
            after = _skip_padding(text, closing + 1, separator)
            quoted = _ends_cell(_at(text, closing + 1), separator)
            quoted |= _ends_cell(_at(text, after), separator)
            if quoted:  # otherwise the quotes are part of the text, as in "Big" Joe
                start += 1
                end, n_newlines = _unquote(text, start, closing)
                line += n_newlines
                position = closing + 1 if separator == _SPACE else after
        if not quoted:
            while not _ends_cell(_at(text, position), separator):
                position += 1
            end = position
            while end > start and _at(text, end - 1) <= _SPACE:
                end -= 1
        if end > start or quoted or separator != _SPACE:
            batch.starts[n_cells], batch.ends[n_cells] = start, end
            n_cells += 1
        if _at(text, position) == _NEWLINE:
            batch.row_ends[n_rows], batch.last_lines[n_rows] = n_cells, line
            n_rows += 1
            line += 1
        position += 1
    return position, line, n_cells, n_rows


@compiled(allocates=False)
def encode(text: Array, batch: Batch, pool: Pool, n_texts: int, codes: Array) -> int:
    """Give a code to each cell of a batch, and return the new number of texts."""
    for cell in range(len(codes)):
        start, end = batch.starts[cell], batch.ends[cell]
        code = _integer(text, start, end)
        if code == TEXT and end > start:
            number = _intern(text, start, end, pool, n_texts)
            n_texts = max(n_texts, number + 1)
            code += number
        codes[cell] = code
    return n_texts


@compiled(allocates=False)
def rehash(old_slots: Array, slots: Array) -> None:
    for entry in old_slots:
        if entry:
            slot = (entry >> 32) & (len(slots) - 1)
            while slots[slot]:
                slot = (slot + 1) & (len(slots) - 1)
            slots[slot] = entry


@compiled(inline=True, allocates=False)
def _at(text: Array, position: int) -> int:
    return np.int64(text[np.uint64(position)])  # type: ignore[return-value]


@compiled(inline=True, allocates=False)
def _ends_cell(byte: int, separator: int) -> bool:
    return (byte == separator) | (byte == _NEWLINE) | ((byte == _TAB) & (separator == _SPACE))


@compiled(inline=True, allocates=False)
def _skip_padding(text: Array, position: int, separator: int) -> int:
    while _at(text, position) == _SPACE or (_at(text, position) == _TAB and separator != _TAB):
        position += 1
    return position


@compiled(inline=True, allocates=False)
def _closing_quote(text: Array, position: int) -> int:
    position += 1
    while position < len(text):
        if _at(text, position) == _QUOTE:
            if _at(text, position + 1) != _QUOTE:
                break
            position += 1
        position += 1
    return position


@compiled(inline=True, allocates=False)
def _unquote(text: Array, position: int, closing: int) -> tuple[int, int]:
    """Turn doubled quotes into single ones, in place; return the new end, and the newlines."""
    end, n_newlines = position, 0
    while position < closing:
        byte = _at(text, position)
        text[end] = byte
        end += 1
        n_newlines += byte == _NEWLINE
        position += 2 if byte == _QUOTE else 1
    return end, n_newlines


@compiled(inline=True, allocates=False)
def _integer(text: Array, start: int, end: int) -> int:
    """Return the integer that is printed exactly so, or TEXT: 007, +7 and -0 are text."""
    first = start + (_at(text, start) == _MINUS)
    if not 0 < end - first <= MOST_DIGITS or (_at(text, first) == _ZERO and end - start > 1):
        return TEXT
    value = 0
    for position in range(first, end):
        digit = _at(text, position) - _ZERO
        if not 0 <= digit <= 9:
            return TEXT
        value = 10 * value + digit
    return value if first == start else -value


@compiled(inline=True, allocates=False)
def _intern(text: Array, start: int, end: int, pool: Pool, n_texts: int) -> int:
    """Return the number of a text, which is `n_texts` if it is new. A slot is always free."""
    tag, mask = _hash(text, start, end), len(pool.slots) - 1
    slot = tag & mask
    while pool.slots[slot]:
        number = pool.slots[slot] & _LOW_HALF
        if pool.slots[slot] >> 32 == tag and _equals(text, start, end, pool, number):
            return number
        slot = (slot + 1) & mask
    pool.slots[slot] = tag << 32 | n_texts
    stored = pool.offsets[n_texts]
    for offset in range(end - start):
        pool.characters[stored + offset] = text[start + offset]
    pool.offsets[n_texts + 1] = stored + end - start + 1
    return n_texts


@compiled(inline=True, allocates=False)
def _hash(text: Array, start: int, end: int) -> int:
    mixed = np.uint64(0)  # unsigned, since the compiler takes signed products not to overflow
    for position in range(start, end):
        mixed = (mixed ^ (mixed >> _FOLD) ^ np.uint64(_at(text, position))) * _MULTIPLIER
    return np.int64(mixed >> _TAG_SHIFT)  # type: ignore[return-value]


@compiled(inline=True, allocates=False)
def _equals(text: Array, start: int, end: int, pool: Pool, number: int) -> bool:
    stored = pool.offsets[number]
    for offset in range(end - start):
        if _at(pool.characters, stored + offset) != _at(text, start + offset):
            return False
    return _at(pool.characters, stored + end - start) == 0
