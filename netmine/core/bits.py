"""Bit operations, hashing and random numbers for compiled code."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from netmine.core.arrays import Array
from netmine.core.jit import compiled


@intrinsic
def popcount(_context: Any, word: Any) -> Any:
    """Count the set bits of a 64-bit word."""
    return types.int64(word), lambda _c, builder, _s, args: builder.ctpop(args[0])


@intrinsic
def lowest_bit(_context: Any, word: Any) -> Any:
    """Return the position of the lowest set bit of a 64-bit word, or 64 if it has none."""

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], context.get_constant(types.boolean, False))

    return types.int64(word), emit


@compiled(inline=True, allocates=False)
def scramble(value: Any) -> Any:
    """Hash an integer to 64 bits, one to one (the output function of SplitMix64)."""
    word = np.uint64(value) + np.uint64(0x9E3779B97F4A7C15)
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


def random_stream(generator: np.random.Generator) -> Array:
    """Return the state of a new stream for `random_below`. Give each block its own."""
    return generator.integers(2**63, size=1, dtype=np.uint64)


@compiled(inline=True, allocates=False)
def random_below(stream: Array, bound: int) -> Any:
    """Draw an integer from 0 to `bound` - 1, for a bound below 2^32."""
    stream[0] += np.uint64(1)
    return np.int64(((scramble(stream[0]) >> np.uint64(32)) * np.uint64(bound)) >> np.uint64(32))
