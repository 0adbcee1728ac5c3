from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import persmod as pm
from persmod import strategies
from persmod.clustering import CellSet, CubePartition, Histogram, tau_components
from tests.clustering.oracles import classes, exact, partition_of

TAUS = st.sampled_from([0.1, 0.2, 0.3, 0.5])


@given(strategies.point_clouds(), TAUS, st.sampled_from(["sup", "euclidean"]))
def test_components_of_points_follow_the_definition(X, tau, norm):
    X = (X / 10).round(3)

    def linked(i, j):
        squares = [(exact(a) - exact(b)) ** 2 for a, b in zip(X[i], X[j], strict=True)]
        return (max if norm == "sup" else sum)(squares) < exact(tau) ** 2

    assert partition_of(tau_components(X, tau, norm=norm).labels) == classes(range(len(X)), linked)


@given(strategies.point_clouds(min_points=3), TAUS)
def test_relating_maps_contain_and_compose(X, tau):
    A, B, C = (tau_components(X[:n], 10 * tau) for n in (len(X) // 2, len(X) - 1, len(X)))
    f, g = A.relating_map(B), B.relating_map(C)
    for i, part in enumerate(A):
        assert set(map(tuple, part)) <= set(map(tuple, B[f(i)]))
    assert g @ f == A.relating_map(C)
    assert g.induced() @ f.induced() == A.relating_map(C).induced()


@given(
    strategies.point_clouds(max_points=20, max_dim=2), TAUS, st.integers(0, 3), st.integers(0, 3)
)
def test_the_rank_of_a_relating_map_is_read_off_the_barcode(X, tau, low, rise):
    h = Histogram(X, delta=0.25)
    s, t = (low + rise) * h.unit, low * h.unit
    f = tau_components(h.level_set(s), tau).relating_map(tau_components(h.level_set(t), tau))
    assert h.barcode(tau).rank(s, t) == (f.rank(),) == (f.induced(pm.GF(2)).rank(),)


def test_points_on_a_wall_belong_to_the_cell_above():
    walls = np.arange(101) / 100
    P = CubePartition(Fraction(1, 99))
    assert P.locate(walls).ravel().tolist() == [*range(100), 99]
    assert P.locate(np.nextafter(walls[1:], 0)).ravel().tolist() == [*range(100)]


@pytest.mark.parametrize(
    "X", [[-1e308, 0, 1e308], [1e-320, 2e-320, 3e-320], [1e15, 1e15 + 1, 1e15 + 2]]
)
def test_extreme_boxes(X):
    assert Histogram(X, delta=0.5).counts.tolist() == [1, 1, 1]


def test_a_histogram_is_numpys():
    X = np.random.default_rng(0).random((500, 2))
    h = Histogram(X, delta=0.2, box=[(0, 1)] * 2)
    heights = np.histogramdd(X, 6, [(0, 1)] * 2, density=True)[0]
    assert np.allclose(h.values, heights[tuple(h.support.cells.T)])


def test_the_empty_set_maps_anywhere():
    assert tau_components([], 1).relating_map(tau_components([[0, 1]], 1)).rank() == 0


def test_refusals_name_the_witness():
    with pytest.raises(pm.InputError, match=r"lacks \[5.0\]"):
        tau_components([0, 5], 1).relating_map(tau_components([0, 1], 1))
    with pytest.raises(pm.InputError, match="tau of at least 2"):
        tau_components([0], 2).relating_map(tau_components([0], 1))
    with pytest.raises(pm.InputError, match="is no cell"):
        CellSet(CubePartition(0.5), [3])
    with pytest.raises(pm.TooLargeError, match="smaller tau"):
        tau_components(np.arange(300_000), 1e6)
