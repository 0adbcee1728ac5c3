"""The estimator by its definition: every pair, every simplex, and a plain reduction."""

import math
from itertools import combinations

import numpy as np
from scipy.spatial.distance import cdist

POWERS = {"uniform": 0, "epanechnikov": 1, "biweight": 2, "triweight": 3}


def kernel_estimate(X, y, r, kernel, at=None):
    distances, a, d = cdist(X if at is None else at, X), POWERS[kernel], X.shape[1]
    K = np.where(distances <= r, (1 - (distances / r) ** 2) ** a, 0)
    if y is not None:
        return K @ y / K.sum(axis=1)
    integral = math.pi ** (d / 2) * math.gamma(a + 1) / math.gamma(a + 1 + d / 2)
    return K.sum(axis=1) / (len(X) * integral * r**d)


def enclosing_radius(points):
    """The least ball that holds the points, among those centred at a circumcentre of some."""
    best = math.inf
    for size in range(1, len(points) + 1):
        for first, *others in combinations(points, size):
            offsets = np.reshape(others, (-1, len(first))) - first
            centre = first + np.linalg.lstsq(offsets, (offsets**2).sum(axis=1) / 2)[0]
            best = min(best, np.linalg.norm(points - centre, axis=1).max())
    return best


def simplices(X, r, top, kind):
    close = cdist(X, X) <= 2 * r
    return [
        s
        for size in range(1, top + 2)
        for s in combinations(range(len(X)), size)
        if close[np.ix_(s, s)].all()
        and (kind == "rips" or size < 3 or enclosing_radius(X[list(s)]) <= r * (1 + 1e-12))
    ]


def bars(cells, values, max_degree, p):
    """The downward bars by degree, where a simplex enters at the least value of its vertices."""
    entry = {s: min(values[v] for v in s) for s in cells}
    order = sorted(cells, key=lambda s: (-entry[s], len(s)))
    place, reduced, alive = {s: i for i, s in enumerate(order)}, {}, set()
    found = {k: [] for k in range(max_degree + 2)}
    for s in order:
        column = {place[s[:j] + s[j + 1 :]]: (-1) ** j for j in range(len(s)) if len(s) > 1}
        while column and (low := max(column)) in reduced:
            factor = column[low] * pow(reduced[low][low], -1, p)
            for row, value in reduced[low].items():
                column[row] = (column.get(row, 0) - factor * value) % p
            column = {row: value for row, value in column.items() if value}
        if column:
            reduced[low] = column
            alive.remove(order[low])
            found[len(s) - 2].append((entry[order[low]], entry[s]))
        else:
            alive.add(s)
    for s in alive:
        found[len(s) - 1].append((entry[s], -math.inf))
    return {k: found[k] for k in range(max_degree + 1)}


def closed_at_zero(found):
    """A density's bars: all survivors but the eldest component die at 0."""
    closed = {k: [(b, max(d, 0)) for b, d in pairs] for k, pairs in found.items()}
    eldest = max(bar for bar in closed[0] if bar[1] == 0)
    closed[0][closed[0].index(eldest)] = (eldest[0], -math.inf)
    return closed


def ranked_pairs(X, values, r):
    """The pairs within 2r as a sparse matrix of ranks, for a peer, and the level of each rank."""
    from scipy.sparse import coo_matrix
    from scipy.spatial import KDTree

    levels, rank = np.unique(-values, return_inverse=True)
    i, j = KDTree(X).query_pairs(2 * r, output_type="ndarray").T
    rows, columns = np.r_[i, : len(X)], np.r_[j, : len(X)]
    entries = 1.0 + np.maximum(rank[rows], rank[columns])
    return coo_matrix((entries, (rows, columns)), (len(X), len(X))), -levels


def in_levels(diagrams, levels):
    """A peer's diagrams of ranks as bars of levels."""
    levels = np.r_[np.nan, levels, -np.inf]
    return {
        k: levels[np.minimum(ranks, len(levels) - 1).astype(int)].reshape(-1, 2)
        for k, ranks in enumerate(diagrams)
    }
