"""The persistence pairs of a Rips filtration, degree by degree, from its critical simplices."""

from __future__ import annotations

import numpy as np

from persmod._compiled.components import elder_merges
from persmod._compiled.rips_classes import (
    DEATHS,
    LENGTH,
    SIMPLICES,
    TERMS,
    Classes,
    index_simplices,
    pack_terms,
    reduce_boundaries,
)
from persmod._memory import require_memory
from persmod._progress import STOP
from persmod.filtrations.cells import Pairs
from persmod.filtrations.rips_critical import Matching
from persmod.filtrations.rips_distances import ADVICE, Distances
from persmod.filtrations.rips_edges import OrderedEdges


def rips_pairs(distances: Distances, threshold: float, max_degree: int, p: int) -> dict[int, Pairs]:
    """The pairs over GF(p), as diameters. Degrees that have no critical simplex may be left out."""
    edges = OrderedEdges(distances, threshold)
    matching, m = Matching(edges.graph), len(edges.graph.edges)
    critical = matching.critical(2, 0, m)
    pairs, creators = _components(edges, critical)
    found = {0: pairs}
    for degree in range(1, max_degree + 1):
        if matching.is_settled() and not len(creators):
            break
        reduction = _Reduction(matching, creators, p)
        if degree < max_degree:
            critical = matching.critical(degree + 2, 0, m)
            creators = critical[~reduction.enter(critical)]
        else:
            reduction.enter_while_needed()
        found[degree] = reduction.pairs(edges)
    return found


def _components(edges: OrderedEdges, critical: np.ndarray) -> tuple[Pairs, np.ndarray]:
    """The pairs of degree 0, and the critical edges that join no two components."""
    ends = np.sort(edges.points[critical[:, 1:]]).astype(np.int32)
    death = elder_merges(len(edges.points), ends)[0]
    dies = death >= 0
    merges = death[dies]
    bars, destroyers = np.zeros((len(death), 2)), np.zeros((len(death), 2), np.int32)
    bars[:, 1] = np.inf
    bars[dies, 1], destroyers[dies] = edges.lengths(critical[merges, 0]), ends[merges]
    loops = np.ones(len(critical), bool)
    loops[merges] = False
    return Pairs(bars, np.arange(len(death))[:, None], destroyers), critical[loops]


class _Reduction:
    """The classes of one degree, which critical cofaces end. Rows are a time and then vertices."""

    def __init__(self, matching: Matching, creators: np.ndarray, p: int) -> None:
        self._matching, self._creators = matching, creators
        n, self._size = len(creators), creators.shape[1] - 1
        keys = -(-n // 64) if p == 2 else n
        living, touched = np.full(keys, -1), np.full(keys + 1, -1)
        if p == 2 and n % 64:
            living[-1] = 2 ** (n % 64) - 1
        touched[keys] = keys
        room = 2 * n + 64 * self._size
        self._classes = Classes(
            p,
            births=creators[:, 0].copy(),
            destroyers=np.full((n, self._size + 2), -1, np.int32),
            living=living,
            total=np.zeros(keys, np.int64),
            touched=touched,
            counts=np.array([n + 1, 0, 0, 0]),
            coface=np.empty(self._size + 1, np.int64),
            **self._simplex_arrays(creators[:, 1:], np.zeros((n, 3), np.int64), room),
            terms=np.empty((2 * room, 2), np.int64),
        )
        index_simplices(self._classes)

    def enter(self, cofaces: np.ndarray) -> np.ndarray:
        """Let the next critical cofaces enter, and say which of them end a class."""
        ends, past = np.zeros(len(cofaces), bool), self._matching.past(self._size)

        def job(pulse: np.ndarray) -> None:
            done = reduce_boundaries(self._classes, past, cofaces, ends, pulse)
            while done < len(cofaces) and not pulse[STOP]:
                self._make_room()
                done += reduce_boundaries(self._classes, past, cofaces[done:], ends[done:], pulse)

        if len(cofaces):
            label = f"reducing degree {self._size - 1}"
            self._matching.run(label, int(cofaces[-1, 0]), self._size + 1, [job])
        return ends

    def enter_while_needed(self) -> None:
        """List and enter cofaces only until every class has died: often few edges are needed."""
        births, m = self._classes.births, len(self._matching.graph.edges)
        start = 0
        while start < m and self._classes.counts[DEATHS] < len(births):
            stop = min(m, max(start, int(births[-1])) * 3 // 2 + 1024)
            self.enter(self._matching.critical(self._size + 1, start, stop))
            start = stop

    def pairs(self, edges: OrderedEdges) -> Pairs:
        creators, destroyers = self._creators, self._classes.destroyers
        bars = edges.lengths(np.column_stack([creators[:, 0], destroyers[:, 0]]))
        bars[destroyers[:, 0] < 0, 1] = np.inf
        return Pairs(bars, *(np.sort(edges.points[rows[:, 1:]]) for rows in (creators, destroyers)))

    def _make_room(self) -> None:
        classes = self._classes
        count = classes.counts[SIMPLICES]
        if 4 * count > 3 * len(classes.simplices):
            arrays = self._simplex_arrays(
                classes.simplices[:count], classes.formulas[:count], 3 * count
            )
            classes = classes._replace(**arrays)
            index_simplices(classes)
        if 2 * (classes.counts[TERMS] + len(classes.total)) > len(classes.terms):
            used = classes.formulas[:count, LENGTH].clip(0).sum()
            room = 3 * used + count + 4 * len(classes.total) + 64 * self._size
            self._require(16 * room)
            terms = np.empty((room, 2), np.int64)
            pack_terms(classes, terms)
            classes = classes._replace(terms=terms)
        self._classes = classes

    def _simplex_arrays(
        self, simplices: np.ndarray, formulas: np.ndarray, room: int
    ) -> dict[str, np.ndarray]:
        """The arrays of `Classes` that grow with the simplices met, holding these so far."""
        self._require(room * (4 * self._size + 56))
        arrays = {
            "simplices": np.empty((room, self._size), np.int32),
            "formulas": np.zeros((room, 3), np.int64),
            "stack": np.empty((room, 2), np.int64),
            "slots": np.full(2 ** int(3 * room // 2).bit_length(), -1, np.int32),
        }
        arrays["simplices"][: len(simplices)] = simplices
        arrays["formulas"][: len(formulas)] = formulas
        return arrays

    def _require(self, size: int) -> None:
        job = f"reducing degree {self._size - 1} of this Rips filtration"
        require_memory(size, job, ADVICE)
