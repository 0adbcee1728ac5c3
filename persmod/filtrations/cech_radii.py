"""The simplices of a Čech complex, with the radii at which they enter.

The smallest ball around a simplex is its circumscribed ball if that has its centre inside the
simplex, and otherwise the smallest ball around some facet. So a simplex enters at the greatest of
its *central radius* (the circumradius in the first case, else 0) and the radii of its facets.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import combinations
from operator import mul, sub
from typing import Any

import numpy as np

from persmod._memory import require_memory
from persmod._progress import run_chunks
from persmod.algebra.echelon import Echelon
from persmod.algebra.fields import QQ
from persmod.filtrations.cells import Cells
from persmod.filtrations.faces import faces_of

# Leaving out a vertex of so small a weight changes the radius by its square: by less than rounding.
LEAST_WEIGHT = 1e-8
_ADVICE = "set a lower threshold or max_degree, or take fewer points"
_BYTES_PER_EDGE = 80
_SAMPLE = 32

# The simplices of one dimension above 0: their vertices, and their facets.
Layers = Sequence[tuple[np.ndarray, np.ndarray]]


def with_radii(n: int, layers: Layers, central: Callable[[np.ndarray], np.ndarray]) -> list[Cells]:
    """The vertices and the `layers`, with their radii. `central` gives central radii."""
    cells = [Cells(np.arange(n, dtype=np.int32)[:, None], np.zeros(n))]
    for simplices, faces in layers:
        radii = central(simplices)
        for facets in faces.T:
            np.maximum(radii, cells[-1].values.take(facets), out=radii)
        cells.append(Cells(simplices, radii))
    return cells


def all_simplices(points: np.ndarray, top: int) -> list[Cells]:
    """Every simplex on a few points up to dimension `top`, in exact arithmetic."""
    n = len(points)
    rows = [np.array(list(combinations(range(n), k + 1)), np.int32) for k in range(top + 1)]
    layers = [(rows[k], faces_of(rows[k], k, rows[k - 1])[1]) for k in range(1, top + 1)]
    return with_radii(n, layers, lambda simplices: _exact_central_radii(points, simplices))


def near_simplices(points: np.ndarray, top: int, radius: float) -> list[Cells]:
    """The simplices up to dimension `top` that have entered by `radius`."""
    from scipy.spatial import cKDTree

    from persmod.filtrations.cliques import clique_layers

    n, layers = len(points), []
    if top > 0:
        edges = expected_simplices(points, 1, radius) - n
        job = f"a Čech complex on {n:,} points, with about {edges:,.0f} edges,"
        require_memory(edges * _BYTES_PER_EDGE, job, _ADVICE)
        # The tree rounds in its own way, so it looks a little farther, and the radii decide.
        pairs = cKDTree(points).query_pairs(2 * radius * (1 + 1e-9), output_type="ndarray")
        falling = np.column_stack(np.divmod(np.sort(pairs[:, 1] * n + pairs[:, 0]), n))
        keep = None if math.isinf(radius) else lambda rows: central_radii(points, rows) <= radius
        layers = clique_layers(n, falling.astype(np.int32), top, _ADVICE, keep)
    rising = [(np.ascontiguousarray(rows[:, ::-1]), faces) for rows, faces in layers]
    return with_radii(n, rising, lambda simplices: central_radii(points, simplices))


def expected_simplices(points: np.ndarray, top: int, radius: float) -> float:
    """About how many `near_simplices` there are at most, from the neighbours of a few points."""
    degrees = [len(points) - 1]
    if math.isfinite(radius):
        sample = points[np.random.default_rng(0).integers(len(points), size=_SAMPLE)]
        squares = (np.einsum("ij,ij->i", points - x, points - x) for x in sample)
        degrees = [int(np.count_nonzero(np.sqrt(s) <= 2 * radius)) - 1 for s in squares]
    stars = sum(math.comb(degree, k) / (k + 1) for degree in degrees for k in range(top + 1))
    return len(points) * stars / len(degrees)


def central_radii(points: np.ndarray, simplices: np.ndarray) -> np.ndarray:
    """The central radius of each of many simplices."""
    from persmod._compiled import balls

    size = 2**17 // simplices.shape[1]
    return np.concatenate(
        run_chunks("measuring balls", len(simplices), size, balls.central_radii, points, simplices)
    )


def _exact_central_radii(points: np.ndarray, simplices: np.ndarray) -> np.ndarray:
    corners = points[simplices]
    if simplices.shape[1] == 2:  # rounded as in the Rips complex
        return np.sqrt(np.cumsum((corners[:, 0] - corners[:, 1]) ** 2, axis=1)[:, -1]) / 2
    radii = np.zeros(len(simplices))
    if simplices.shape[1] <= points.shape[1] + 1:
        exact = [[int(x) if x.is_integer() else Fraction(x) for x in p] for p in points.tolist()]
        for i, simplex in enumerate(simplices.tolist()):
            radii[i] = _central_radius([exact[vertex] for vertex in simplex])
    return radii


def _central_radius(corners: list[list[Any]]) -> float:
    """The centre is the sum of w[i] * side[i], where 2 * gram * w is the diagonal of `gram`."""
    sides = [list(map(sub, corner, corners[0])) for corner in corners[1:]]
    gram = [[sum(map(mul, a, b)) for b in sides] for a in sides]
    squares = [row[i] for i, row in enumerate(gram)]
    if len(sides) == 2 and not 0 < gram[0][1] < min(squares):  # a quick way out: it is not acute
        return 0.0
    system = Echelon(QQ, ({j: 2 * x for j, x in enumerate(row) if x} for row in gram))
    if len(system.pivots) < len(sides):
        return 0.0
    solution = system.solve(dict(enumerate(squares))) or {}
    weights = [solution.get(i, 0) for i in range(len(sides))]
    if min(*weights, 1 - sum(weights)) <= LEAST_WEIGHT:
        return 0.0
    return math.sqrt(sum(map(mul, weights, squares)) / 2)
