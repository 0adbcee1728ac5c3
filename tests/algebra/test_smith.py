import math
import random

from hypothesis import given
from hypothesis import strategies as st
from sympy import ZZ
from sympy.matrices.normalforms import invariant_factors

import persmod as pm
from persmod import strategies


def check_smith_form(A):
    S = A.smith_form()
    assert S.left @ A @ S.right == S.diagonal
    assert abs(S.left.determinant()) == abs(S.right.determinant()) == 1
    assert S.invariant_factors == A.invariant_factors()
    return S


@given(strategies.matrices(field=pm.ZZ), st.lists(st.integers(1, 12), min_size=4, max_size=4))
def test_smith_form_agrees_with_sympy(A, weights):
    n = A.shape[1]
    A = A @ pm.Matrix.from_columns([{j: weights[j]} for j in range(n)], n, pm.ZZ)
    S = check_smith_form(A)
    expected = invariant_factors(A.to_sympy(), ZZ) if all(A.shape) else ()
    assert S.invariant_factors == tuple(abs(d) for d in expected if d)
    assert [A, *(after for _, after in S.trace())][-1] == S.diagonal


def test_diagonal_entries_are_made_to_divide_each_other():
    A = pm.Matrix.block_diagonal([pm.Matrix([[d]], pm.ZZ) for d in (15, -10, 0, 6, 4)])
    assert check_smith_form(A).invariant_factors == (1, 2, 30, 60)


def test_torsion_beyond_64_bits():
    rng = random.Random(0)
    A = pm.Matrix([[rng.randint(-9, 9) for _ in range(25)] for _ in range(25)], pm.ZZ)
    assert math.prod(check_smith_form(A).invariant_factors) == abs(A.determinant()) > 2**64


@given(
    strategies.matrices(field=pm.ZZ, shape=(3, 3)), strategies.matrices(field=pm.ZZ, shape=(3, 1))
)
def test_integral_solutions(A, b):
    # b is in the lattice of the columns exactly when adding it changes no invariant factor.
    solvable = pm.Matrix.hstack([A, b]).invariant_factors() == A.invariant_factors()
    assert A @ A.solve(b) == b if solvable else A.solve(b) is None
    assert A @ A.solve(A @ b) == A @ b
