import numpy as np
import pytest
from matplotlib import pyplot

import persmod as pm


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


def two_blobs(dim):
    return np.random.default_rng(0).normal(size=(600, dim)) + np.repeat([[0], [8]], 300, axis=0)


def test_a_tree_draws_each_branch_from_birth_to_death():
    tree = pm.clustering.ClusterTree([9, 1, 8, 2, 3], [(0, 1), (1, 2), (2, 3), (3, 4)])
    across, upright = (lines.get_segments() for lines in tree.plot().collections)
    assert [line.tolist() for line in upright[1:]] == [[[1, 8], [1, 1]], [[2, 3], [2, 2]]]
    assert [line.tolist() for line in across[1:]] == [[[1, 1], [0, 1]], [[2, 2], [1, 2]]]
    assert len(tree.plot(most=2).collections[1].get_segments()) == 2
    with pytest.raises(pm.InputError, match="5 entries"):
        tree.plot(labels=[0])


@pytest.mark.parametrize("dim", [1, 2, 5])
def test_a_clustering_draws_every_point_and_names_its_branches(dim):
    left, right = pm.LevelSetClustering().fit(two_blobs(dim)).plot().axes
    assert len(left.collections[0].get_offsets()) == 600
    assert sorted(text.get_text() for text in right.texts) == ["0", "1"]


@pytest.mark.parametrize("dim", [1, 2, 3])
def test_a_split_draws_its_counts(dim):
    split = pm.first_split(two_blobs(dim))
    drawn = dict(split.plot().axes[1].lines[0].get_xydata())
    assert split.counts.items() <= drawn.items()
