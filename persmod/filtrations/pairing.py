"""The persistence pairs of a filtered complex that is held as arrays of facets."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from persmod._compiled.components import elder_merges
from persmod._compiled.reduction import coboundary, column_pivots
from persmod._progress import run


def persistence_pairs(
    n: int, faces: Sequence[np.ndarray], max_degree: int, p: int
) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each degree k, the k-cells that create a class and the (k+1)-cells that end it, or -1.

    There are `n` vertices, and the cells of each dimension are numbered in order of entry. Row i
    of `faces[k]` (int32, C order) lists the facets of the i-th (k+1)-cell, with alternating signs.
    Degrees above `max_degree` or the dimension are left out. `p` is a prime below 2**31.
    """
    pairs = []
    destroyer = np.zeros(n, bool)
    for degree in range(min(max_degree, len(faces)) + 1):
        n = len(destroyer)
        n_above = len(faces[degree]) if degree < len(faces) else 0
        if not n_above:
            death = np.full(n, -1)
        elif degree == 0:
            death = elder_merges(n, faces[0])[0]
        else:
            # Cohomology has the same pairs, and skips the cells that ended a class a degree below.
            matrix, cleared = coboundary(faces[degree], n), destroyer[::-1].copy()
            label = f"reducing degree {degree}"
            pivots = run(label, n, column_pivots, *matrix, n_above, cleared, p)[::-1]
            death = np.where(pivots < 0, -1, n_above - 1 - pivots)
        creators = np.flatnonzero(~destroyer)
        pairs.append((creators, death[creators]))
        destroyer = np.zeros(n_above, bool)
        destroyer[death[death >= 0]] = True
    return pairs
