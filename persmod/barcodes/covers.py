"""The bottleneck matching of two lists of finite upward bars.

Within a radius, only the bars further than that from the diagonal need partners. By the theorem of
Mendelsohn and Dulmage it is enough to cover each side's long bars separately.
"""

from __future__ import annotations

import math
from itertools import product
from typing import Any

import numpy as np

from persmod.barcodes.costs import all_moves, moves, tolls
from persmod.barcodes.matchings import left_over

FEW_PAIRS = 10_000  # up to this many pairs of bars, nothing compiled is loaded


def _augment(root: int, neighbours: list[int], owners: dict[int, int], free: int) -> int:
    """Flip an alternating path from `root` to a free column, and return that column's bit, or 0.

    A set of columns is the bits of an int, and `owners` gives the row that holds each bit.
    """
    rows, unseen = [root], -1
    columns: list[int] = []
    while rows:
        if options := neighbours[rows[-1]] & free:
            columns.append(options & -options)
            owners.update(zip(columns, rows, strict=True))
            return columns[-1]
        if options := neighbours[rows[-1]] & unseen:
            columns.append(options & -options)
            rows.append(owners[columns[-1]])
            unseen ^= columns[-1]
        else:
            del rows[-1], columns[-1:]
    return 0


def _cover_within(costs: np.ndarray, halves: np.ndarray, radius: Any) -> dict[int, int] | None:
    """The owners of the columns when each long row has one within `radius`, or None."""
    rows = (halves > radius).nonzero()[0].tolist()
    packed = np.packbits(costs <= radius, axis=1, bitorder="little")
    data, width = packed.tobytes(), packed.shape[1]
    neighbours = [
        int.from_bytes(data[i * width : (i + 1) * width], "little") for i in range(len(costs))
    ]
    owners: dict[int, int] = {}
    free = -1
    for row in sorted(rows, key=lambda row: neighbours[row].bit_count()):
        if not (taken := _augment(row, neighbours, owners, free)):
            return None
        free ^= taken
    return owners


def _cover(costs: np.ndarray, halves: np.ndarray, radius: Any) -> tuple[Any, np.ndarray]:
    """The least radius, from `radius` on, at which the long rows have partners, and those."""
    if (owners := _cover_within(costs, halves, radius)) is None:
        radii = np.concatenate([halves, costs[costs < halves[:, None]]])
        radii = np.sort(radii[radii > radius])
        low, high, owners = 0, len(radii) - 1, {}
        while low < high:
            middle = min((low + high) // 2, 4 * low + 8)  # the answer is usually an early one
            if (found := _cover_within(costs, halves, radii[middle])) is None:
                low = middle + 1
            else:
                high, owners = middle, found
        radius = radii[high]
    partners = np.full(len(costs), -1)
    partners[list(owners.values())] = [bit.bit_length() - 1 for bit in owners]
    return radius, partners


def _merge(forth: np.ndarray, back: np.ndarray) -> np.ndarray:
    """One matching that covers both the rows that `forth` covers and the columns `back` does."""
    waiting = back >= 0
    waiting[forth[forth >= 0]] = False
    partners, wanted = forth.tolist(), back.tolist()
    for column in waiting.nonzero()[0].tolist():
        # The column takes its row, and the column that it displaces does the same.
        while column >= 0 and (row := wanted[column]) >= 0:
            partners[row], column = column, partners[row]
    return np.array(partners, np.intp)


def tightest_in_table(
    costs: np.ndarray, first: np.ndarray, second: np.ndarray
) -> tuple[Any, np.ndarray]:
    """The least largest cost, and each row's column or -1, given the costs of leaving each out."""
    radius = max(
        np.minimum(costs.min(axis=1), first).max(), np.minimum(costs.min(axis=0), second).max()
    )
    radius, forth = _cover(costs, first, radius)
    radius, back = _cover(costs.T, second, radius)
    return radius, _merge(forth, back)


def _has_cost_in(a: np.ndarray, b: np.ndarray, low: int, high: int) -> bool:
    """Whether half a length, or the distance from a bar of `a` to one of `b`, is in [low, high)."""
    halves = np.concatenate([bars[:, 1] - bars[:, 0] for bars in (a, b)]) // 2
    if ((low <= halves) & (halves < high)).any():
        return True
    # Such a distance is the gap between two births or two deaths, which sorting finds.
    for (bars, others), end in product([(a, b), (b, a)], range(2)):
        others = others[np.argsort(others[:, end])]
        starts, stops = (np.searchsorted(others[:, end], bars[:, end] + gap) for gap in (low, high))
        for row in np.flatnonzero(starts < stops):
            if (moves(bars[row], others[starts[row] : stops[row]], math.inf) < high).any():
                return True
    return False


def _tightest_exactly(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """As `tightest`, for Fractions and the sup norm."""
    # In units of half the common denominator every cost is an integer.
    unit = 2 * math.lcm(*{end.denominator for end in (*a.flat, *b.flat)})
    a, b = (bars * unit // 1 for bars in (a, b))
    size = 1 << max(abs(a).max(), abs(b).max()).bit_length()
    partners = tightest((a / size).astype(np.float64), (b / size).astype(np.float64), math.inf)
    if size <= 2**52:
        return partners
    # Rounding can hide a better matching only if some cost is just below that of this one.
    first, second = ((bars[:, 1] - bars[:, 0]) // 2 for bars in (a, b))
    paired = partners >= 0
    left = [*first[~paired], *second[left_over(partners, len(b))]]
    cost = max([*moves(a[paired], b[partners[paired]], math.inf), *left])
    if _has_cost_in(a, b, max(cost - (size >> 49), 0), cost):
        return tightest_in_table(all_moves(a, b, math.inf), first, second)[1]
    return partners


def tightest(a: np.ndarray, b: np.ndarray, ground: float) -> np.ndarray:
    """The partner in `b` of each bar of `a`, or -1, such that the largest cost is least."""
    if a.dtype == object:
        return _tightest_exactly(a, b)
    if len(a) * len(b) <= FEW_PAIRS or ground != math.inf:
        return tightest_in_table(all_moves(a, b, ground), tolls(a, ground), tolls(b, ground))[1]
    from persmod._compiled.bottleneck import cover

    radius, forth = cover(a, b, 0.0)
    return _merge(forth, cover(b, a, radius)[1])
