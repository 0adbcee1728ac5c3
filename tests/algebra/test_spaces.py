import pytest
from hypothesis import given
from hypothesis import strategies as st

import persmod as pm
from persmod import strategies
from tests.algebra.oracles import vectors_of


@given(st.data(), strategies.fields(finite=True))
def test_subspaces_behave_as_sets(data, field):
    U, W = (data.draw(strategies.matrices(field=field, shape=(3, 2))).image() for _ in range(2))
    u, w = vectors_of(U), vectors_of(W)
    assert vectors_of(U & W) == u & w
    assert vectors_of(U + W) == {tuple(map(field.add, x, y)) for x in u for y in w}
    assert (U <= W, U < W, U == W) == (u <= w, u < w, u == w)
    assert hash(U + W) == hash(W + U)
    quotient = (U + W) / W
    assert quotient.dim == U.dim - (U & W).dim
    assert all(any(quotient.class_of(x)) == (x not in w) for x in u)
    assert quotient.class_of(quotient.representatives) == quotient.identity().matrix


@given(strategies.matrices())
def test_kernel_and_cokernel_make_an_exact_sequence(A):
    f = pm.LinearMap(A)
    inclusion, projection = f.kernel().inclusion, f.cokernel().projection
    assert inclusion.is_injective() and projection.is_surjective()
    assert inclusion.image() == f.kernel() and projection.kernel() == f.image()
    assert (f @ inclusion).is_zero() and (projection @ f).is_zero()
    assert (f.domain / f.kernel()).dim == f.rank()
    assert (f + f - f, -f + f) == (f, 0 * f)


def test_maps_out_of_a_subspace():
    plane = pm.Matrix([[1, 1, 1]]).kernel()
    f = pm.LinearMap([[1, 0, 0]]) @ plane.inclusion
    assert (plane / f.kernel()).dim == 1
    assert (plane.inclusion @ f.kernel().inclusion).image().vectors == [[0, -1, 1]]


def test_mismatches_are_refused():
    V, W = (pm.VectorSpace(2, labels=labels) for labels in ("ab", "xy"))
    with pytest.raises(pm.InputError, match="different spaces"):
        V.identity() @ W.identity()
    with pytest.raises(pm.InputError, match="different dimensions, 2 and 1"):
        pm.LinearMap([[1]]) @ V.identity()
    with pytest.raises(pm.InputError, match="different fields"):
        pm.VectorSpace(2, pm.GF(2)).identity() @ V.identity()
    with pytest.raises(pm.InputError, match="must lie in"):
        V.span([[1, 0]]) / V.span([[0, 1]])
    with pytest.raises(pm.InputError, match="column 1 does not lie"):
        V.span([[1, 0]]).coordinates(V.identity().matrix)
