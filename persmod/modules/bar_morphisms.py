"""Morphisms held as one matrix on bars, whose size does not depend on the number of values."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from persmod.algebra.fields import Column
from persmod.algebra.matrix import Matrix
from persmod.algebra.sparse import combination
from persmod.modules.module import PersistenceModule
from persmod.modules.morphisms import ModuleMorphism
from persmod.modules.timeline import Exact


class BarMorphism(ModuleMorphism):
    """The morphism that sends each bar of the source to one of `columns`, on those of the target.

    A component is the part on the living bars, and is worked out when it is asked for. An entry
    from [b, d) to [b', d') needs b' <= b and d' <= d. The modules must be cut off alike.
    """

    def __init__(
        self, source: PersistenceModule, target: PersistenceModule, columns: Mapping[int, Column]
    ) -> None:
        vars(self).update(source=source, target=target, _columns=columns)

    @classmethod
    def of_pairs(
        cls, source: PersistenceModule, target: PersistenceModule, pairs: Iterable[tuple[int, int]]
    ) -> BarMorphism:
        """The morphism that sends the first bar of each pair to the second."""
        return cls(source, target, {i: {j: 1} for i, j in pairs})

    @classmethod
    def bar_by_bar(cls, source: PersistenceModule, target: PersistenceModule) -> BarMorphism:
        """The morphism that sends each bar to the one with the same number."""
        return cls.of_pairs(source, target, enumerate(range(len(source._bars))))

    def _at(self, time: Exact) -> Matrix:
        ours, theirs = self.source._diagram, self.target._diagram
        i, j = self.source._timeline.position(time), self.target._timeline.position(time)
        rows = {bar: row for row, bar in enumerate(theirs.intervals.alive(j))}
        columns = [
            {rows[other]: c for other, c in self._columns.get(bar, {}).items() if other in rows}
            for bar in ours.intervals.alive(i)
        ]
        return ours.before(i, theirs.after(j, Matrix._unchecked(columns, len(rows), ours.field)))

    def shift(self, eps: Any) -> ModuleMorphism:
        return BarMorphism(self.source.shift(eps), self.target.shift(eps), self._columns)

    def _after(self, first: ModuleMorphism) -> ModuleMorphism:
        if not (isinstance(first, BarMorphism) and first.target._has_bars_of(self.source)):
            return super()._after(first)
        ours, field = defaultdict(dict, self._columns), self.source.field
        columns = {bar: combination(ours, x, field) for bar, x in first._columns.items()}
        return BarMorphism(first.source, self.target, columns)
