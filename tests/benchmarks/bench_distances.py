"""Bottleneck and Wasserstein distances, against GUDHI's own code and its copy of Hera."""

import math
from functools import partial

import numpy as np

from tests.benchmarks.harness import Case


def _noise(rng, n):
    """Many short bars and a few long ones, as from data."""
    births = rng.random(n)
    return np.column_stack([births, births + rng.exponential(0.1, n)])


def _uniform(rng, n):
    return np.sort(rng.random((n, 2)), axis=1)


def _clustered(rng, n):
    return np.sort(_uniform(rng, 10)[rng.integers(10, size=n)] + rng.normal(0, 0.01, (n, 2)))


def _integer(rng, n):
    return np.sort(rng.integers(256, size=(n, 2))).astype(float)


def _components(rng, n):
    """Degree 0 of a Rips filtration: every birth is 0."""
    return np.column_stack([np.zeros(n), rng.rayleigh(size=n)])


def _unrelated(draw, rng, n):
    return draw(rng, n), draw(rng, n)


def _similar(draw, rng, n):
    a = draw(rng, n)
    return a, rng.permutation(np.sort(a + rng.normal(0, 0.002, a.shape)))


def _shifted(rng, n):
    return _uniform(rng, n), _uniform(rng, n) + [0.05, 0.1]


def _outlier(rng, n):
    return tuple(np.vstack([_noise(rng, n - 1), [0, 1e6]]) for _ in range(2))


PAIRS = {
    "similar noise": partial(_similar, _noise),
    "similar uniform": partial(_similar, _uniform),
    "unrelated noise": partial(_unrelated, _noise),
    "unrelated uniform": partial(_unrelated, _uniform),
    "clustered": partial(_unrelated, _clustered),
    "integer": partial(_unrelated, _integer),
    "components": partial(_unrelated, _components),
    "shifted": _shifted,
    "outlier": _outlier,
}


def _make(kind, n):
    return PAIRS[kind](np.random.default_rng(n), n)


def _bottleneck(pair):
    import persmod as pm

    return pm.bottleneck(*pair)


def _gudhi_bottleneck(pair):
    import gudhi

    # Its default is exact up to the last bit, and is faster than asking for e = 0.
    return gudhi.bottleneck_distance(*pair)


def _hera_bottleneck(pair):
    import gudhi.hera

    return gudhi.hera.bottleneck_distance(*pair, 0)


def _wasserstein(order, pair):
    import persmod as pm

    return pm.wasserstein(*pair, order)


def _hera_wasserstein(order, pair):
    import gudhi.hera

    return gudhi.hera.wasserstein_distance(*pair, order=order, internal_p=math.inf)


def _within_a_hundredth(ours, hera):
    """Hera's Wasserstein distance is approximate: by default up to 1% too large."""
    return ours * (1 - 1e-9) <= hera <= ours * 1.01


def cases():
    for n in (20, 200, 2000, 20000):
        for kind in PAIRS:
            yield Case(
                f"bottleneck {n} {kind}",
                partial(_make, kind, n),
                _bottleneck,
                {"gudhi": _gudhi_bottleneck, "hera": _hera_bottleneck},
                math.isclose,
                group=f"bottleneck, {n} bars",
                warm_up=partial(_make, kind, min(n, 200)),
            )
    for n in (200, 2000, 20000):
        for order in (1, 2):
            for kind in PAIRS:
                yield Case(
                    f"wasserstein {n} order {order} {kind}",
                    partial(_make, kind, n),
                    partial(_wasserstein, order),
                    {"hera": partial(_hera_wasserstein, order)},
                    _within_a_hundredth,
                    group=f"wasserstein, {n} bars",
                    warm_up=partial(_make, kind, min(n, 300)),
                )
