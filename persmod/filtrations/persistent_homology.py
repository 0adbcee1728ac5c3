"""The homology of a filtration as a persistence module, with a cycle for each bar."""

from __future__ import annotations

from persmod.algebra.fields import Field
from persmod.filtrations.contract import FilteredComplex
from persmod.modules.module import PersistenceModule


def homology_module(F: FilteredComplex, degree: int, field: Field) -> PersistenceModule:
    """The module whose basis at each value is the classes of the `F.cycles` then alive."""
    return PersistenceModule.from_barcode(F.barcode(field), degree)
