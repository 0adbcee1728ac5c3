"""Simplicial complexes."""

from persmod.topology.constructions import Constructions


class SimplicialComplex(Constructions):
    """A finite family of simplices that is closed under faces."""
