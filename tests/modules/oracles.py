"""Checks that use the definitions alone."""

import persmod as pm

FIELDS = [pm.QQ, pm.GF(2), pm.GF(5), pm.GF(4)]


def rechecked(f):
    """The morphism built again from its matrices, which checks every square."""
    return pm.ModuleMorphism(f.source, f.target, list(f.components))


def rechecked_interleaving(found):
    forward, backward = (list(f.components) for f in (found.forward, found.backward))
    return pm.Interleaving(found.source, found.target, found.eps, forward, backward)
