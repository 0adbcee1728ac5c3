"""Pairs of random diagrams of many kinds: `PAIRS[kind](rng, n)`."""

from functools import partial

import numpy as np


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
