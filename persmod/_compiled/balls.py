"""The smallest ball that encloses a few points, in any dimension.

Its squared radius is the greatest variance of a probability distribution on the points. The
weights that attain it are the barycentric coordinates of the circumcentre of some face. A variance
is flat at its maximum, so rough weights give an accurate radius, however thin the simplex is.
"""

from __future__ import annotations

import math

import numpy as np

from persmod._compiled.jit import callee, jit, leaf, lowest_bit, popcount
from persmod._compiled.rounding import exact_sum, wide_product, wide_sum

# Leaving out a vertex of so small a weight changes the radius by its square: by less than rounding.
_LEAST_WEIGHT = 1e-8


@leaf
def _dot(points: np.ndarray, origin: int, a: int, b: int) -> float:
    """The inner product of the vectors from one point to two others."""
    total = 0.0
    for axis in range(points.shape[1]):
        total += (points[a, axis] - points[origin, axis]) * (points[b, axis] - points[origin, axis])
    return total


@leaf
def _solve(system: np.ndarray, size: int) -> bool:
    """Solve a Gram system, given as its upper half and a last column, if it is not singular."""
    for i in range(size):
        if system[i, i] <= 0:
            return False
        for j in range(i + 1, size):
            factor = system[i, j] / system[i, i]
            for k in range(j, size + 1):
                system[j, k] -= factor * system[i, k]
    for i in range(size - 1, -1, -1):
        for j in range(i + 1, size):
            system[i, size] -= system[i, j] * system[j, size]
        system[i, size] /= system[i, i]
    return True


@leaf
def _variance(
    points: np.ndarray, simplex: np.ndarray, origin: int, others: int, work: np.ndarray
) -> float:
    """The variance under the weights in `work`. Wide arithmetic makes equal radii round alike."""
    size = popcount(others)
    total = (0.0, 0.0)
    for axis in range(points.shape[1]):
        mean, rest = (0.0, 0.0), others
        for i in range(size):
            offset = exact_sum(points[simplex[lowest_bit(rest)], axis], -points[origin, axis])
            weighted = wide_product(offset, (work[i, size], 0.0))
            mean = wide_sum(mean, weighted)
            total = wide_sum(total, wide_product(weighted, offset))
            rest &= rest - 1
        total = wide_sum(total, wide_product(mean, (-mean[0], -mean[1])))
    return total[0] + total[1]


@leaf
def central_radius(points: np.ndarray, simplex: np.ndarray, face: int, work: np.ndarray) -> float:
    """The circumradius of a face (a set of bits) whose circumcentre is inside it, else 0."""
    origin, others = np.int64(simplex[lowest_bit(face)]), face & (face - 1)
    size, rows = popcount(others), others
    for i in range(size):
        a, columns = np.int64(simplex[lowest_bit(rows)]), rows
        for j in range(i, size):
            work[i, j] = _dot(points, origin, a, np.int64(simplex[lowest_bit(columns)]))
            columns &= columns - 1
        work[i, size] = work[i, i] / 2
        rows &= rows - 1
    if size == 1:
        return math.sqrt(work[0, 0]) / 2  # rounded as in the Rips complex
    if not _solve(work, size):
        return 0.0
    least, remainder = 1.0, 1.0
    for i in range(size):
        least, remainder = min(least, work[i, size]), remainder - work[i, size]
    if not (least > _LEAST_WEIGHT and remainder > _LEAST_WEIGHT):
        return 0.0
    return math.sqrt(_variance(points, simplex, origin, others, work))


@callee
def _greatest_central_radius(points: np.ndarray, simplex: np.ndarray, work: np.ndarray) -> float:
    """The greatest `central_radius` of the faces with three vertices or more."""
    whole, greatest = (1 << len(simplex)) - 1, 0.0
    for face in range(whole, 6, -1):
        if 3 <= popcount(face) <= points.shape[1] + 1:
            greatest = max(greatest, central_radius(points, simplex, face, work))
            if face == whole and greatest > 0:
                break
    return greatest


@leaf
def enclosing_radius(points: np.ndarray, simplex: np.ndarray, work: np.ndarray) -> float:
    """The radius of the smallest ball that holds the rows `simplex` of `points`.

    `work` is a square float array with a side of at least `len(simplex)`.
    """
    longest, a, b = 0.0, np.int64(simplex[0]), np.int64(simplex[0])
    for i in range(len(simplex)):
        for j in range(i):
            u, v = np.int64(simplex[i]), np.int64(simplex[j])
            square = _dot(points, u, v, v)
            if square > longest:
                longest, a, b = square, u, v
    for i in range(len(simplex)):
        if _dot(points, np.int64(simplex[i]), a, b) > 0:  # outside the ball on the longest edge
            return max(math.sqrt(longest) / 2, _greatest_central_radius(points, simplex, work))
    return math.sqrt(longest) / 2


@jit
def enclosing_radii(points: np.ndarray, simplices: np.ndarray) -> np.ndarray:
    """The `enclosing_radius` of each row of `simplices`."""
    work = np.empty((simplices.shape[1], simplices.shape[1]))
    radii = np.empty(len(simplices))
    for row in range(len(simplices)):
        radii[row] = enclosing_radius(points, simplices[row], work)
    return radii


@jit
def central_radii(points: np.ndarray, simplices: np.ndarray, start: int, stop: int) -> np.ndarray:
    """The `central_radius` of each of `simplices[start:stop]`."""
    width = simplices.shape[1]
    work, radii = np.empty((width, width)), np.empty(stop - start)
    for row in range(start, stop):
        radii[row - start] = central_radius(points, simplices[row], (1 << width) - 1, work)
    return radii
