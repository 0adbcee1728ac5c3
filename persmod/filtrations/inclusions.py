"""The image, kernel and cokernel of the map on homology that an inclusion of filtrations induces.

With Z for cycles and B for boundaries, at each value they are

    image = Z(F) / (Z(F) & B(G)),  kernel = (Z(F) & B(G)) / B(F),  cokernel = Z(G) / (Z(F) + B(G)).

Each is generators modulo relations, so one reduction gives its bars (Cohen-Steiner, Edelsbrunner,
Harer and Morozov, "Persistent homology for kernels, images, and cokernels", 2009).
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from persmod.algebra.echelon import Echelon
from persmod.algebra.fields import Column, Field, as_field
from persmod.algebra.reading import as_instance
from persmod.barcodes.barcode import Barcode
from persmod.errors import InputError
from persmod.filtrations.cells import is_small
from persmod.filtrations.contract import GF2, FilteredComplex
from persmod.filtrations.faces import faces_of
from persmod.filtrations.ordered import OrderedComplex
from persmod.filtrations.pairing import boundary_columns, completed, image_pairs, positions


@dataclass(frozen=True)
class FiltrationInclusion:
    """The inclusion of `source` in `target`, where every simplex enters the target no later.

    The target may have more simplices. Vertices are matched by their labels. The barcodes cover
    the degrees and the values that both filtrations do.

    >>> import persmod as pm
    >>> F = pm.Filtration({(0,): 0, (1,): 1, (0, 1): 5})
    >>> G = pm.Filtration({(0,): 0, (1,): 0, (0, 1): 3})
    >>> pm.FiltrationInclusion(F, G).image_barcode()
    Barcode over GF(2), upward
      H0: [0, inf), [1, 3)
    >>> pm.FiltrationInclusion(G, F)
    Traceback (most recent call last):
    persmod.errors.InputError: not an inclusion: the simplex (1,) enters the source at 0.0, but the
    target only at 1.0
    """

    source: FilteredComplex
    target: FilteredComplex

    def __post_init__(self) -> None:
        for name in "source", "target":
            as_instance(getattr(self, name), name, FilteredComplex)  # type: ignore[type-abstract]
        if self.source.direction != self.target.direction:
            raise InputError(
                f"the source runs {self.source.direction}ward and the target "
                f"{self.target.direction}ward: an inclusion needs one direction"
            )
        self._pair(GF2)

    def image_barcode(self, field: Any = GF2) -> Barcode:
        """The barcode of the classes of the target that come from the source.

        >>> import persmod as pm
        >>> X = [[0, 0], [8, 0], [4, 8]]
        >>> pm.FiltrationInclusion(pm.cech(X), pm.rips(X)).image_barcode().degrees
        (0,)
        """
        return self._barcode(_Pair.image, field)

    def kernel_barcode(self, field: Any = GF2) -> Barcode:
        """The barcode of the classes of the source that vanish in the target.

        >>> import persmod as pm
        >>> X = [[0, 0], [8, 0], [4, 8]]
        >>> pm.FiltrationInclusion(pm.cech(X), pm.rips(X)).kernel_barcode()[1].round(3)
        array([[4.472, 5.   ]])
        """
        return self._barcode(_Pair.kernel, field)

    def cokernel_barcode(self, field: Any = GF2) -> Barcode:
        """The barcode of the homology of the target modulo the classes from the source.

        >>> import persmod as pm
        >>> F, G = pm.cubical([0, 5, 2]), pm.cubical([0, 5, 1])
        >>> pm.FiltrationInclusion(F, G).cokernel_barcode()[0]
        array([[1., 2.]])
        """
        return self._barcode(_Pair.cokernel, field)

    @property
    def _max_degree(self) -> int:
        both = self.source, self.target
        known = [F.max_degree for F in both if not F._complete]
        return min(known) if known else max(F.max_degree for F in both)

    @cached_property
    def _pairs(self) -> dict[float, _Pair]:
        """Those that have been laid out, by the value at which they stop."""
        return {}

    def _pair(self, field: Field) -> _Pair:
        """The two complexes, as far as the homology of either changes."""
        F, G = self.source, self.target
        ends = (H._end if is_small(H._size()) else H._settled(field) for H in (F, G))
        until = F._cut(G._cut(max(ends, key=lambda end: F._sign * end)))
        if until not in self._pairs:
            self._pairs[until] = _Pair(F, G, self._max_degree, until)
        return self._pairs[until]

    def _barcode(self, part: Callable[[_Pair, Field], list[np.ndarray]], field: Any) -> Barcode:
        F, G, field = self.source, self.target, as_field(field)
        coarser = max(F, G, key=lambda H: H._resolution)
        bars = {
            degree: G._exactly(F._exactly(ends[coarser._resolved(ends)]))
            for degree, ends in enumerate(part(self._pair(field), field))
        }
        return Barcode(
            {self._max_degree: ()} | bars,
            direction=F.direction,
            field=field,
            scale=F.scale if F.scale == G.scale else None,
            threshold=F._cut(G._end),
        )


class _Pair:
    """The ordered complexes F and G, and for each k the `places` in G of the k-cells of F."""

    def __init__(
        self, source: FilteredComplex, target: FilteredComplex, degree: int, until: float
    ) -> None:
        self.F, self.G = (
            OrderedComplex.of_simplices(H._skeleton(degree + 1, until), degree, H._sign)
            for H in (source, target)
        )
        own, theirs = self.F.cells[0].rows[:, 0], self.G.cells[0].rows[:, 0]
        number = dict(zip(target._labels(theirs), theirs.tolist(), strict=True))
        vertex = np.empty(own.max(initial=0) + 1, np.int32)
        vertex[own] = [number.get(label, -1) for label in source._labels(own)]
        dimensions = range(max(len(self.F.cells), len(self.G.cells)))
        self.places = [self._find(k, vertex, source) for k in dimensions]

    def _find(self, k: int, vertex: np.ndarray, source: FilteredComplex) -> np.ndarray:
        own, theirs, sign = self.F.layer(k), self.G.layer(k), self.F.sign
        places = faces_of(vertex[own.rows], k + 1, theirs.rows)[1][:, 0]
        entries = np.append(theirs.values, sign * np.inf)[np.minimum(places, len(theirs.rows))]
        for i in np.flatnonzero(sign * entries > sign * own.values)[:1]:
            late = f"the target only at {entries[i]}" if np.isfinite(entries[i]) else None
            raise InputError(
                f"not an inclusion: the simplex {source._simplices(own.rows[[i]])[0]!r} enters the "
                f"source at {own.values[i]}, but {late or 'is not in the target then'}"
            )
        return places

    def image(self, field: Field) -> list[np.ndarray]:
        G, bars = self.G, []
        n, p = len(G.cells[0].rows), field.characteristic
        for k, (creators, ends) in enumerate(image_pairs(n, G.faces, self.places, G.max_degree, p)):
            births = self.F.layer(k).values[self._order(k)[creators]]
            bars.append(np.column_stack([births, G.ends(k, ends)]))
        return bars

    def kernel(self, field: Field) -> list[np.ndarray]:
        """Reduced with its rows in the order of F, the boundary matrix of G gives generators."""
        F, G, bars = self.F, self.G, []
        p = field.characteristic
        for k, (ours, theirs) in enumerate(zip(F.pairing(p), G.pairing(p), strict=False)):
            killers, fillers = (np.sort(ends[ends >= 0]) for _, ends in (theirs, ours))
            columns = boundary_columns(self._order(k)[G.facets(k + 1)[killers]], field)
            boundaries, entries = Echelon(field, columns), F.layer(k).values
            births = {
                j: max(entries[low], G.cells[k + 1].values[killers[j]], key=lambda t: F.sign * t)
                for low, j in boundaries.pivots.items()
                if low < len(entries)
            }
            order = sorted(births, key=lambda j: F.sign * births[j])
            row = {j: i for i, j in enumerate(order)}
            relations = (
                {row[j]: entry for j, entry in boundaries.reduce(column)[1].items()}
                for column in boundary_columns(F.facets(k + 1)[fillers], field)
            )
            generators = {row[j]: birth for j, birth in births.items()}
            bars.append(self._quotient(generators, relations, F.ends(k, fillers), field))
        return bars

    def cokernel(self, field: Field) -> list[np.ndarray]:
        """A cycle of G is known by its last cell. Of Z(F), only the cycles of bars add to B(G)."""
        F, G, bars = self.F, self.G, []
        ours = F.pairing(field.characteristic)
        for k, (creators, ends) in enumerate(G.pairing(field.characteristic)):
            killers = np.sort(ends[ends >= 0])
            relations, values = (
                boundary_columns(G.facets(k + 1)[killers], field),
                G.ends(k, killers),
            )
            if k < len(ours):
                place = self.places[k].tolist()
                relations += [{place[i]: x for i, x in z.items()} for z in F.cycles(k, ours, field)]
                values = np.append(values, F.bars(k, *ours[k])[0][:, 0])
            order = np.argsort(G.sign * values, kind="stable")
            generators = dict(zip(creators.tolist(), G.cells[k].values[creators], strict=True))
            relations = [relations[j] for j in order]
            bars.append(self._quotient(generators, relations, values[order], field))
        return bars

    def _order(self, k: int) -> np.ndarray:
        """For each k-cell of G its number in F. Those that F lacks are numbered after the rest."""
        return positions(completed(self.places[k], len(self.G.layer(k).rows)))

    def _quotient(
        self,
        births: dict[int, float],
        relations: Iterable[Column],
        values: np.ndarray,
        field: Field,
    ) -> np.ndarray:
        """The bars of generators modulo relations, both in order: each ends its youngest term."""
        ends, never = Echelon(field, relations).pivots, self.G.sign * np.inf
        bars = [(birth, values[ends[i]] if i in ends else never) for i, birth in births.items()]
        return np.reshape(bars, (-1, 2))
