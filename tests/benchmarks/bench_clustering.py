"""Clustering with default settings.

Speed is a suite like the others. `python -m tests.benchmarks.bench_clustering` prints the adjusted
Rand indices of the labelled sets in the folder of test data.
"""

from functools import partial

import numpy as np

from tests.benchmarks.harness import Case, data_folder


def ours(X):
    from persmod import LevelSetClustering

    return LevelSetClustering().fit_predict(X)


def fast_hdbscan(X):
    from fast_hdbscan import HDBSCAN

    return HDBSCAN(min_cluster_size=max(5, len(X) // 100), min_samples=5).fit_predict(X)


def hdbscan(X, share=0):
    from hdbscan import HDBSCAN

    return HDBSCAN(min_cluster_size=max(5, int(share * len(X)))).fit_predict(X)


def blobs(n, dim=2, step=None):
    rng = np.random.default_rng(0)
    X = rng.uniform(0, 60, (10, dim))[rng.integers(10, size=n)] + rng.normal(size=(n, dim))
    return X if step is None else np.round(X / step) * step


def uniform(n):
    return np.random.default_rng(0).random((n, 2))


def cases():
    inputs = {
        "blobs, 100,000 points": (blobs, 100_000),
        "blobs, 1,000,000 points": (blobs, 1_000_000),
        "uniform, 100,000 points": (uniform, 100_000),
        "rounded, 100,000 points": (partial(blobs, step=0.1), 100_000),
        "50 columns, 20,000 points": (partial(blobs, dim=50), 20_000),
    }
    for name, (make, n) in inputs.items():
        peers = {"fast_hdbscan": fast_hdbscan}
        yield Case(name, partial(make, n), ours, peers, None, warm_up=partial(make, 5000))


def main():
    from sklearn.metrics import adjusted_rand_score

    if (folder := data_folder()) is None:
        raise SystemExit("set PERSMOD_TEST_DATA to the folder of test data")
    methods = {"persmod": ours, "HDBSCAN": hdbscan, "HDBSCAN 1%": partial(hdbscan, share=0.01)}
    print(f"{'scored on the points not noise':<30}", *(f"{name:>10}" for name in methods))
    scores = []
    for path in sorted((folder / "clustering").glob("*.csv")):
        if path.read_text().partition("\n")[0].endswith("label"):
            table = np.loadtxt(path, delimiter=",", skiprows=1)
            X, y = table[:, :-1], table[:, -1]
            scores.append([adjusted_rand_score(y[y >= 0], f(X)[y >= 0]) for f in methods.values()])
            print(f"{path.stem:<30}", *(f"{score:10.3f}" for score in scores[-1]))
    print(f"{f'mean of {len(scores)}':<30}", *(f"{score:10.3f}" for score in np.mean(scores, 0)))


if __name__ == "__main__":
    main()
