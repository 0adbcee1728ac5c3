"""Exact linear algebra: fields, matrices, reductions, spaces and linear maps."""

from persmod.algebra.fields import GF, QQ, ZZ, Field, Ring, as_field, as_ring

__all__ = ["GF", "QQ", "ZZ", "Field", "Ring", "as_field", "as_ring"]
