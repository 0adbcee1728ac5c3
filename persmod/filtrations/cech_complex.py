"""The Čech filtration of points in Euclidean space."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from persmod._display import plural
from persmod._inputs import as_choice, as_count, as_points, as_real
from persmod.errors import InputError
from persmod.filtrations.cech_radii import (
    all_simplices,
    central_radii,
    expected_simplices,
    near_simplices,
    with_radii,
)
from persmod.filtrations.cells import Cells, is_small
from persmod.filtrations.contract import FilteredComplex
from persmod.filtrations.ordered import OrderedComplex, in_order

_LARGEST_COORDINATE = 1e250
# Points are scaled by a power of two to about this exponent: squares neither overflow nor vanish.
_EXPONENT = 480
# A simplex of higher dimension has more faces than any memory holds.
_HIGHEST_DIMENSION = 40


def cech(
    X: Any, *, max_degree: int = 1, threshold: Any = None, scale: str = "radius"
) -> FilteredComplex:
    """The Čech filtration: a simplex enters when the closed balls at its vertices share a point.

    The rows of `X` are the points, and their numbers are the vertices. At each radius it has the
    homology of the union of the balls. Degrees up to `max_degree` are computed, as far as
    `threshold`. Values and the threshold are radii, or with `scale="diameter"` twice that.

    >>> import persmod as pm
    >>> pm.cech([[0, 0], [6, 0], [0, 8], [6, 8]]).barcode()
    Barcode over GF(2), upward, by radius
      H0: [0, inf), [0, 4), [0, 3) x2
      H1: [4, 5)
    """
    points = as_points(X)
    if (largest := np.abs(points).max()) > _LARGEST_COORDINATE:
        raise InputError(f"coordinates must be below {_LARGEST_COORDINATE:g}, not {largest:g}")
    cut = math.inf if threshold is None else as_real(threshold, "threshold", finite=False)
    if cut < 0:
        raise InputError(f"threshold must be at least 0, not {threshold}")
    return Cech(
        points,
        max_degree=as_count(max_degree, "max_degree"),
        scale=as_choice(scale, "scale", ("radius", "diameter")),
        threshold=None if math.isinf(cut) else cut,
    )


class Cech(FilteredComplex):
    """What `cech` returns."""

    _resolution = 2.0**-46

    def __init__(self, points: np.ndarray, **options: Any) -> None:
        super().__init__(**options)
        self._given = points
        varies = (points != points[0]).any(axis=0)
        self._points = points.compress(varies, axis=1) if varies.any() else points[:, :1] * 0
        shift = _EXPONENT - math.frexp(np.abs(self._points).max())[1]
        self._scaled = np.ldexp(self._points, shift, order="C")
        # A value is a radius among the scaled points times two to this power.
        self._power = (self.scale == "diameter") - shift

    def _skeleton(self, dimension: int, until: float) -> list[Cells]:
        top = min(dimension, len(self._points) - 1)
        if is_small(self._count(top)):
            layers = all_simplices(self._scaled, top)
        else:
            layers = near_simplices(self._scaled, top, self._radius(max(until, 0)))
        return [self._valued(layer).until(until) for layer in layers]

    def _size(self) -> float:
        return self._count(min(self.max_degree + 1, self._points.shape[1]))

    def _data(self) -> tuple[Any, ...]:
        return (self._given,)

    def _title(self) -> str:
        return f"Čech filtration of {plural(len(self._points), 'point')}"

    def _model(self, degree: int, until: float) -> OrderedComplex:
        """The Delaunay triangulation where it is smaller (Bauer and Edelsbrunner, 2017)."""
        n, d = self._points.shape
        degree = min(degree, d - 1)  # a union of balls has no homology above that
        if not is_small(self._count(degree + 1)):
            from persmod.filtrations.triangulation import CELLS_PER_POINT

            if d in CELLS_PER_POINT:
                listed = expected_simplices(self._scaled, degree + 1, self._radius(until))
                if listed > 2 * d * n * CELLS_PER_POINT[d]:
                    return self._delaunay(degree, until)
        return self._complex(degree, until)

    def _delaunay(self, degree: int, until: float) -> OrderedComplex:
        from persmod.filtrations.triangulation import delaunay_cells, inner_layers, spatial_order

        order = spatial_order(self._points).astype(np.int32)
        top_cells = delaunay_cells(self._points.take(order, axis=0))
        layers, scaled = inner_layers(top_cells, degree + 1), self._scaled.take(order, axis=0)
        cells = with_radii(len(order), layers, lambda rows: central_radii(scaled, rows))
        # Of repeated points, all but the one in the triangulation are put off for ever.
        cells[0].values[:] = math.inf
        cells[0].values[top_cells[top_cells >= 0]] = 0
        cells = [self._valued(Cells(order.take(rows), radii)) for rows, radii in cells]
        cells, faces = in_order(cells, [layer.faces for layer in layers], until)
        return OrderedComplex(cells, faces, degree, embedded=len(faces) == self._points.shape[1])

    def _count(self, top: int) -> float:
        """The number of simplices up to dimension `top`, with no threshold."""
        sizes = range(1, min(top + 1, len(self._points), _HIGHEST_DIMENSION) + 1)
        return sum(math.comb(len(self._points), size) for size in sizes)

    def _radius(self, value: float) -> float:
        """A value as a radius among the scaled points."""
        with np.errstate(over="ignore"):
            return float(np.ldexp(value, -self._power))

    def _valued(self, layer: Cells) -> Cells:
        return Cells(layer.rows, np.ldexp(layer.values, self._power))
