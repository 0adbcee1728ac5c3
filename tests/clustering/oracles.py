"""The definitions of Steinwart (2011), transcribed in exact arithmetic."""

import itertools
import math
from fractions import Fraction


def exact(x):
    return Fraction(str(x))


def classes(items, linked):
    """The classes of the equivalence that `linked` generates."""
    found = []
    for item in items:
        touched = [c for c in found if any(linked(item, other) for other in c)]
        found = [c for c in found if c not in touched] + [frozenset([item]).union(*touched)]
    return set(found)


def partition_of(labels):
    return {frozenset(i for i, x in enumerate(labels) if x == name) for name in set(labels) - {-1}}


def algorithm_3_1(X, delta, tau, eps):
    """On the unit cube: the level, the clusters as sets of cells, and M at each level."""
    delta, tau, eps = map(exact, (delta, tau, eps))
    m, dim = math.floor(1 / delta) + 1, len(X[0])
    side = Fraction(1, m)

    def holds(j, x):
        return j * side <= exact(x) < (j + 1) * side or (j == m - 1 and x == 1)

    height = {
        cell: sum(all(map(holds, cell, x)) for x in X) / (len(X) * side**dim)
        for cell in itertools.product(range(m), repeat=dim)
    }

    def linked(a, b):
        gaps = (
            max(i * side - (j + 1) * side, j * side - (i + 1) * side, 0)
            for i, j in zip(a, b, strict=True)
        )
        return max(gaps) < tau

    def components(rho):
        level_set = [cell for cell in height if height[cell] >= rho]
        return {B for B in classes(level_set, linked) if any(height[c] >= rho + 2 * eps for c in B)}

    rho, counts = -eps, {}
    while True:
        rho += eps
        counts[rho] = len(components(rho))
        if counts[rho] != 1:
            return rho, components(rho + 2 * eps), counts
