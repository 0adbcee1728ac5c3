"""The arrays in which filtrations hand over their cells and their persistence pairs."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

# Up to this many cells, plain Python answers long before numba has loaded.
SMALL = 1000


class Cells(NamedTuple):
    """The cells of one dimension, in any order."""

    rows: np.ndarray  # integers, one row a cell; for a simplex, its vertices in increasing order
    values: np.ndarray  # float64: when each enters, in the user's units


class Pairs(NamedTuple):
    """The bars of one degree, with the cells at their ends."""

    bars: np.ndarray  # (m, 2) in the user's units; bars of length zero may be among them
    creators: np.ndarray  # as `Cells.rows`
    destroyers: np.ndarray  # as `Cells.rows`; the row of a bar that never dies is ignored
