"""`persmod demo` and `persmod shape`."""

import json

import numpy as np
import pytest
from matplotlib.image import imread

import persmod as pm
from persmod.cli.app import run


def facts(capsys, *arguments):
    assert run([*map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.fixture
def table(tmp_path):
    sample, path = pm.samples.peaks(seed=0), tmp_path / "peaks.csv"
    np.savetxt(path, np.c_[sample.y, sample.X], delimiter=",", header="h,x,y", comments="")
    return path


def test_the_demo_finds_the_ring(capsys):
    found = facts(capsys, "demo")
    assert found["image"] == [1, 1]
    assert min(found["upper"] + found["lower"]) > 1


def test_shape_gives_the_answer_of_the_library(table, capsys):
    sample = pm.samples.peaks(seed=0)
    est = pm.estimate_homology(sample.X, sample.y)
    found = facts(capsys, "shape", table, "--response", "h", "--level", 0.5, "--eps", 0.1)
    assert (found["features"], found["radius"], found["betti"]) == ([5, 3], est.radius, [5, 0])


def test_shape_recovers_a_manifold_and_draws_it(tmp_path, capsys):
    np.savetxt(tmp_path / "points.txt", pm.samples.sphere(seed=0).X)
    picture = tmp_path / "sphere.png"
    found = facts(capsys, "shape", tmp_path / "points.txt", "--manifold", 2, "--plot", picture)
    assert found["manifold"]["betti"] == [1, 0, 1]
    assert imread(picture).std() > 0


@pytest.mark.parametrize("options", [[], ["--standardize"]])
def test_old_faithful_has_two_peaks(data, capsys, options):
    assert facts(capsys, "shape", data / "clustering/real_faithful.csv", *options)["features"] == [
        2,
        0,
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--response height", "height"),
        ("--response h --columns h,x", "cannot be one of"),
        ("--eps 0.1", "--level"),
        ("--columns x,y --level 0.2 --eps 0.1", "level / 2"),
        ("--radius -1", "positive"),
        ("--manifold 3", "number of columns"),
    ],
)
def test_bad_options_give_one_line(table, capsys, options, message):
    assert run(["shape", str(table), *options.split()]) == 2
    out, err = capsys.readouterr()
    assert not out
    assert message in err.splitlines()[-1]
