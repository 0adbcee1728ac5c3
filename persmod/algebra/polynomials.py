"""Polynomials over GF(p) modulo an irreducible one. Each is a number, read in base p."""

from __future__ import annotations

from functools import lru_cache

_REMEMBERED = 2**16  # enough for the whole multiplication table of GF(256)


def _coefficients(a: int, p: int) -> list[int]:
    """From the constant term up."""
    digits = []
    while a:
        a, digit = divmod(a, p)
        digits.append(digit)
    return digits


@lru_cache(_REMEMBERED)
def product(a: int, b: int, p: int, modulus: int) -> int:
    """The remainder of `a` times `b`."""
    left, right, (*lower, lead) = (_coefficients(x, p) for x in (a, b, modulus))
    total = [0] * (len(left) + len(right))
    for i, x in enumerate(left):
        for j, y in enumerate(right, i):
            total[j] += x * y
    while len(total) > len(lower):
        quotient = total.pop() * pow(lead, -1, p) % p
        for j, y in enumerate(lower, len(total) - len(lower)):
            total[j] -= quotient * y
    return sum(c % p * p**i for i, c in enumerate(total))


@lru_cache(_REMEMBERED)
def inverse(a: int, p: int, modulus: int) -> int:
    """The power q - 2 of `a`, in the field of q elements."""
    power, order = 1, p ** (len(_coefficients(modulus, p)) - 1)
    for digit in f"{order - 2:b}":
        power = product(power, power, p, modulus)
        power = product(power, a, p, modulus) if digit == "1" else power
    return power
