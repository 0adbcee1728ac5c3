from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given

import persmod as pm
from tests.barcodes.test_barcode import barcodes

X = np.random.default_rng(0).random((14, 2))


@given(barcodes)
def test_round_trips(B):
    way = {"direction": B.direction}
    assert pm.Barcode.from_persim(B.to_persim(), **way) == B
    assert pm.Barcode.from_gudhi(B.to_gudhi(), **way) == B
    assert pm.Barcode.from_ripser(B.to_ripser(), scale=None, **way) == B


def test_ripser_speaks_in_diameters():
    result, ours = pytest.importorskip("ripser").ripser(X), pm.rips(X).barcode()
    assert pm.bottleneck(pm.Barcode.from_ripser(result).rescale("radius"), ours) < 1e-6
    assert pm.bottleneck(ours.to_ripser()[0], result["dgms"][0]) < 1e-6
    with pytest.raises(pm.InputError, match="same scale"):
        pm.bottleneck(pm.Barcode.from_ripser(result), ours)


def test_gudhi_lists_the_same_bars_in_the_same_order():
    tree = pytest.importorskip("gudhi").RipsComplex(points=X).create_simplex_tree(2)
    theirs, ours = tree.persistence(2), pm.rips(X, scale="diameter").barcode()
    assert np.allclose(*([(k, *bar) for k, bar in bars] for bars in (theirs, ours.to_gudhi())))
    assert pm.bottleneck(pm.Barcode.from_gudhi(theirs), ours) < 1e-12


def test_rescaling_keeps_exact_ends_and_moves_the_threshold():
    B = pm.Barcode({0: [(0, Fraction(1, 3))], 2: []}, scale="radius", threshold=1)
    twice = B.rescale("diameter")
    assert (twice.exact(0), twice.threshold, twice.max_degree) == (((0, Fraction(2, 3)),), 2, 2)
    assert twice.rescale("radius") == B
    with pytest.raises(pm.InputError, match="neither"):
        pm.Barcode({}).rescale("radius")


@pytest.mark.parametrize("given", [3, {"cocycles": []}, np.ones((3, 2)), "ab"])
@pytest.mark.parametrize("name", ["from_ripser", "from_persim", "from_gudhi"])
def test_other_things_are_refused(name, given):
    with pytest.raises(pm.PersmodError):
        getattr(pm.Barcode, name)(given)
