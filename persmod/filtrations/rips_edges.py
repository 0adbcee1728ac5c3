"""The edges of a Rips filtration in order of entry, as the graph that the compiled code reads."""

from __future__ import annotations

import math
import sys

import numpy as np

from persmod._compiled.rips_graph import (
    NEVER,
    Graph,
    condensed_ends,
    eccentricities,
    fill_rows,
    fill_table,
    sort_keys,
    tangled_runs,
)
from persmod.filtrations.rips_distances import Distances, require_edges

# A table of all pairs is used for this many vertices, or where this share of the pairs are edges.
_DENSE_VERTICES, _DENSE_SHARE = 1024, 1 / 16


class OrderedEdges:
    """The edges that the barcode depends on: those up to the threshold, until they form a cone.

    The graph renames the vertices in a scattered order. Its searches try low names first, and would
    creep along a curve or a grid whose points came in order.
    """

    def __init__(self, distances: Distances, threshold: float) -> None:
        threshold = min(threshold, sys.float_info.max)  # an infinite length is no edge
        n, self._lengths = distances.n, distances.lengths
        self.points = np.argsort(np.arange(n) * 0.6180339887498949 % 1)  # the one with each name
        names = np.empty(n, np.int32)
        names[self.points] = np.arange(n)
        if distances.pairs is None:
            self._order = _order_to_cone(distances, threshold)
            edges = np.empty((len(self._order), 2), np.int32)
            condensed_ends(self._order, names, edges)
        else:
            self._order = _order(distances, threshold, np.empty(0, np.int64))
            edges = names.take(distances.pairs.take(self._order, axis=0))
        dense = n <= _DENSE_VERTICES or 2 * len(edges) >= _DENSE_SHARE * n * n
        self.graph = _dense_graph(n, edges) if dense else _sparse_graph(n, edges)

    def lengths(self, times: np.ndarray) -> np.ndarray:
        """The lengths of the edges that enter at these times."""
        return self._lengths[self._order[times]]


def _order(distances: Distances, limit: float, last: np.ndarray) -> np.ndarray:
    """The indices of the lengths up to `limit` in increasing order, ties by index; then `last`."""
    lengths = distances.lengths
    count = np.count_nonzero(lengths <= limit)
    require_edges(distances.n, count)
    order, bits = np.empty(count + len(last) + 1, np.int64), len(lengths).bit_length()
    keys = order[: sort_keys(lengths, limit, bits, order)]
    keys.sort()
    tangled = np.empty(count, bool)
    tangled_runs(lengths, bits, keys, tangled)
    if tangled.any():
        indices = keys[tangled]
        keys[tangled] = indices[np.argsort(lengths[indices], kind="stable")]
    order[count:-1] = last
    return order[:-1]


def _order_to_cone(distances: Distances, threshold: float) -> np.ndarray:
    """As `_order`, but of the edges as long as the enclosing radius only the centre's enter."""
    farthest = np.zeros(distances.n)
    # Non-negative floats compare as their bit patterns do, and integer maxima vectorise.
    eccentricities(distances.lengths.view(np.int64), farthest.view(np.int64))
    centre = int(farthest.argmin())
    radius = farthest[centre]
    if radius > threshold:
        return _order(distances, threshold, np.empty(0, np.int64))
    spokes = distances.row(centre)
    last = spokes[distances.lengths[spokes] == radius]
    return _order(distances, math.nextafter(radius, -1), last)


def _dense_graph(n: int, edges: np.ndarray) -> Graph:
    table = np.full((n, -(-n // 64) * 64), NEVER, np.int32)
    fill_table(edges, table)
    starts = np.arange(0, table.size + 1, table.shape[1])
    return Graph(edges, starts, np.empty(0, np.int32), table.ravel())


def _sparse_graph(n: int, edges: np.ndarray) -> Graph:
    starts = np.zeros(n + 1, np.int64)
    np.cumsum(np.bincount(edges.ravel(), minlength=n) + 1, out=starts[1:])
    graph = Graph(edges, starts, np.empty(starts[-1], np.int32), np.empty(starts[-1], np.int32))
    fill_rows(graph, np.empty(starts[-1], np.int32), np.empty(n, np.int64))
    return graph
