import subprocess
import sys
from collections import Counter
from itertools import combinations, count

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import persmod as pm
from persmod import strategies
from persmod.checking import all_complexes
from persmod.checking.source import as_script


def rebuilt(script):
    exec(script, names := {})
    return names["example"]


def test_complexes_are_counted_as_in_the_literature():
    # Sequences A006126 and A006602 of the OEIS, with one empty complex.
    for unlabelled, counts in [(False, [1, 1, 2, 9, 114, 6894]), (True, [1, 1, 2, 5, 20, 180])]:
        found = all_complexes(up_to_isomorphism=unlabelled)
        assert list(Counter(len(K.vertices) for K in found).values()) == counts
        assert len({K.facets for K in found}) == len(found)


def test_betti_numbers_depend_on_the_field():
    result = pm.find_counterexample(lambda K: K.betti(pm.QQ) == K.betti(pm.GF(2)))
    assert result.example.f_vector == (6, 15, 10) and not result.exhaustive
    assert rebuilt(repr(result)) == result.example


def test_the_default_strategy_reaches_odd_torsion():
    def claim(K):
        return K.betti(pm.QQ) == K.betti(pm.GF(3))

    K = pm.find_counterexample(claim, strategies.simplicial_complexes()).example
    assert K.integral_homology()[1].torsion == (3,)


def test_rips_and_cech_differ():
    def claim(X):
        return pm.bottleneck(pm.rips(X).barcode(), pm.cech(X).barcode()) < 1e-9

    result = pm.find_counterexample(claim, strategies.point_clouds())
    assert len(result.example) == 3 and not claim(rebuilt(result.code))


def test_the_laplacian_does_not_count_holes_over_gf2():
    result = pm.find_counterexample(lambda K: pm.theorems.hodge(K, pm.GF(2)).conclusion)
    assert result.exhaustive and result.example == pm.spaces.simplex(1)


def test_a_true_claim_survives_and_unmet_hypotheses_are_skipped():
    result = pm.find_counterexample(pm.theorems.poincare_duality, max_vertices=3)
    # The closed manifolds are one, two or three points, and the hollow triangle.
    assert (result.example, result.exhaustive, result.tried, result.skipped) == (None, True, 4, 9)
    nothing = pm.find_counterexample(bool, [0], assuming=bool)
    assert not nothing and "No instance met" in repr(nothing)


def test_several_arguments_and_assertions():
    def claim(a, b):
        if a * b == 6:
            raise AssertionError("six\nagain")

    result = pm.find_counterexample(claim, range(5), range(5))
    assert (result.example, result.reason, result.tried) == ((2, 3), "six\nagain", 14)
    assert rebuilt(repr(result)) == (2, 3)
    assert pm.find_counterexample(claim, [3], st.integers(0, 9)).example == (3, 2)


@pytest.mark.parametrize("domain", [[0], st.just(0)])
def test_an_error_in_the_claim_is_raised_with_the_instance(domain):
    with pytest.raises(ZeroDivisionError) as caught:
        pm.find_counterexample(lambda x: 1 / x, domain)
    assert "The claim was given 0" in caught.value.__notes__


def test_a_claim_that_fails_only_once_is_refuted():
    calls = count()
    assert pm.find_counterexample(lambda x: next(calls) != 5, st.integers()).found


def test_a_claim_cannot_spoil_the_example():
    result = pm.find_counterexample(lambda X: X.fill(0) or False, [np.ones(2)])
    assert result.example.tolist() == [1, 1]


@pytest.mark.parametrize(
    "name",
    [name for name in strategies.__all__ if name not in ("point_clouds", "metric_spaces")],
)
@settings(max_examples=10)
@given(data=st.data())
def test_the_code_rebuilds_whatever_a_strategy_draws(name, data):
    value = data.draw(getattr(strategies, name)())
    again = rebuilt(as_script(value, "example"))
    if name == "interleavings":
        value, again = ((found.eps, found.forward, found.backward) for found in (value, again))
    assert again == value


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((3,), {}, "must be functions"),
        ((bool, strategies.matrices), {}, "call it first"),
        ((bool, []), {}, "empty"),
        ((bool, [1]), {"max_vertices": 2}, "not both"),
        ((bool,), {"max_vertices": 6}, "at most 5"),
        ((max, range(10**4), range(10**4)), {}, "100,000,000 instances"),
    ],
)
def test_bad_searches_are_refused(arguments, options, message):
    with pytest.raises(pm.PersmodError, match=message):
        pm.find_counterexample(*arguments, **options)


def test_all_but_random_search_works_without_hypothesis():
    script = """
import sys
sys.modules["hypothesis"] = None
import persmod as pm
from persmod.testing import assert_holds
assert all(callable(getattr(pm.theorems, name)) for name in pm.theorems.__all__)
assert_holds(pm.theorems.hodge(pm.spaces.torus()))
assert pm.find_counterexample(lambda K: True).exhaustive
pm.simulate(lambda n, rng: True, 5, trials=1, bound=pm.bounds.histogram(eps=1, delta=1, dim=1))
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_an_iterator_is_a_domain_unless_it_is_endless():
    found = pm.find_counterexample(lambda pair: sum(pair) < 4, combinations(range(4), 2))
    assert (found.example, found.exhaustive) == ((1, 3), True)
    with pytest.raises(pm.TooLargeError, match="islice"):
        pm.find_counterexample(lambda n: True, count())
