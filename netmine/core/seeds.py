"""Where a `random_state` becomes a generator."""

import numpy as np

from netmine.core.errors import check_integer


def generator_of(random_state: int | np.random.Generator | None) -> np.random.Generator:
    """Seed a generator with a whole number, or afresh with None."""
    if random_state is not None and not isinstance(random_state, np.random.Generator):
        random_state = check_integer("random_state", random_state)
    return np.random.default_rng(random_state)
