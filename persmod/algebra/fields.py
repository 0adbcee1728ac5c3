"""The coefficient rings. A ring does the arithmetic, and its elements are plain numbers."""

from __future__ import annotations

import math
import reprlib
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache, cached_property
from numbers import Rational, Real
from typing import Any

from persmod._inputs import as_count, as_exact
from persmod.errors import InputError, InputTypeError

Scalar = Any  # an int, or a Fraction over QQ
Column = dict[int, Scalar]  # a sparse vector: its non-zero entries, by position

_TRIAL_DIVISION_LIMIT = 2**32
_TABLE_LIMIT = 2**16


def _rational(value: Any) -> Scalar:
    """An exact number, as an int if it is whole."""
    if type(value) is int:
        return value
    if isinstance(value, Rational):
        value = Fraction(int(value.numerator), int(value.denominator))
    elif isinstance(value, Real | Decimal):
        value = as_exact(value, "a coefficient")
    else:
        raise InputTypeError(f"a coefficient must be a real number, not {reprlib.repr(value)}")
    return _whole(value)


def _whole(value: Any) -> Scalar:
    return value.numerator if value.denominator == 1 else value


class Ring(ABC):
    """A ring of coefficients: `ZZ` or a `Field`. Calling it turns a number into an element.

    >>> import persmod as pm
    >>> pm.GF(5)(-1), pm.QQ(0.25), pm.ZZ.characteristic
    (4, Fraction(1, 4), 0)
    """

    characteristic: int

    @abstractmethod
    def __call__(self, value: Any) -> Scalar: ...

    @abstractmethod
    def from_integer(self, n: int) -> Scalar:
        """The sum of `n` ones, which in GF(p^k) is not the element numbered `n`.

        >>> import persmod as pm
        >>> pm.GF(4).from_integer(2), pm.GF(4)(2)
        (0, 2)
        """

    @abstractmethod
    def add(self, a: Scalar, b: Scalar) -> Scalar:
        """The sum of two elements.

        >>> import persmod as pm
        >>> pm.GF(5).add(3, 4)
        2
        """

    @abstractmethod
    def multiply(self, a: Scalar, b: Scalar) -> Scalar:
        """The product of two elements.

        >>> import persmod as pm
        >>> pm.GF(5).multiply(3, 4)
        2
        """

    def negate(self, a: Scalar) -> Scalar:
        """The additive inverse of an element.

        >>> import persmod as pm
        >>> pm.GF(5).negate(1)
        4
        """
        return self.multiply(self.from_integer(-1), a)

    def add_multiple(self, target: Column, scalar: Scalar, source: Mapping[int, Scalar]) -> None:
        """Add `scalar` times the sparse vector `source` to `target`, in place, keeping no zeros.

        >>> import persmod as pm
        >>> v = {0: 1, 2: 1}
        >>> pm.GF(3).add_multiple(v, 2, {1: 1, 2: 1})
        >>> v
        {0: 1, 1: 2}
        """
        for i, entry in source.items():
            if total := self.add(target.get(i, 0), self.multiply(scalar, entry)):
                target[i] = total
            else:
                target.pop(i, None)

    @abstractmethod
    def _latex(self) -> str: ...

    def _repr_latex_(self) -> str:
        return f"${self._latex()}$"


class Field(Ring):
    """A field: `QQ` or `GF(q)`, with its `characteristic` and its `order`.

    >>> import persmod as pm
    >>> pm.GF(9).characteristic, pm.GF(9).order, pm.QQ.order
    (3, 9, inf)
    """

    order: Any  # an int, or inf

    def divide(self, a: Scalar, b: Scalar) -> Scalar:
        """The quotient `a / b` of two elements.

        >>> import persmod as pm
        >>> pm.GF(5).divide(1, 2), pm.QQ.divide(1, 2)
        (3, Fraction(1, 2))
        """
        if not b:
            raise InputError(f"cannot divide by zero in {self}")
        return a if b == 1 else self._divide(a, b)

    @abstractmethod
    def _divide(self, a: Scalar, b: Scalar) -> Scalar: ...


