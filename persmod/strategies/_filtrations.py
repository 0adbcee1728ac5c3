"""Strategies for filtrations."""

from __future__ import annotations

from itertools import combinations

from hypothesis import strategies as st

from persmod._inputs import as_choice, as_count
from persmod.filtrations.explicit import Filtration
from persmod.strategies._topology import simplicial_complexes


@st.composite
def filtrations(
    draw: st.DrawFn,
    *,
    max_vertices: int = 6,
    max_dim: int = 3,
    max_delay: int = 3,
    direction: str | None = None,
) -> Filtration:
    """Filtered simplicial complexes with whole values, which often tie.

    Each simplex enters at most `max_delay` after the last of its faces. Both directions are drawn
    unless `direction` is "up" or "down".

    >>> from hypothesis import find
    >>> from persmod import strategies
    >>> F = find(strategies.filtrations(), lambda F: len(F.barcode()[1]) > 0)
    >>> F.complex.dim
    1
    """
    delays = st.integers(0, as_count(max_delay, "max_delay"))
    direction = as_choice(direction, "direction", ("up", "down", None))
    direction = direction or draw(st.sampled_from(["up", "down"]))
    times: dict[tuple[int, ...], int] = {}
    for simplex in draw(simplicial_complexes(max_vertices=max_vertices, max_dim=max_dim)):
        facets = combinations(simplex, len(simplex) - 1)
        times[simplex] = max(times.get(facet, 0) for facet in facets) + draw(delays)
    if direction == "down":
        last = max(times.values(), default=0)
        times = {simplex: last - time for simplex, time in times.items()}
    return Filtration(times, direction=direction)
