"""A discrete Morse matching on a flag filtration, with few critical simplices.

The simplices that enter with an edge are its joins with the cliques of its *link*, the graph on
the common neighbours of its ends. The cliques of a graph are matched by a tree:

- the closed neighbourhood of a *pivot* is a cone, so its cliques are matched through the pivot;
- the other vertices are added to it in breadth-first layers. The cliques that arrive with a vertex
  are its joins with the cliques of its earlier neighbours, which are matched in the same way;
- a graph with no vertex has one clique, the empty one, which is critical.

`critical_simplices` walks the tree, and `partner` follows one branch of it. Neither lists a cone.
Sets of vertices are bits of int64 words; row x of `rows` is the closed neighbourhood of x.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from persmod._compiled.jit import beat, jit, leaf, lowest_bit
from persmod._compiled.rips_graph import (
    Graph,
    edge_time,
    is_dense,
    owner_first,
    place,
    row_length,
    vertex_at,
)
from persmod._progress import DONE

# A node of the tree is three sets: the vertices added, those being added, and those yet to come.
COVERED, LAYER, REST = 0, 1, 2
# What `partner` returns for a simplex that is not matched with a coface.
CRITICAL, MATCHED_DOWN = -1, -2


class Sweep(NamedTuple):
    """A subgraph that holds the links of the edges it owns, and room to walk their trees."""

    members: np.ndarray  # its vertices, in increasing order
    edges: np.ndarray  # in order of entry, as places among the members
    times: np.ndarray  # of the edges it owns, and -1 for the others; empty for the whole graph
    rows: np.ndarray
    nodes: np.ndarray  # one for each depth
    path: np.ndarray  # the ends of an edge, then the vertex added at each depth


class Past(NamedTuple):
    """The link of an earlier edge. Vertices are places in the row of the edge's owner."""

    graph: Graph
    pivots: np.ndarray  # of the link of each edge, or -1 if it is empty
    edge: np.ndarray  # its time and its owner
    link: np.ndarray
    rows: np.ndarray  # filled when first needed
    filled: np.ndarray  # the time for which each row was filled
    node: np.ndarray
    path: np.ndarray  # the vertices of a simplex: first those of its branch, then the others


@leaf
def _has(vertices: np.ndarray, x: int) -> bool:
    return (vertices[x >> 6] >> (x & 63)) & 1 != 0


@leaf
def _flip(vertices: np.ndarray, x: int) -> None:
    vertices[x >> 6] ^= 1 << (x & 63)


@leaf
def _first(a: np.ndarray, b: np.ndarray, invert: int) -> int:
    """The least vertex of `a` that is in `b` (or with `invert` = -1, that is not), or -1."""
    for i in range(len(a)):
        word = a[i] & (b[i] ^ invert)
        if word:
            return 64 * i + lowest_bit(word)
    return -1


@leaf
def _least(vertices: np.ndarray) -> int:
    return _first(vertices, vertices, np.int64(0))


@leaf
def _intersect(a: np.ndarray, b: np.ndarray, both: np.ndarray) -> bool:
    """Write the intersection to `both`, and say whether it has a vertex."""
    some = 0
    for i in range(len(both)):
        both[i] = a[i] & b[i]
        some |= both[i]
    return some != 0


