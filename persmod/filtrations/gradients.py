"""A discrete gradient on a grid: most cubes are matched with a facet that enters with them.

Vertices enter by value, and by position if values tie. The cubes that enter with a vertex are its
*lower star*. In each, the cubes that are still single are matched along one direction after
another. Such a matching has no cycles, so only the *critical* cubes that stay single can create or
end a bar of positive length (Robins, Wood and Sheppard, 2011).
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from persmod._progress import meter

_SINGLE = 1
_BLOCK_BYTES = 2**19


class Critical(NamedTuple):
    """Some cubes with no partner, and the vertices that they enter with."""

    cubes: np.ndarray
    vertices: np.ndarray

    def take(self, chosen: np.ndarray) -> Critical:
        """Those at the positions `chosen`."""
        return Critical(self.cubes.take(chosen), self.vertices.take(chosen))


class Gradient:
    """The gradient of `sign * values`, around which lie `rim` layers of vertices at -inf.

    The flat `heights` have a layer at +inf around that, which never enters. One such layer serves
    both ends of an axis, as a step off one end lands on the other. The cube with the lowest vertex
    v that extends along the set of axes t is `v << d | t`, and has the arrow `arrows[t, v]`:
    0 if it never enters, 1 if it is critical, and else as in `persmod._compiled.basins`.
    """

    def __init__(self, values: np.ndarray, sign: int, rim: int) -> None:
        self.d = d = values.ndim
        self.shape = tuple(size + 2 * rim + 1 for size in values.shape)
        self.strides = np.array([math.prod(self.shape[axis + 1 :]) for axis in range(d)])
        self.margin, size = int(self.strides.sum()), math.prod(self.shape)
        self.heights = np.full(size + 2 * self.margin, math.inf)
        grid = self.heights[self.margin : -self.margin].reshape(self.shape)[(slice(-1),) * d]
        if rim:
            grid[...] = -math.inf
        np.multiply(values, sign, out=grid[(slice(rim, -rim or None),) * d])
        self.arrows = np.zeros((2**d, len(self.heights)), np.uint8)

        # A cube of a star is named by the move to its far corner.
        moves = np.indices((3,) * d).reshape(d, -1).T - 1
        self._steps, self._lowest = moves @ self.strides, np.minimum(moves, 0) @ self.strides
        self._axes, self._dimensions = np.abs(moves) @ (1 << np.arange(d)), np.abs(moves).sum(1)
        block, found = max(_BLOCK_BYTES // 3**d, 2**13), []
        with meter("matching cubes", size) as report:
            for start in range(self.margin, self.margin + size, block):
                found.append(self._match(start, min(start + block, self.margin + size)))
                report(start - self.margin)
        self.critical = [Critical(*np.hstack(parts)) for parts in zip(*found, strict=True)]

    def _lower_stars(self, start: int, stop: int) -> np.ndarray:
        """For each move and each of these vertices, whether that cube is in its lower star."""
        own, stars = self.heights[start:stop], np.empty((3**self.d, stop - start), bool)
        for step, earlier in zip(self._steps.tolist(), stars, strict=True):
            before = np.less_equal if step < 0 else np.less
            before(self.heights[start + step : stop + step], own, out=earlier)
        stars[len(stars) // 2] = own < math.inf
        for axis in range(self.d):
            along = stars.reshape(3**axis, 3, -1)
            along[:, 0] &= along[:, 1]
            along[:, 2] &= along[:, 1]
        return stars

    def _match(self, start: int, stop: int) -> list[np.ndarray]:
        """Set the arrows in the lower stars of some vertices, and list what is critical there."""
        single = self._lower_stars(start, stop)
        arrows = single.astype(np.uint8)
        for axis in range(self.d):
            free, marks = (array.reshape(3**axis, 3, -1) for array in (single, arrows))
            for down, side in enumerate((2, 0)):
                matched = free[:, 1] & free[:, side]
                for place, arrow in (1, 2 + 2 * axis + down), (side, 3 + 2 * axis - down):
                    free[:, place] ^= matched
                    marks[:, place] += matched.view(np.uint8) * np.uint8(arrow - _SINGLE)
        for axes, lowest, own in zip(self._axes, self._lowest.tolist(), arrows, strict=True):
            self.arrows[axes, start + lowest : stop + lowest] |= own
        move, vertex = np.divmod(np.flatnonzero(single), stop - start)
        vertex += start
        cubes = (vertex + self._lowest[move]) << self.d | self._axes[move]
        found, dimensions = np.array([cubes, vertex], np.int32), self._dimensions[move]
        return [found.compress(dimensions == k, axis=1) for k in range(self.d + 1)]

    def matched_upward(self, axes: int) -> np.ndarray:
        """The lowest vertices of the cubes along `axes` that are facets of their partners."""
        upward = np.zeros(len(self.heights), bool)
        for axis in range(self.d):
            if not axes >> axis & 1:
                upward |= self.arrows[axes] >> 1 == axis + 1
        return np.flatnonzero(upward)

    def centres(self, cubes: np.ndarray) -> np.ndarray:
        """Twice the coordinates of each cube's centre, counted from the first vertex of the rim."""
        lowest = np.array(np.unravel_index((cubes >> self.d) - self.margin, self.shape)).T
        return 2 * lowest + (cubes[:, None] >> np.arange(self.d) & 1)
