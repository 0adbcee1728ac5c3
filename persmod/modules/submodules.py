"""Submodules and quotient modules, with their maps."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from persmod.algebra.fields import Column
from persmod.algebra.matrix import Matrix
from persmod.algebra.reading import as_instance, as_list, read_vector
from persmod.algebra.spaces import Quotient, Subspace
from persmod.errors import InputError, InputTypeError
from persmod.modules.diagrams import Diagram
from persmod.modules.module import PersistenceModule
from persmod.modules.morphisms import ModuleMorphism
from persmod.modules.timeline import Exact


def _read_generators(module: PersistenceModule, generators: Any) -> dict[Exact, list[Column]]:
    found = defaultdict(list)
    for i, generator in enumerate(as_list(generators, "generators")):
        try:
            if len(pair := as_list(generator, "it")) != 2:
                raise InputError("it must be a (value, vector) pair")
            time = module._timeline.time_of(pair[0], "its value", finite=True)
            found[time].append(read_vector(pair[1], module._dim(time), module.field))
        except (InputError, InputTypeError) as error:
            raise type(error)(f"generators[{i}]: {error}") from None
    return found


class Submodule(PersistenceModule):
    """A subspace at each value of the module `ambient`, kept by its structure maps.

    It is spanned by `generators`, which are (value, vector) pairs, and all their images.

    >>> import persmod as pm
    >>> M = pm.PersistenceModule.from_bars([(0, 2), (0, 3)])
    >>> pm.modules.Submodule(M, [(1, [1, 1])]).barcode()
    Barcode over QQ, upward
      H0: [1, 3)
    """

    ambient: PersistenceModule
    _subspaces: Sequence[Subspace]

    def __init__(self, ambient: PersistenceModule, generators: Any) -> None:
        new = _read_generators(as_instance(ambient, "ambient", PersistenceModule), generators)
        times = ambient._timeline.with_times([*ambient._timeline.times, *new]).times
        subspaces: list[Subspace] = []
        for i, time in enumerate(times):
            blocks = [ambient._between(times[i - 1], time) @ subspaces[-1].basis] if i else []
            blocks.append(Matrix._unchecked(new[time], ambient._dim(time), ambient.field))
            subspaces.append(Matrix.hstack(blocks).image())
        vars(self).update(vars(self._of_subspaces(ambient, times, subspaces)))

    @staticmethod
    def _of_subspaces(
        ambient: PersistenceModule, times: Sequence[Exact], subspaces: Sequence[Subspace]
    ) -> Submodule:
        timeline = ambient._timeline.with_times(times)
        steps = zip(subspaces, ambient._on(timeline).maps, subspaces[1:], strict=False)
        maps = [after.coordinates(A @ before.basis) for before, A, after in steps]
        diagram = Diagram(ambient.field, [space.dim for space in subspaces], maps)
        submodule = object.__new__(Submodule)
        submodule._fill(timeline, diagram, ambient.degree)
        vars(submodule).update(ambient=ambient, _subspaces=subspaces)
        return submodule

    @cached_property
    def inclusion(self) -> ModuleMorphism:
        """The morphism from the submodule into the ambient module.

        >>> import persmod as pm
        >>> pm.PersistenceModule.from_bars([(0, 2)]).submodule([(1, [1])]).inclusion.is_injective()
        True
        """
        position = self._timeline.position
        return ModuleMorphism._of(self, self.ambient, lambda t: self._subspaces[position(t)].basis)


class QuotientModule(PersistenceModule):
    """The quotient `ambient / submodule`, taken at each value.

    >>> import persmod as pm
    >>> M = pm.PersistenceModule.from_bars([(0, 2), (0, 3)])
    >>> (M / M.submodule([(1, [1, 1])])).barcode()
    Barcode over QQ, upward
      H0: [0, 2), [0, 1)
    """

    ambient: PersistenceModule
    _quotients: Sequence[Quotient]

    def __init__(self, ambient: PersistenceModule, submodule: Submodule) -> None:
        if as_instance(submodule, "the divisor of a quotient", Submodule).ambient != ambient:
            raise InputError(
                "the divisor of a quotient must be a submodule of the module it divides"
            )
        ambient, timeline = submodule.ambient, submodule._timeline
        quotients = [space.ambient / space for space in submodule._subspaces]
        steps = zip(quotients, ambient._on(timeline).maps, quotients[1:], strict=False)
        maps = [after.class_of(A @ before.representatives) for before, A, after in steps]
        diagram = Diagram(ambient.field, [space.dim for space in quotients], maps)
        self._fill(timeline, diagram, ambient.degree)
        vars(self).update(ambient=ambient, _quotients=quotients)

    @cached_property
    def projection(self) -> ModuleMorphism:
        """The morphism from the ambient module onto the quotient.

        >>> import persmod as pm
        >>> M = pm.PersistenceModule.from_bars([(0, 2)])
        >>> (M / M.submodule([(1, [1])])).projection.kernel().barcode()[0]
        array([[1., 2.]])
        """
        maps, position = [space.projection for space in self._quotients], self._timeline.position
        return ModuleMorphism._of(self.ambient, self, lambda t: maps[position(t)].matrix)
