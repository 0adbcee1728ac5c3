import math

import pytest
import sympy

import persmod as pm
from persmod.levelsets import Kernel

bounds = pm.bounds
DENSITY = {"eps": 0.3, "radius": 0.2, "dim": 2, "p_max": 1.5}
REGRESSION = DENSITY | {"p_min": 0.5, "y_max": 2}
C_K = math.pi / 2


def density_constant(eps):
    return eps**2 * C_K / (3 * 1.5 + eps)


def regression_constant(eps):
    return eps**2 * 0.5**2 * C_K / (3 * (2**2 + eps**2) * 1.5 + 2 * eps * 0.5 * (2 + eps))


def tail(constant):
    return lambda n: n * math.exp(-constant * n * 0.2**2)


# Each bound, with the chance of failure as the papers write it.
CASES = [
    (bounds.homology(**DENSITY), 6, tail(density_constant(0.15))),
    (bounds.homology(**REGRESSION), 6, tail(regression_constant(0.15))),
    (bounds.persistence(**DENSITY), 3 * 3, tail(density_constant(0.15))),
    (bounds.persistence(**REGRESSION), 3 * 4, tail(regression_constant(0.15))),
    (bounds.misclassification(**DENSITY), 1, tail(density_constant(0.3))),
    (bounds.sandwich(**REGRESSION), 3, tail(regression_constant(0.3))),
    (
        bounds.histogram(eps=0.3, delta=0.2, dim=2),
        2 * 4,
        lambda n: math.exp(-2 * math.log(0.2) - 2 * 0.2**4 * 0.3**2 * n / 4**2),
    ),
    (
        bounds.histogram(eps=0.3, delta=0.2, dim=2, h_max=1.5),
        2 * 4,
        lambda n: math.exp(-2 * math.log(0.2) - 3 * 0.3**2 * 0.2**2 * n / (4 * (9 + 0.6))),
    ),
]


@pytest.mark.parametrize(("bound", "factor", "failure"), CASES)
@pytest.mark.parametrize("confidence", [0, 0.5, 0.999])
def test_the_sample_size_is_the_first_at_which_the_formula_is_enough(
    bound, factor, failure, confidence
):
    n = bound.sample_size(confidence)
    assert 1 - factor * failure(n - 1) < confidence <= 1 - factor * failure(n)
    assert bound(n) == pytest.approx(1 - factor * failure(n))
    assert bound(n // 100) == 0


def test_the_formula_gives_the_number_when_its_symbols_are_filled_in():
    formula = bounds.homology(dim=2).expression
    values = {"epsilon": 0.3, "r": 0.2, "p_max": 1.5, "n": 60_000}
    value = formula.subs({symbol: values[symbol.name] for symbol in formula.free_symbols})
    assert float(value) == pytest.approx(bounds.homology(**DENSITY)(60_000))
    q = sympy.Symbol("q")
    assert CASES[0][0].sample_size(q).subs(q, sympy.Rational(19, 20)) == CASES[0][0].sample_size()


def test_constants():
    for name in ("uniform", "biweight"):
        assert bounds.kernel_constant(3, kernel=name) == pytest.approx(Kernel(name).integral(3))
    r = bounds.critical_radius(1000, eps=0.3, dim=2, p_max=1.5)
    assert 1000 * r**2 * density_constant(0.15) == pytest.approx(math.log(1000))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bounds.homology(eps=-1), "eps must be positive"),
        (lambda: bounds.homology(p_min=2, p_max=1), "at most p_max"),
        (lambda: bounds.histogram(delta=2), "delta"),
        (lambda: bounds.homology(**DENSITY).sample_size(1), "confidence"),
        (lambda: bounds.homology(**DENSITY)(0), "n must be"),
    ],
)
def test_bad_parameters_are_refused(call, message):
    with pytest.raises(pm.InputError, match=message):
        call()


def test_sizes_may_be_whole_floats_or_arrays():
    bound = pm.bounds.histogram(eps=0.1, delta=0.02, dim=1, h_max=1.5)
    assert bound([1e3, 3e5]).tolist() == [0, bound(300_000)]
    assert pm.simulate(lambda n, rng: len(rng.random(n)), [1e2], trials=1).rows[0].mean == 100
    with pytest.raises(pm.InputTypeError, match="n must be an integer"):
        bound(2.5)
