"""The persistence pairs of a large grid, from the critical cubes of a discrete gradient.

Paths of the gradient join the critical vertices in a graph, which gives degree 0, and the critical
top cubes in another, which by duality gives the top degree. Only the degrees between are reduced.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from persmod._compiled.basins import basins, cube_pivots
from persmod._compiled.components import elder_merges
from persmod._progress import run
from persmod.filtrations.gradients import Critical, Gradient
from persmod.filtrations.pairing import positions, stable_order


class CubePairs(NamedTuple):
    """The upward bars of one degree, and the cubes of a `Gradient` at their two ends."""

    bars: np.ndarray
    cubes: np.ndarray


def vertex_pairs(gradient: Gradient, degrees: range, p: int) -> dict[int, CubePairs]:
    """The bars in these degrees, and perhaps in others, when the values are on the vertices."""
    d, heights = gradient.d, gradient.heights
    between = range(d - 2, max(degrees.start, 1) - 1, -1) if degrees.stop > 1 else range(0)
    # Only a reduction needs cubes of equal value to keep to the order of the gradient.
    entry = positions(stable_order(heights)) if between else heights
    cubes = [found.take(np.argsort(entry.take(found.vertices))) for found in gradient.critical]
    pairs = {}

    def record(degree: int, creators: Critical, destroyers: Critical) -> None:
        bars = heights.take(np.column_stack([creators.vertices, destroyers.vertices]))
        pairs[degree] = CubePairs(bars, np.column_stack([creators.cubes, destroyers.cubes]))

    # Cubes are struck off as they are paired.
    if degrees.start == 0 or 1 in between:
        death = _merges(gradient, cubes[0].cubes, cubes[1].cubes, dual=False)[1:]
        # The eldest component ends at the first of the heights, which never enters.
        ends = (np.append(np.int32(0), part.take(death)) for part in cubes[1])
        record(0, cubes[0], Critical(*ends))
        cubes[1] = _without(cubes[1], death)
    if d > 1 and degrees.stop > 1:
        top, facets = cubes[d], cubes[d - 1]
        merges = _merges(gradient, top.cubes[::-1], facets.cubes[::-1], dual=True)
        birth = len(facets.cubes) - 1 - merges[:0:-1]
        order = np.argsort(birth)
        record(d - 1, facets.take(birth[order]), top.take(order))
        cubes[d - 1] = _without(facets, birth)
    for k in between:
        birth = _reduced(gradient, entry, k, cubes[k], cubes[k + 1], p)
        order = np.argsort(birth)
        record(k, cubes[k].take(birth[order]), cubes[k + 1].take(order))
        cubes[k] = _without(cubes[k], birth)
    return pairs


def cell_pairs(gradient: Gradient, degrees: range, p: int) -> dict[int, CubePairs]:
    """The same when the values are on the top cubes, from a gradient of minus them with a rim.

    The complement of one filtration is the other run backwards, so Alexander duality turns each
    bar around (Bleile, Garin, Heiss, Maggs and Robins, 2022).
    """
    d = gradient.d
    pairs = vertex_pairs(gradient, range(max(d - degrees.stop, 0), d), p)
    turned = {}
    for k, (bars, cubes) in pairs.items():
        kept = np.flatnonzero(np.isfinite(bars[:, 1]))
        kept = kept[np.argsort(-bars[kept, 1])]
        turned[d - 1 - k] = CubePairs(-bars.take(kept, 0)[:, ::-1], cubes.take(kept, 0)[:, ::-1])
    return turned


def _without(found: Critical, chosen: np.ndarray) -> Critical:
    return Critical(*(np.delete(part, chosen) for part in found))


def _merges(gradient: Gradient, nodes: np.ndarray, links: np.ndarray, *, dual: bool) -> np.ndarray:
    """For each vertex, the edge that ends its component, or -1.

    If `dual` the nodes are top cubes and the links their facets, and the outside is one more node,
    which comes first.
    """
    d, strides = gradient.d, gradient.strides
    axes = (2**d - 1) * dual
    step = np.zeros(2**d, np.int32)
    step[axes ^ 1 << np.arange(d)] = -strides if dual else strides
    sites = np.column_stack([links >> d, (links >> d) + step.take(links & 2**d - 1)])
    label = np.zeros(len(gradient.heights), np.int32)
    label[nodes >> d] = np.arange(len(nodes)) + dual
    ends = basins(gradient.arrows[axes].copy(), strides, label, sites.ravel())
    return elder_merges(len(nodes) + dual, ends.reshape(-1, 2))[0]


def _reduced(
    gradient: Gradient, rank: np.ndarray, k: int, facets: Critical, columns: Critical, p: int
) -> np.ndarray:
    """For each of `columns`, which all end a class, the place among `facets` of its creator."""
    d, nothing = gradient.d, np.zeros(1, np.int32)
    cubes, ranks = [nothing, facets.cubes], [nothing, rank.take(facets.vertices)]
    for axes in range(2**d):
        if axes.bit_count() == k:
            latest = rank
            for stride in gradient.strides[axes >> np.arange(d) & 1 == 1]:
                latest = np.maximum(latest[:-stride], latest[stride:])
            lowest = gradient.matched_upward(axes)
            cubes.append((lowest << d | axes).astype(np.int32))
            ranks.append(latest.take(lowest))
    # In each lower star the critical cubes come first. Row 0 stands for the cubes left out.
    order = stable_order(np.concatenate(ranks, dtype=np.int32))
    listed = np.concatenate(cubes, dtype=np.int32).take(order)
    del cubes, ranks
    row = np.zeros(gradient.arrows.shape, np.int32)
    row[listed & 2**d - 1, listed >> d] = np.arange(len(listed), dtype=np.int32)
    arguments = gradient.arrows, gradient.strides, row, listed, columns.cubes, p
    return order[run(f"reducing in degree {k}", len(columns.cubes), cube_pivots, *arguments)] - 1
