"""Distances straight from their definition, by trying every partial matching."""

import math
from itertools import combinations, permutations

import numpy as np
from scipy.optimize import linear_sum_assignment


def norm(values, order):
    values = list(values)
    if order == math.inf:
        return max(values, default=0)
    return sum(value**order for value in values) ** (1 / order)


def cost(a, b, pairs, order=math.inf, ground=math.inf):
    """What the matching `pairs` of the bars `a` and `b` costs."""
    moved = [
        [0 if x == y else abs(x - y) for x, y in zip(a[i], b[j], strict=True)] for i, j in pairs
    ]
    for side, bars in enumerate((a, b)):
        matched = {pair[side] for pair in pairs}
        assert len(matched) == len(pairs)
        moved += [[abs(y - x) / 2] * 2 for k, (x, y) in enumerate(bars) if k not in matched]
    return norm((norm(move, ground) for move in moved), order)


def brute_force(a, b, order=math.inf, ground=math.inf):
    return min(
        cost(a, b, list(zip(rows, columns, strict=True)), order, ground)
        for size in range(min(len(a), len(b)) + 1)
        for rows in combinations(range(len(a)), size)
        for columns in permutations(range(len(b)), size)
    )


def assignment(a, b, order, ground):
    """The Wasserstein distance, where each side has a spare place for each bar of the other."""
    n, m = len(a), len(b)
    costs = np.zeros((n + m, m + n))
    costs[:n, :m] = np.linalg.norm(a[:, None] - b, ground, axis=2)
    first, second = (np.linalg.norm(x - x.mean(axis=1)[:, None], ground, axis=1) for x in (a, b))
    costs[:n, m:], costs[n:, :m] = first[:, None], second
    return norm(costs[linear_sum_assignment(costs**order)], order)
