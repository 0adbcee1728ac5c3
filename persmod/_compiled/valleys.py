"""The basins of a nearest-neighbour density, and the evidence for the valleys between them.

A *height* is minus the logarithm of a squared distance. That of a point is of the mean squared
distance to its neighbours. That of an edge is the least among its ends' and its own length's.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from persmod._compiled.components import find
from persmod._compiled.jit import beat, jit, leaf

# In a plane Gaussian of m points and length l, about this times k m / l edges cross the middle.
_WAIST = 0.35
# The chance of a gap that no edge crosses falls exponentially with the number of neighbours.
_GAP = 0.2


class Noise(NamedTuple):
    """The scales on which chance moves a height and the root of a count, with `k` neighbours."""

    k: int
    height: float
    count: float


class Borders(NamedTuple):
    """The edges from each basin to each other one, basin after basin."""

    start: np.ndarray  # the first border of each basin, and then their number
    target: np.ndarray
    edges: np.ndarray  # how many cross


class Regions(NamedTuple):
    """Unions of basins. Each is named by its highest basin, whose entries describe it."""

    parent: np.ndarray
    following: np.ndarray  # the basins of a region form a cycle
    size: np.ndarray
    peak: np.ndarray
    total: np.ndarray  # of the heights
    # With each point weighted by its inverse squared radius, so that a stray counts little:
    weight: np.ndarray
    centre: np.ndarray
    inertia: np.ndarray


@jit
def climb(found: np.ndarray, squares: np.ndarray, own: np.ndarray, uphill: np.ndarray) -> None:
    """Write each point's nearest higher neighbour within its `own` squared radius, or -1."""
    for point in range(len(found)):
        uphill[point] = -1
        for k in range(found.shape[1]):
            if squares[point, k] > own[point]:
                break
            if own[found[point, k]] < own[point]:
                uphill[point] = found[point, k]
                break


@jit
def survey(
    found: np.ndarray,
    squares: np.ndarray,
    own: np.ndarray,
    basin: np.ndarray,
    by_basin: np.ndarray,
    borders: Borders,
    ends: np.ndarray,
    top_square: np.ndarray,
) -> None:
    """Fill `borders`, which has room for every edge, from the points listed `by_basin`.

    Write too the `ends` of each border's highest edge, and the square that gives its height.
    """
    place = np.empty(len(borders.start), np.int64)
    for i in range(len(place)):
        place[i] = -1
    count = 0
    for point in by_basin:
        home = basin[point]
        for k in range(found.shape[1]):
            other = found[point, k]
            if basin[other] == home:
                continue
            border = place[basin[other]]
            if border < borders.start[home]:
                border = place[basin[other]] = count
                borders.target[count], borders.edges[count] = basin[other], 0
                top_square[count] = np.inf
                count += 1
            borders.edges[border] += 1
            square = max(own[point], own[other], squares[point, k])
            if square < top_square[border]:
                top_square[border] = square
                ends[border, 0], ends[border, 1] = point, other
        borders.start[home + 1] = count


@leaf
def _crossing(regions: Regions, borders: Borders, source: int, target: int) -> int:
    """The number of edges between two regions."""
    count, basin = 0, source
    while True:
        for border in range(borders.start[basin], borders.start[basin + 1]):
            if find(regions.parent, np.int64(borders.target[border])) == target:
                count += borders.edges[border]
        basin = regions.following[basin]
        if basin == source:
            return count


@leaf
def _unite(regions: Regions, old: int, young: int) -> None:
    share = regions.weight[young] / (regions.weight[old] + regions.weight[young])
    square = 0.0
    for axis in range(regions.centre.shape[1]):
        gap = regions.centre[young, axis] - regions.centre[old, axis]
        regions.centre[old, axis] += share * gap
        square += gap * gap
    regions.inertia[old] += regions.inertia[young] + regions.weight[old] * share * square
    regions.weight[old] += regions.weight[young]
    regions.size[old] += regions.size[young]
    regions.total[old] += regions.total[young]
    regions.parent[young] = old
    following = regions.following
    following[old], following[young] = following[young], following[old]


@leaf
def _evidence(
    regions: Regions, borders: Borders, noise: Noise, a: int, b: int, saddle: float
) -> float:
    """How strongly a saddle parts two regions: its depth and narrowness, less their length."""
    small, large = (a, b) if regions.size[a] < regions.size[b] else (b, a)
    m, n = regions.size[small], regions.size[large]
    if 2 * m <= noise.k:  # most neighbours of such a region lie outside it
        return -np.inf
    peak = min(regions.peak[a], regions.peak[b])
    mean = min(regions.total[small] / m, regions.total[large] / n)
    depth = (peak - saddle + mean - saddle) / noise.height
    # Lengths are in neighbour radii, and the root of a count has a steady variance.
    lengths = math.sqrt(regions.inertia[small] / m), math.sqrt(regions.inertia[large] / n)
    waist = _WAIST * min(m / lengths[0], n / lengths[1])
    crossing = _crossing(regions, borders, small, large) / noise.k
    neck = (math.sqrt(waist) - math.sqrt(crossing)) / noise.count
    gap = 0.0 if crossing else _GAP * noise.k
    # A longer region has more places in which chance can leave a valley.
    return depth + neck + gap - math.log(max(lengths[0], lengths[1]) * 16 / noise.k)


@jit
def fill_valleys(
    regions: Regions,
    borders: Borders,
    noise: Noise,
    passes: np.ndarray,
    saddles: np.ndarray,
    evidence: np.ndarray,
    least: float,
    spare: int,
    pulse: np.ndarray,
) -> None:
    """Unite the regions across each pass in turn whose `evidence` is at most `least`.

    The evidence of such a pass becomes NaN. Uniting changes the evidence of others, so this is
    repeated until nothing changes, or `spare` passes have gone.
    """
    changed = True
    while changed:
        changed = False
        for i in range(len(passes)):
            if math.isnan(evidence[i]):
                continue
            if beat(pulse, i):
                return
            a = find(regions.parent, np.int64(passes[i, 0]))
            b = find(regions.parent, np.int64(passes[i, 1]))
            evidence[i] = _evidence(regions, borders, noise, a, b, saddles[i])
            if spare and evidence[i] <= least:
                _unite(regions, min(a, b), max(a, b))
                evidence[i], changed, spare = np.nan, True, spare - 1
