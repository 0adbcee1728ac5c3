"""The arrays in which filtrations hand over their cells and their persistence pairs."""

from __future__ import annotations

from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

SMALL = 1000
ADVICE = "set a lower threshold or max_degree, or take fewer points"


def is_small(cells: float) -> bool:
    """Whether plain Python deals with so many cells long before numba has loaded."""
    return cells <= SMALL


class Cells(NamedTuple):
    """The cells of one dimension."""

    rows: np.ndarray  # integers, one row a cell; for a simplex, its vertices in increasing order
    values: np.ndarray  # float64: when each enters, in the user's units

    def take(self, chosen: np.ndarray) -> Cells:
        """The cells at the positions `chosen`."""
        return Cells(self.rows.take(chosen, axis=0), self.values.take(chosen))

    def until(self, level: float, sign: int = 1) -> Cells:
        """The cells that have entered by `level`, where `sign` is -1 for a downward filtration."""
        return self.take(np.flatnonzero(sign * self.values <= sign * level))


class Pairs(NamedTuple):
    """The bars of one degree, with the cells at their ends."""

    bars: np.ndarray  # (m, 2) in the user's units; bars of length zero may be among them
    creators: np.ndarray  # as `Cells.rows`
    destroyers: np.ndarray  # as `Cells.rows`; the row of a bar that never dies is ignored


class PersistencePair(NamedTuple):
    """A bar, with the cell that creates its class and the cell, or None, that ends it.

    >>> import persmod as pm
    >>> pm.Filtration({(0,): 0, (1,): 1, (0, 1): 2}).pairs()[1]
    PersistencePair(degree=0, birth=1.0, death=2.0, birth_simplex=(1,), death_simplex=(0, 1))
    """

    degree: int
    birth: float | Fraction
    death: float | Fraction
    birth_simplex: tuple[Any, ...]
    death_simplex: tuple[Any, ...] | None
