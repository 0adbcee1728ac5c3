"""The cubes of a grid as arrays.

A cube is the place of its centre in the *doubled* grid, whose even places are the vertices. So it
extends along the axes in which it has an odd coordinate, and its facets are one step away.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import combinations, product

import numpy as np

from persmod._progress import run_together
from persmod.filtrations.cells import Cells

Axes = tuple[int, ...]


def doubled(values: np.ndarray, on_vertices: bool) -> np.ndarray:
    """A value on every cube: the greatest of its vertices', or the least of the top cubes' at it."""
    for axis in range(values.ndim):
        known = values.swapaxes(0, axis)
        size = 2 * len(known) + (-1 if on_vertices else 1)
        values = np.empty((*values.shape[:axis], size, *values.shape[axis + 1 :]), values.dtype)
        spread = values.swapaxes(0, axis)
        if on_vertices:
            spread[::2] = known
            np.maximum(known[:-1], known[1:], out=spread[1::2])
        else:
            spread[1::2], spread[0], spread[-1] = known, known[0], known[-1]
            np.minimum(known[:-1], known[1:], out=spread[2:-1:2])
    return values


def long_axes(shape: tuple[int, ...]) -> Axes:
    """The axes along which a doubled grid has edges."""
    return tuple(axis for axis, size in enumerate(shape) if size > 1)


def cube_layers(ranks: np.ndarray, top: int, last: int) -> tuple[list[Cells], list[np.ndarray]]:
    """The cubes of rank at most `last` up to dimension `top`, by rank, and their facets.

    `ranks` is a doubled grid of integers, with fewer than 2**31 places. The values are the ranks.
    """
    places = np.arange(ranks.size, dtype=np.int32).reshape(ranks.shape)
    strides = [stride // places.itemsize for stride in places.strides]
    number, cells, faces = np.empty(ranks.size, np.int32), [], []
    for dimension in range(min(top, len(long_axes(ranks.shape))) + 1):
        kinds = list(combinations(long_axes(ranks.shape), dimension))
        parts = [_extending_along(axes, ranks.ndim) for axes in kinds]
        keys = np.concatenate([ranks[part].ravel() for part in parts], dtype=np.int64)
        keys = keys << 32 | np.arange(len(keys))
        keys.sort()
        keys = keys[: np.searchsorted(keys, (last + 1) << 32)]
        order = keys & 0xFFFFFFFF
        cubes = np.concatenate([places[part].ravel() for part in parts]).take(order)
        number[cubes] = np.arange(len(cubes), dtype=np.int32)
        cells.append(Cells(cubes[:, None], keys >> 32))
        if dimension:
            facets = [
                _facets(number, places, part, axes, strides)
                for part, axes in zip(parts, kinds, strict=True)
            ]
            faces.append(np.concatenate(facets).take(order, axis=0))
    return cells, faces


def _facets(
    number: np.ndarray, places: np.ndarray, part: tuple[slice, ...], axes: Axes, strides: list[int]
) -> np.ndarray:
    """The numbers of the facets of the cubes that extend along `axes`, with alternating signs."""
    steps = [(-1) ** (i + side) * strides[axis] for i, axis in enumerate(axes) for side in (0, 1)]
    return number.take(places[part].reshape(-1, 1) + np.array(steps))


def _extending_along(axes: Axes, ndim: int) -> tuple[slice, ...]:
    return tuple(slice(int(axis in axes), None, 2) for axis in range(ndim))


def triangulated(values: np.ndarray, top: int) -> list[Cells]:
    """The simplices that divide the cubes of a doubled grid, each with the value of its cube.

    A simplex is a path of vertices that rises in each coordinate at most once (Freudenthal).
    """
    corners = values[_extending_along((), values.ndim)]
    vertices = np.arange(corners.size, dtype=np.int32).reshape(corners.shape)
    strides = np.array(vertices.strides) // vertices.itemsize
    axes, layers = long_axes(values.shape), []
    for dimension in range(min(top, len(axes)) + 1):
        rows, entries = [], []
        for path in _paths(axes, dimension):
            lowest = tuple(slice(-1 if a in path[-1] else None) for a in range(values.ndim))
            offsets = np.array([strides[list(risen)].sum() for risen in path], np.int32)
            rows.append(vertices[lowest].reshape(-1, 1) + offsets)
            entries.append(values[_extending_along(path[-1], values.ndim)].ravel())
        layers.append(Cells(np.concatenate(rows), np.concatenate(entries)))
    return layers


def _paths(axes: Axes, length: int) -> Iterator[tuple[Axes, ...]]:
    """The chains of `length` + 1 growing sets of axes that begin with the empty set."""
    if length == 0:
        yield ((),)
        return
    for path in _paths(axes, length - 1):
        rest = [axis for axis in axes if axis not in path[-1]]
        for size in range(1, len(rest) + 1):
            yield from ((*path, path[-1] + more) for more in combinations(rest, size))


def flooded_bars(values: np.ndarray, on_vertices: bool, loops: bool) -> dict[int, np.ndarray]:
    """The upward bars of degree 0 and, if `loops`, those of degree 1 of a grid in the plane.

    Loops are the components of the complement, which falling values flood from the outside.
    Where sites of the one touch only by sides, those of the other touch by corners too.
    """
    from persmod._compiled.basins import DRY, flood
    from persmod._compiled.components import elder_merges

    padded = np.pad(values, 1, constant_values=math.inf)
    heights, inside = padded.ravel(), (slice(1, -1),) * values.ndim
    order = np.arange(padded.size).reshape(padded.shape)[inside].ravel()[np.argsort(values, None)]
    moves = np.array([move for move in product((-1, 0, 1), repeat=values.ndim) if any(move)])
    around = moves @ padded.strides // padded.itemsize
    beside = around[np.abs(moves).sum(axis=1) == 1]

    def merges(order: np.ndarray, steps: np.ndarray, outside: int) -> np.ndarray:
        basin = np.full(padded.shape, 0 if outside else DRY, np.int32)
        basin[inside] = DRY
        sources, edges, passes = flood(order, steps, basin.ravel(), outside)
        death = elder_merges(len(sources), edges)[0]
        ends = np.append(passes[death[1:]], 0)  # the eldest ends in the padding, which never enters
        return np.column_stack([heights[np.roll(sources, -1)], heights[ends]])

    steps = (beside, around) if on_vertices else (around, beside)
    jobs = [
        lambda pulse: merges(order, steps[0], 0),
        lambda pulse: merges(order[::-1].copy(), steps[1], 1)[:-1, ::-1],
    ]
    return dict(enumerate(run_together("flooding", 1, jobs[: 1 + loops])))
