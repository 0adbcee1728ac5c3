import pickle
import subprocess
import sys
from fractions import Fraction
from itertools import product

import galois
import numpy as np
import pytest

import persmod as pm


@pytest.mark.parametrize("order", [2, 4, 8, 9])
def test_arithmetic_is_that_of_galois(order):
    ours, theirs = pm.GF(order), galois.GF(order)
    for a, b in product(range(order), repeat=2):
        x, y = theirs(a), theirs(b)
        assert (ours.add(a, b), ours.multiply(a, b), ours(-a)) == (int(x + y), int(x * y), int(-x))
        assert not b or ours.divide(a, b) == int(x / y)


def test_a_field_too_large_for_tables():
    field = pm.GF(2**17)
    assert field.multiply(field.divide(12345, 99999), 99999) == 12345
    assert field.multiply(2, 4) == 8


def test_a_galois_field_keeps_its_polynomial():
    other = galois.GF(8, irreducible_poly="x^3 + x^2 + 1")
    assert pm.GF(galois.GF(8)) == pm.GF(8) != pm.GF(other)
    assert (pm.GF(8).multiply(2, 4), pm.GF(other).multiply(2, 4)) == (3, 5)
    assert pm.Matrix([[1]], galois.GF(2)).field == pm.GF(2)


@pytest.mark.parametrize("p", [131, 257, 2**31 - 1, 2**89 - 1])
def test_large_primes(p):
    assert pm.GF(p).multiply(pm.GF(p)(Fraction(1, 7)), 7) == 1


@pytest.mark.parametrize("order", [0, 1, 6, 12, 36, 2**64 + 1, 6**40])
def test_orders_of_no_field_are_refused(order):
    with pytest.raises(pm.InputError, match="power of a prime"):
        pm.GF(order)


def test_floats_are_decimals_and_whole_numbers_are_ints():
    assert pm.QQ(0.1) == pm.QQ(np.float32(0.1)) == Fraction(1, 10)
    assert type(pm.QQ(2.0)) is type(pm.QQ(np.int8(2))) is type(pm.QQ.divide(4, 2)) is int


@pytest.mark.parametrize(
    "ring, value", [(pm.ZZ, 0.5), (pm.GF(2), 0.5), (pm.GF(4), 4), (pm.QQ, np.nan), (pm.QQ, "1")]
)
def test_non_elements_are_refused(ring, value):
    with pytest.raises(pm.PersmodError):
        ring(value)


def test_rings_survive_pickling():
    rings = [pm.QQ, pm.ZZ, pm.GF(2), pm.GF(4)]
    assert pickle.loads(pickle.dumps(rings)) == rings
    assert len(set(rings)) == 4


def test_small_examples_load_no_heavy_library():
    code = (
        "import sys, persmod as pm\n"
        "for ring in pm.QQ, pm.ZZ, pm.GF(2**31 - 1), pm.GF(9):\n"
        "    pm.Matrix([[1, -1], [1, 1]], ring).rank()\n"
        "print({'sympy', 'galois', 'numba', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_large_field_multiplies_as_galois_does():
    a = galois.GF(2**17).Random((5, 5), seed=1)
    a[0] = 0
    A = pm.Matrix(a)
    assert (A @ A).tolist() == (a[:, :, None] * a).sum(axis=1).tolist()
    assert A.kernel().dim == 1 and A @ A.kernel().basis == 0
