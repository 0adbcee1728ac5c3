import math
import pickle
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import persmod as pm
from persmod import strategies

inf = math.inf
barcodes = st.sampled_from(["up", "down"]).flatmap(lambda way: strategies.barcodes(direction=way))
levels = st.integers(-1, 13)


@given(barcodes, levels, levels)
def test_rank_counts_the_bars_alive_at_both_levels(B, s, t):
    s, t = sorted([s, t], reverse=B.direction == "down")
    if B.direction == "up":
        alive = [k for k, birth, death in B if birth <= s and t < death]
    else:
        alive = [k for k, birth, death in B if birth >= s and t > death]
    assert B.rank(s, t) == (alive.count(0), alive.count(1))


@given(barcodes, levels)
def test_truncating_keeps_what_comes_before_and_refuses_the_rest(B, t):
    cut = B.truncate(t)
    assert cut.rank(t - 3 * B.sign, t) == B.rank(t - 3 * B.sign, t)
    assert (cut.threshold, cut.max_degree) == (t, B.max_degree)
    with pytest.raises(pm.InputError, match="cut off"):
        cut.betti(t + B.sign)


@given(barcodes)
def test_equality_ignores_order_and_survives_pickling(B):
    again = pm.Barcode({k: B[k][::-1] for k in (1, 0)}, direction=B.direction)
    assert again == B == pickle.loads(pickle.dumps(B))
    assert hash(again) == hash(B)


@pytest.mark.parametrize("option", [{"field": pm.QQ}, {"scale": "radius"}, {"threshold": 2}])
def test_what_a_barcode_carries_counts_in_equality(option):
    assert pm.Barcode({0: [(0, 1)]}, **option) != pm.Barcode({0: [(0, 1)]})


def test_a_barcode_is_immutable():
    rows = np.array([[0.0, 1.0]])
    B = pm.Barcode({0: rows})
    rows[0, 1] = 5
    assert B[0].tolist() == [[0, 1]]
    with pytest.raises(ValueError, match="read-only"):
        B[0][0, 0] = 2
    with pytest.raises(AttributeError):
        B.direction = "down"


def test_an_empty_degree_is_an_empty_array():
    B = pm.Barcode({0: [(1, 1)], 1: []})
    assert B[0].shape == B[1].shape == B[7].shape == (0, 2)
    assert (B[1].dtype, len(B), B.betti(1)) == (np.float64, 0, (0, 0))


def test_levels_are_compared_exactly():
    third, tiny = Fraction(1, 3), Fraction(1, 10**30)
    B = pm.Barcode({0: [(third, third + tiny), (0.1, 0.3)]})
    assert [B.betti(t)[0] for t in (third - tiny, third, third + tiny)] == [0, 1, 0]
    assert [B.betti(Fraction(k, 10))[0] for k in (1, 3)] == [1, 0]


@pytest.mark.parametrize(
    "bars, options, message",
    [
        ({0: [(0, 1), (math.nan, 1)]}, {}, "NaN in row 1"),
        ({0: [(0, 1), (-inf, 1)]}, {}, "finite, but row 1"),
        ({0: np.array([(0, 1), (-inf, 1)])}, {}, "finite, but row 1"),
        ({0: np.array([(0, math.nan)])}, {}, "NaN in row 0"),
        ({0: [(2, 1)]}, {}, 'direction="down"'),
        ({0: [(1, 2)]}, {"direction": "down"}, 'direction="up"'),
        ({0: [(0, 1, 2)]}, {}, "pairs"),
        ({0: [("a", 1)]}, {}, "real numbers"),
        ({-1: []}, {}, "degree"),
        ([(0, 1)], {}, "map each degree"),
        ({0: [(0, 3)]}, {"threshold": 2}, "past the threshold"),
        ({}, {"direction": "sideways"}, "direction"),
        ({}, {"field": pm.ZZ}, "field"),
    ],
)
def test_bad_bars_are_refused(bars, options, message):
    with pytest.raises(pm.PersmodError, match=message):
        pm.Barcode(bars, **options)


def test_rank_refuses_levels_out_of_order():
    with pytest.raises(pm.InputError, match="downward"):
        pm.Barcode({}, direction="down").rank(1, 2)


def test_printing_is_short_and_tells_close_ends_apart():
    assert "[1, 1.00000001)" in repr(pm.Barcode({1: [(1, 1 + 1e-8)]}))
    many = pm.Barcode({0: [(k, -inf) for k in range(2, 2000)]}, direction="down", threshold=1)
    assert repr(many).splitlines()[1].startswith("  H0: (<1, 1999], (<1, 1998]")
    assert repr(many).endswith("and 1,992 more")
    assert "(&lt;1, 1999]" in many._repr_html_()
