"""Linear algebra by brute force."""

from itertools import product


def all_vectors(field, length):
    return [list(v) for v in product(range(field.order), repeat=length)]


def vectors_of(subspace):
    """Every vector of a subspace over a finite field."""
    return {tuple(subspace.basis @ c) for c in all_vectors(subspace.field, subspace.dim)}
