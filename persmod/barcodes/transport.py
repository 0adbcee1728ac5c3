"""The Wasserstein matching of two lists of finite upward bars."""

from __future__ import annotations

import numpy as np

from persmod.barcodes.costs import all_moves, tolls
from persmod.barcodes.covers import tightest_in_table


def _assign(a: np.ndarray, b: np.ndarray, order: float, ground: float) -> np.ndarray:
    """The definition: an assignment in which each side has a spare place for each other bar."""
    from scipy.optimize import linear_sum_assignment

    n, m = len(a), len(b)
    costs = np.zeros((n + m, m + n))
    costs[:n, :m] = all_moves(a, b, ground)
    costs[:n, m:], costs[n:, :m] = tolls(a, ground)[:, None], tolls(b, ground)
    # In units of the least largest cost, the best total is between 1 and n + m at any order.
    unit, partners = tightest_in_table(costs[:n, :m], costs[:n, m], costs[n, :m])
    if unit == 0:
        return partners
    partners = linear_sum_assignment(np.minimum((costs / unit) ** order, 2 * (n + m)))[1][:n]
    return np.where(partners < m, partners, -1)


def cheapest(a: np.ndarray, b: np.ndarray, order: float, ground: float) -> np.ndarray:
    """The partner in `b` of each bar of `a`, or -1, such that the total cost is least."""
    return _assign(a, b, order, ground)