class _Numbers(Ring):
    """The arithmetic of ZZ and QQ. Whole numbers stay ints, which are several times faster."""

    characteristic = 0

    def from_integer(self, n: int) -> Scalar:
        return n

    def add(self, a: Scalar, b: Scalar) -> Scalar:
        return _whole(a + b)

    def multiply(self, a: Scalar, b: Scalar) -> Scalar:
        return _whole(a * b)

    def add_multiple(self, target: Column, scalar: Scalar, source: Mapping[int, Scalar]) -> None:
        for i, entry in source.items():
            if total := target.get(i, 0) + scalar * entry:
                target[i] = total if type(total) is int else _whole(total)
            else:
                target.pop(i, None)

    def __reduce__(self) -> str:
        return repr(self)


class _Integers(_Numbers):
    def __call__(self, value: Any) -> Scalar:
        if (number := _rational(value)).denominator != 1:
            raise InputError(f"{value} is not an element of ZZ")
        return number

    def __repr__(self) -> str:
        return "ZZ"

    def _latex(self) -> str:
        return r"\mathbb{Z}"


class _Rationals(_Numbers, Field):
    order = math.inf

    def __call__(self, value: Any) -> Scalar:
        return _rational(value)

    def _divide(self, a: Scalar, b: Scalar) -> Scalar:
        return -a if b == -1 else _whole(Fraction(a, b))

    def __repr__(self) -> str:
        return "QQ"

    def _latex(self) -> str:
        return r"\mathbb{Q}"


ZZ: Ring = _Integers()
QQ: Field = _Rationals()


@dataclass(frozen=True, repr=False)
class _PrimeField(Field):
    characteristic: int
    order: int

    def __call__(self, value: Any) -> Scalar:
        number = _rational(value)
        if number.denominator % self.characteristic == 0:
            raise InputError(f"{value} is not an element of {self}: its denominator is zero there")
        return self.divide(*map(self.from_integer, number.as_integer_ratio()))

    def from_integer(self, n: int) -> Scalar:
        return n % self.characteristic

    def add(self, a: Scalar, b: Scalar) -> Scalar:
        return (a + b) % self.characteristic

    def multiply(self, a: Scalar, b: Scalar) -> Scalar:
        return a * b % self.characteristic

    def _divide(self, a: Scalar, b: Scalar) -> Scalar:
        return a * pow(b, -1, self.characteristic) % self.characteristic

    def add_multiple(self, target: Column, scalar: Scalar, source: Mapping[int, Scalar]) -> None:
        p = self.characteristic
        for i, entry in source.items():
            if total := (target.get(i, 0) + scalar * entry) % p:
                target[i] = total
            else:
                target.pop(i, None)

    def __repr__(self) -> str:
        return f"GF({self.order})"

    def _latex(self) -> str:
        return rf"\mathbb{{F}}_{{{self.order}}}"


