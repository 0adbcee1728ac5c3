"""The cubical filtration of a function on a grid."""

from __future__ import annotations

import math
from itertools import combinations, permutations
from typing import Any

import numpy as np

from persmod._inputs import as_choice, as_count, as_floats
from persmod._memory import require_memory
from persmod.algebra.fields import Field
from persmod.errors import InputError, TooLargeError
from persmod.filtrations.cells import Cells
from persmod.filtrations.contract import Cell, FilteredComplex
from persmod.filtrations.grids import cube_layers, doubled, flooded_bars, long_axes, triangulated
from persmod.filtrations.ordered import OrderedComplex
from persmod.filtrations.pairing import positions

_BYTES_PER_CUBE_AND_AXIS = 25
_ADVICE = "use a coarser grid"


def cubical(
    array: Any, *, direction: str = "up", max_degree: int | None = None, on: str = "vertices"
) -> FilteredComplex:
    """The filtration of a grid of cubes by the sublevel sets of a function, in any dimension.

    With `direction="down"` it is by superlevel sets. The entries of `array` are the values at the
    vertices, and a cube enters with the last of its vertices. With `on="cells"` they are the values
    on the top cubes, as of pixels, and a cube enters with the first of those that it is a face of.
    All degrees are computed, unless `max_degree` is given.

    A vertex is a tuple of indices, and a cube is named by its lowest and its highest vertex.
    The complexes of `at` and the chains of `cycles` divide each cube into simplices.

    >>> import persmod as pm
    >>> crater = [[4, 4, 4], [3, 1, 4], [4, 4, 4]]
    >>> pm.cubical(crater, direction="down").barcode()
    Barcode over GF(2), downward
      H0: (-inf, 4]
      H1: (1, 3]
    """
    values = as_floats(array, "array")
    if values.ndim == 0 or values.size == 0:
        raise InputError(
            f"array must be a grid with at least one value, not of shape {values.shape}"
        )
    return Cubical(
        values,
        on_vertices=as_choice(on, "on", ("vertices", "cells")) == "vertices",
        direction=as_choice(direction, "direction", ("up", "down")),
        max_degree=values.ndim - 1 if max_degree is None else as_count(max_degree, "max_degree"),
    )


class Cubical(FilteredComplex):
    """What `cubical` returns. The row of a cube holds its place in the doubled grid."""

    def __init__(self, values: np.ndarray, *, on_vertices: bool, **options: Any) -> None:
        super().__init__(**options)
        self._rising, self._on_vertices = self._sign * values, on_vertices
        self._corners = tuple(size + (not on_vertices) for size in values.shape)
        self._doubled = tuple(2 * size - 1 for size in self._corners)
        self._dimension = len(long_axes(self._doubled))
        self._complete = self.max_degree >= self._dimension - 1

    def _skeleton(self, dimension: int, until: float) -> list[Cells]:
        # Each axis rises at one of a simplex's steps, or not at all.
        top = min(dimension, self._dimension)
        count = math.prod(size + top * (size - 1) for size in self._corners)
        self._require_room(max(count, self._size()), "simplices")
        layers = triangulated(doubled(self._rising, self._on_vertices), top)
        return [Cells(rows, self._sign * x).until(until, self._sign) for rows, x in layers]

    def _size(self) -> int:
        return math.prod(self._doubled)

    def _data(self) -> tuple[Any, ...]:
        return self._rising, self._on_vertices

    def _title(self) -> str:
        return f"cubical filtration of a {' x '.join(map(str, self._rising.shape))} grid"

    def _complex(self, degree: int, until: float) -> OrderedComplex:
        self._require_room(self._size(), "cubes")
        order = np.argsort(self._rising, axis=None, kind="stable")
        levels = self._rising.take(order)
        last = int(np.searchsorted(levels, self._sign * until, "right")) - 1
        ranks = doubled(positions(order).reshape(self._rising.shape), self._on_vertices)
        cells, faces = cube_layers(ranks, degree + 1, last)
        levels = self._sign * levels + 0.0
        cells = [Cells(rows, levels.take(rank)) for rows, rank in cells]
        return OrderedComplex(cells, faces, degree, self._sign, len(faces) == self._dimension)

    def _bars(self, p: int) -> dict[int, np.ndarray]:
        values = self._rising.squeeze()
        loops = values.ndim > 1 and self.max_degree > 0
        if not 1 <= values.ndim <= 3 - loops:
            return super()._bars(p)
        bars = flooded_bars(values, self._on_vertices, loops)
        return {degree: self._sign * ends for degree, ends in bars.items()}

    def _labels(self, vertices: np.ndarray) -> list[Cell]:
        return _tuples(np.array(np.unravel_index(vertices, self._corners)))

    def _names(self, rows: np.ndarray) -> list[Cell]:
        centres = np.array(np.unravel_index(rows[:, 0], self._doubled))
        return list(zip(_tuples(centres // 2), _tuples((centres + 1) // 2), strict=True))

    def _terms(self, rows: np.ndarray, entries: list[Any], field: Field) -> dict[Cell, Any]:
        """A cube is the sum of the paths along its edges, each signed by its order of the axes."""
        terms = {}
        for (lowest, highest), entry in zip(self._names(rows), entries, strict=True):
            for axes in permutations(np.flatnonzero(np.subtract(highest, lowest)).tolist()):
                path = tuple(
                    tuple(x + (axis in axes[:steps]) for axis, x in enumerate(lowest))
                    for steps in range(len(axes) + 1)
                )
                odd = sum(a > b for a, b in combinations(axes, 2)) % 2
                terms[path] = field.negate(entry) if odd else entry
        return terms

    def _require_room(self, count: float, cells: str) -> None:
        job = f"a {self._title()}, with about {count:,} {cells},"
        require_memory(count * (self._dimension + 1) * _BYTES_PER_CUBE_AND_AXIS, job, _ADVICE)
        if count >= 2**31:
            raise TooLargeError(f"{job} is past the limit of 2**31: {_ADVICE}")


def _tuples(columns: np.ndarray) -> list[Cell]:
    return list(zip(*columns.tolist(), strict=True))