@intrinsic
def _earlier(context: Any, times: Any, start: Any, time: Any) -> Any:
    """A word whose bit i says whether `times[start + i] < time`, in a few vector instructions."""

    def build(target: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = ir.VectorType(ir.IntType(32), 64)
        data = target.make_array(signature.args[0])(target, builder, args[0]).data
        block = builder.bitcast(builder.gep(data, [args[1]]), vector.as_pointer())
        bound = builder.insert_element(vector(None), args[2], vector.element(0))
        bounds = builder.shuffle_vector(bound, bound, vector(None))
        less = builder.icmp_signed("<", builder.load(block, align=4), bounds)
        return builder.bitcast(less, ir.IntType(64))

    return numba.int64(times, numba.int64, numba.int32), build


@leaf
def _fill_row(past: Past, x: int) -> None:
    """Write the neighbours that x had when the edge entered: at least those in `past.link`."""
    graph, time, owner, row = past.graph, past.edge[0], past.edge[1], past.rows[x]
    past.filled[x], vertex = time, vertex_at(graph, owner, x)
    for i in range(len(row)):
        if is_dense(graph):
            row[i] = _earlier(graph.times, graph.starts[x] + 64 * i, time)
            continue
        row[i], word = 0, past.link[i]
        while word:
            other = vertex_at(graph, owner, 64 * i + lowest_bit(word))
            row[i] |= (word & -word) * (edge_time(graph, vertex, other) < time)
            word &= word - 1


@leaf
def _fetch(past: Past | None, x: int) -> None:
    """Make row x ready. A sweep keeps all its rows ready, and passes None."""
    if past is None:
        return
    if past.filled[x] != past.edge[0]:
        _fill_row(past, x)


@leaf
def _pivot(node: np.ndarray, rows: np.ndarray, past: Past | None) -> int:
    """An apex of the covered vertices if they form a cone, and otherwise a central one of them.

    Each candidate that fails leaves a witness, to which later candidates must be adjacent.
    """
    vertices, candidates = node[COVERED], node[LAYER]
    pivot = _least(vertices)
    _fetch(past, pivot)
    _intersect(vertices, rows[pivot], candidates)
    while True:
        witness = _first(vertices, rows[pivot], np.int64(-1))
        if witness < 0:
            return pivot
        _fetch(past, witness)
        if not _intersect(candidates, rows[witness], candidates):
            return pivot
        pivot = _least(candidates)
        _fetch(past, pivot)


@leaf
def _cover_star(node: np.ndarray, star: np.ndarray) -> bool:
    """Leave only the pivot's neighbourhood covered, and say whether any vertex is left to add."""
    some = 0
    for i in range(len(star)):
        outside = node[COVERED, i] & ~star[i]
        node[COVERED, i] ^= outside
        node[LAYER, i], node[REST, i] = 0, outside
        some |= outside
    return some != 0


@leaf
def _next_layer(node: np.ndarray, rows: np.ndarray, past: Past | None) -> int:
    """Cover the layer, and make a new one of the vertices that have a covered neighbour.

    If none has, it is the least vertex left, which is returned. Otherwise -1 is.
    """
    covered, layer, rest = node[COVERED], node[LAYER], node[REST]
    for i in range(len(layer)):
        covered[i] |= layer[i]
        layer[i] = 0
    reached = False
    for i in range(len(rest)):
        untried = rest[i]
        while untried:
            x = 64 * i + lowest_bit(untried)
            _fetch(past, x)
            neighbour = _first(covered, rows[x], np.int64(0))
            if neighbour >= 0:
                _fetch(past, neighbour)
                reached = True
                for j in range(len(rest)):
                    word = rest[j] & rows[neighbour, j]
                    layer[j] |= word
                    rest[j] ^= word
            untried &= (untried - 1) & rest[i]
    if reached:
        return -1
    isolated = _least(rest)
    _flip(rest, isolated)
    _flip(layer, isolated)
    return isolated


@leaf
def _next_vertex(node: np.ndarray, rows: np.ndarray) -> int:
    """Take the next vertex to add out of the layer."""
    if _least(node[LAYER]) < 0:
        _next_layer(node, rows, None)
    x = _least(node[LAYER])
    _flip(node[LAYER], x)
    return x


@leaf
def _record(sweep: Sweep, time: int, found: np.ndarray, count: int) -> int:
    """Write the time and the vertices of the path, if there is room. Return the new count."""
    if count < len(found):
        found[count, 0] = time
        for i in range(len(sweep.path)):
            found[count, i + 1] = sweep.members[sweep.path[i]]
    return count + 1


@leaf
def _walk(
    sweep: Sweep, time: int, pivots: np.ndarray, found: np.ndarray, count: int, pulse: np.ndarray
) -> tuple[int, bool]:
    """Record the critical simplices of one edge. Say too whether its tree goes any deeper."""
    rows, nodes, path = sweep.rows, sweep.nodes, sweep.path
    depth, last, fresh, deeper = 0, len(path) - 3, True, False
    while depth >= 0 and count <= len(found) and not beat(pulse, pulse[DONE]):
        node = nodes[depth]
        if fresh:
            pivot = _pivot(node, rows, None)
            if depth == 0:
                pivots[time] = sweep.members[pivot]
            if not _cover_star(node, rows[pivot]):
                depth, fresh = depth - 1, False
                continue
        if depth == last:
            # Here only the vertices with no earlier neighbour matter, so layers are added whole.
            while _least(node[REST]) >= 0:
                path[-1] = _next_layer(node, rows, None)
                if path[-1] >= 0:
                    count = _record(sweep, time, found, count)
            depth, fresh, deeper = depth - 1, False, True
        elif _least(node[LAYER]) >= 0 or _least(node[REST]) >= 0:
            x = _next_vertex(node, rows)
            path[depth + 2] = x
            fresh = _intersect(node[COVERED], rows[x], nodes[depth + 1, COVERED])
            _flip(node[COVERED], x)
            depth += fresh
        else:
            depth, fresh = depth - 1, False
    return count, deeper


@leaf
def _sweep(
    sweep: Sweep,
    entered: int,
    start: int,
    stop: int,
    pivots: np.ndarray,
    unsettled: np.ndarray,
    found: np.ndarray,
    pulse: np.ndarray,
) -> tuple[int, int]:
    rows, path, count = sweep.rows, sweep.path, 0
    for x in range(len(rows) if entered == 0 else 0):
        rows[x, x >> 6] = 1 << (x & 63)
    for index in range(entered, stop):
        x, y = np.int64(sweep.edges[index, 0]), np.int64(sweep.edges[index, 1])
        time = np.int64(sweep.times[index]) if len(sweep.times) else index
        if time >= start and unsettled[time]:
            path[0], path[1] = x, y
            if len(path) == 2:
                deeper = _first(rows[x], rows[y], np.int64(0)) >= 0
                total = count if deeper else _record(sweep, time, found, count)
            else:
                _intersect(rows[x], rows[y], sweep.nodes[0, COVERED])
                total, deeper = _walk(sweep, time, pivots, found, count, pulse)
            if total > len(found):
                return index, count
            count, unsettled[time] = total, deeper
        _flip(rows[x], y)
        _flip(rows[y], x)
    return stop, count


@jit
def critical_simplices(
    sweep: Sweep,
    entered: int,
    start: int,
    stop: int,
    pivots: np.ndarray,
    unsettled: np.ndarray,
    found: np.ndarray,
    pulse: np.ndarray,
) -> tuple[int, int]:
    """Write the critical simplices as large as `sweep.path` as edges entered..stop enter.

    Times before `start` are passed over. Sizes are asked for in turn from 2, and an edge stays
    `unsettled` while it may have larger critical simplices. Each row of `found` is a time and then
    vertices. Returns the first edge for which there was no room, or `stop`, and the rows written.
    """
    return _sweep(sweep, entered, start, stop, pivots, unsettled, found, pulse)


@leaf
def _lead_with_last_edge(past: Past, simplex: np.ndarray) -> int:
    """Copy a simplex to the path, with the ends of its last edge first. Return that edge's time."""
    time = -1
    for i in range(len(simplex)):
        for j in range(i):
            time = max(time, edge_time(past.graph, np.int64(simplex[i]), np.int64(simplex[j])))
    x, y = np.int64(past.graph.edges[time, 0]), np.int64(past.graph.edges[time, 1])
    past.path[0], past.path[1] = owner_first(past.graph, x, y)
    size = 2
    for vertex in simplex:
        if vertex != x and vertex != y:
            past.path[size] = vertex
            size += 1
    return time


@leaf
def _open_link(past: Past, time: int) -> None:
    """Cover the link of the edge that leads the path."""
    graph, owner = past.graph, past.path[0]
    if past.edge[0] != time:
        past.edge[0], past.edge[1] = time, owner
        times = graph.times[graph.starts[owner] : graph.starts[owner + 1]]
        for i in range(len(past.link)):
            if 64 * i + 64 <= row_length(graph, owner):
                past.link[i] = _earlier(times, 64 * i, time)
                continue
            past.link[i] = 0
            for x in range(64 * i, len(times)):
                past.link[i] |= (times[x] < time) << (x & 63)
        other = place(graph, owner, past.path[1])
        _fill_row(past, other)
        _intersect(past.link, past.rows[other], past.link)
    _intersect(past.link, past.link, past.node[COVERED])


@leaf
def _descend(past: Past, pivot: int, depth: int) -> None:
    """Go to the child for the vertex of `path[depth:]` that is added last; move it to `depth`."""
    graph, node, path = past.graph, past.node, past.path
    _fetch(past, pivot)
    _cover_star(node, past.rows[pivot])
    for i in range(depth, len(path)):
        while _has(node[REST], place(graph, path[0], path[i])):
            _next_layer(node, past.rows, past)
    last = -1
    for i in range(depth, len(path)):
        x = place(graph, path[0], path[i])
        if x > last and _has(node[LAYER], x):
            last, path[depth], path[i] = x, path[i], path[depth]
    for i in range(last >> 6):
        node[COVERED, i] |= node[LAYER, i]
    node[COVERED, last >> 6] |= node[LAYER, last >> 6] & ~(-1 << (last & 63))
    _fetch(past, last)
    _intersect(node[COVERED], past.rows[last], node[COVERED])


@leaf
def partner(past: Past, simplex: np.ndarray) -> tuple[int, int]:
    """The vertex whose join with `simplex` is matched with it, or CRITICAL or MATCHED_DOWN.

    Also returns a number d. The join's facets that keep `past.path[:d]` lie in the same cone and
    hold its pivot, so they are matched down.
    """
    graph, path = past.graph, past.path
    time = _lead_with_last_edge(past, simplex)
    pivot, depth = np.int64(past.pivots[time]), 2
    while pivot >= 0:
        latest = -1
        for vertex in path[depth:]:
            if vertex == pivot:
                return MATCHED_DOWN, depth
            latest = max(latest, edge_time(graph, pivot, vertex))
        if latest < time:
            return pivot, depth
        if depth == 2:
            _open_link(past, time)
        _descend(past, place(graph, path[0], pivot), depth)
        if _least(past.node[COVERED]) < 0:
            break
        pivot, depth = vertex_at(graph, path[0], _pivot(past.node, past.rows, past)), depth + 1
    return CRITICAL, depth
