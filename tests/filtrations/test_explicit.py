from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import persmod as pm
from persmod import strategies

PATH = pm.SimplicialComplex([("a", "b"), ("b", "c")])


def constant(K):
    return pm.lower_star(K, lambda vertex: 0)


def test_the_top_degree_is_reported():
    assert constant(pm.SimplicialComplex([(0, 1), (1, 2), (2, 3), (0, 3)])).barcode().betti(0) == (
        1,
        1,
    )


@pytest.mark.parametrize("subdivisions", [0, 2])
@pytest.mark.parametrize("order", [2, 4, 3, 131, 257, 2**31 - 1, 2**61 - 1, None])
def test_the_projective_plane_tells_fields_apart(order, subdivisions):
    K = pm.spaces.projective_plane()
    for _ in range(subdivisions):
        K = K.barycentric_subdivision()
    B = constant(K).barcode(pm.GF(order) if order else pm.QQ)
    assert B.betti(0) == ((1, 1, 1) if order in (2, 4) else (1, 0, 0))


def test_the_integers_are_no_field():
    with pytest.raises(pm.PersmodError, match="field"):
        constant(PATH).barcode(pm.ZZ)


def test_exact_values_stay_exact():
    third = Fraction(1, 3)
    F = pm.Filtration({(0,): 0, (1,): 0.1, (0, 1): third})
    assert F.barcode().exact(0)[1] == (Fraction(1, 10), third)
    assert F.critical_values[-1] == F.pairs()[1].death == third
    assert (F.at(1 / 3).dim, F.at(third).dim) == (0, 1)


def test_the_empty_filtration_has_no_bars():
    F = pm.Filtration({})
    assert (len(F.barcode()), F.pairs(), F.cycles(0), F.cells()) == (0, (), {}, {})


@given(strategies.filtrations(max_vertices=4))
def test_a_small_filtration_prints_as_it_is_built(F):
    assert eval(repr(F), {"Filtration": pm.Filtration}) == F


@pytest.mark.parametrize(
    "values",
    [
        {"c": 1, "a": 0, "b": 5},
        pd.Series({"c": 1, "a": 0, "b": 5}),
        np.array([0, 5, 1]),
        {"a": 0, "b": 5, "c": 1}.get,
    ],
)
def test_vertex_values_come_in_many_forms(values):
    assert pm.lower_star(PATH, values) == pm.lower_star(PATH, [0, 5, 1])


@given(strategies.simplicial_complexes(allow_empty=False), strategies.fields(), st.data())
def test_barcodes_are_stable(K, field, data):
    f, g = (np.array([data.draw(st.integers(0, 6)) for _ in K.vertices]) for _ in range(2))
    A, B = (pm.upper_star(K, values).barcode(field) for values in (f, g))
    assert pm.bottleneck(A, B) <= np.abs(f - g).max()


def test_the_trace_leads_from_d_to_r():
    found = constant(pm.spaces.sphere(1)).reduction(pm.QQ)
    *_, (_, last) = found.trace()
    assert last == found.reduced != found.matrix
    assert [row[-1] for row in found.transform.tolist()] == [0, 0, 0, 1, -1, 1]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({(0,): 0, (0, 1): 1}, r"its face \(1,\) has none"),
        ({(0,): 0, (1,): 0, (2,): 0, (0, 1, 2): 1}, r"its face \(1, 2\) has none"),
        ({(0,): 0, (1,): 2, (0, 1): 1}, r"enters at 1.0, before its face \(1,\) at 2.0"),
        ({(0,): 0, (1,): 0, (0, 1): 1, (1, 0): 2}, "two values"),
        ({(0,): 0, (0, 0): 1}, "repeats a vertex"),
        ({(0,): float("nan")}, r"value of \(0,\)"),
        ({(0,): float("inf")}, r"value of \(0,\)"),
        ({(0,): "1"}, "real number"),
        ({(0,): 2**60, (1,): 2**60 + 1}, "too close"),
        ({(): 0}, "must have a vertex"),
        ([(0, 1, 2)], "no .simplex, value. pair"),
        (3, "must map simplices"),
    ],
)
def test_bad_filtrations_are_refused(values, cause):
    with pytest.raises(pm.PersmodError, match=cause):
        pm.Filtration(values)


@pytest.mark.parametrize(
    ("values", "cause"),
    [([0, 1], "3 vertices, but 2 values"), ({"a": 0}, "'b' has no value"), ([0, np.nan, 1], "'b'")],
)
def test_bad_vertex_values_are_refused(values, cause):
    with pytest.raises(pm.InputError, match=cause):
        pm.upper_star(PATH, values)
