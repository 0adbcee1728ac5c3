"""Flooding a grid, which leaves only a small graph of basins for degree-0 persistence."""

from __future__ import annotations

import numpy as np

from persmod._compiled.jit import jit

DRY = 2**31 - 1


@jit
def flood(
    order: np.ndarray, steps: np.ndarray, basin: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Let the sites enter in `order`. Each joins the eldest basin next to it, or begins one.

    A site's neighbours are `steps` away in `basin`, which is DRY but for the first `count` basins.
    Returns the site that began each basin, pairs of basins as they meet, and where they do.
    """
    room = len(order) * len(steps) + 1
    sources, passes = np.zeros(len(order) + count + 1, np.int64), np.empty(room, np.int64)
    edges, met = np.empty((room, 2), np.int32), 0
    for site in order:
        eldest = count
        for step in steps:
            eldest = min(eldest, basin[site + step])
        basin[site], sources[count] = eldest, site
        count += eldest == count
        last = eldest
        for step in steps:  # without branches, which on noise could not be predicted
            other = basin[site + step]
            edges[met, 0], edges[met, 1], passes[met] = eldest, other, site
            new = (other != DRY) & (other != eldest) & (other != last)
            met, last = met + new, other if new else last
    return sources[:count], edges[:met], passes[:met]