@dataclass(frozen=True, repr=False)
class _ExtensionField(_PrimeField):
    """GF(p^k). The numbers below p are the prime field, whose arithmetic needs no galois."""

    modulus: int | None = None  # None is the Conway polynomial

    def __call__(self, value: Any) -> Scalar:
        number = _rational(value)
        if number.denominator != 1 or abs(number) >= self.order:
            raise InputError(
                f"{value} is not an element of {self}: "
                f"its elements are numbered 0 to {self.order - 1}, and may have a minus sign"
            )
        return number if number >= 0 else self.negate(-number)

    def add(self, a: Scalar, b: Scalar) -> Scalar:
        p = self.characteristic
        if p == 2:
            return a ^ b
        return (a + b) % p + (p * self.add(a // p, b // p) if a >= p or b >= p else 0)

    def multiply(self, a: Scalar, b: Scalar) -> Scalar:
        return self._times_power(a, b, 1)

    def _divide(self, a: Scalar, b: Scalar) -> Scalar:
        return self._times_power(a, b, -1)

    add_multiple = Ring.add_multiple

    def _times_power(self, a: int, b: int, exponent: int) -> int:
        p = self.characteristic
        if (a < p and b < p) or not (a and b):
            return a * pow(b, exponent, p) % p if a else 0
        if self.order > _TABLE_LIMIT:
            elements = galois_field(self)
            return int(elements(a) * elements(b) ** exponent)
        powers, logarithms = self._tables
        return powers[(logarithms[a] + exponent * logarithms[b]) % len(powers)]

    @cached_property
    def _tables(self) -> tuple[list[int], dict[int, int]]:
        import numpy as np

        powers = (galois_field(self).primitive_element ** np.arange(self.order - 1)).tolist()
        return powers, {element: n for n, element in enumerate(powers)}

    def __repr__(self) -> str:
        return f"GF({self.order}{f', modulus {self.modulus}' if self.modulus else ''})"


@cache
def galois_field(ring: Ring) -> Any:
    """The galois package's class for a finite field."""
    if not isinstance(ring, _PrimeField):
        raise InputError(f"galois has only finite fields, and {ring} is not one")
    import galois

    try:
        return galois.GF(ring.order, irreducible_poly=getattr(ring, "modulus", None))
    except LookupError:
        raise InputError(
            f"no Conway polynomial is known for {ring}: pass GF a galois field of that order"
        ) from None


@cache
def _field_of_order(order: int) -> Field:
    if order < _TRIAL_DIVISION_LIMIT:
        p = next((d for d in range(2, math.isqrt(order) + 1) if order % d == 0), order)
        is_prime_power = order > 1 and p ** round(math.log(order, p)) == order
    else:
        import sympy

        p = int((sympy.perfect_power(order) or (order, 1))[0])
        is_prime_power = sympy.isprime(p)
    if not is_prime_power:
        raise InputError(f"no field has order {order}: the order must be a power of a prime")
    return _PrimeField(p, p) if p == order else _ExtensionField(p, order)


def is_galois_field(value: Any) -> bool:
    """Whether `value` is a field made by the galois package."""
    return isinstance(value, type) and hasattr(value, "irreducible_poly")


def GF(order: Any) -> Field:
    """The finite field with `order` elements, or the one that a galois field stands for.

    The elements of GF(p) are 0, ..., p - 1. Those of GF(p^k) are numbered as in galois: the
    digits of the number in base p are the coefficients of a polynomial in the generator.

    >>> import persmod as pm
    >>> pm.GF(7).multiply(3, 5)
    1
    >>> pm.GF(6)
    Traceback (most recent call last):
    persmod.errors.InputError: no field has order 6: the order must be a power of a prime
    """
    if not is_galois_field(order):
        return _field_of_order(as_count(order, "the order of a field"))
    field, polynomial = _field_of_order(order.order), order.irreducible_poly
    if order.degree > 1:
        try:
            is_standard = polynomial.is_conway()
        except LookupError:
            is_standard = False
        if not is_standard:
            return _ExtensionField(field.characteristic, field.order, int(polynomial))
    return field


def as_ring(value: Any, name: str = "field") -> Ring:
    """`value` as a field or ZZ. A galois field is accepted.

    >>> import persmod as pm
    >>> pm.algebra.as_ring(pm.ZZ)
    ZZ
    """
    if isinstance(value, Ring):
        return value
    if is_galois_field(value):
        return GF(value)
    raise InputTypeError(f"{name} must be a field such as QQ or GF(2), not {reprlib.repr(value)}")


def as_field(value: Any, name: str = "field") -> Field:
    """`value` as a field. A galois field is accepted, and ZZ is refused.

    >>> import persmod as pm
    >>> pm.algebra.as_field(pm.ZZ)
    Traceback (most recent call last):
    persmod.errors.InputError: this needs a field, such as QQ or GF(2), and ZZ is not one
    """
    ring = as_ring(value, name)
    if not isinstance(ring, Field):
        raise InputError(f"this needs a field, such as QQ or GF(2), and {ring} is not one")
    return ring


def require_same_ring(first: Ring, second: Ring, what: str) -> None:
    """Refuse to combine `what`, such as "the matrices", over two different rings."""
    if first is not second and first != second:
        raise InputError(f"{what} are over different fields, {first} and {second}")
