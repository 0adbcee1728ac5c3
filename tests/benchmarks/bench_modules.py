"""Decomposing a module, against the time galois takes only to find the ranks of its maps."""

from functools import partial

import numpy as np

from tests.benchmarks.harness import Case


def random_maps(p, values, dim, rank):
    """Dense matrices of at most the given rank, so that bars are born and die all along."""
    rng = np.random.default_rng(0)
    factors = ((rng.integers(0, p, (dim, rank)), rng.integers(0, 7, (rank, dim))) for _ in values)
    return p, [A @ B % p for A, B in factors][1:]


def decomposed(problem, isomorphism):
    import persmod as pm

    p, maps = problem
    found = pm.PersistenceModule(range(len(maps) + 1), maps, pm.GF(p)).decompose()
    bars = found.barcode[0]
    components = found.isomorphism.components if isomorphism else ()
    assert len(components) == isomorphism * (len(maps) + 1)
    return [int(((bars[:, 0] <= i) & (i + 1 < bars[:, 1])).sum()) for i in range(len(maps))]


def galois_ranks(problem):
    import galois

    p, maps = problem
    field = galois.GF(p)
    return [int(np.linalg.matrix_rank(field(A))) for A in maps]


def case(p, count, dim, rank, isomorphism):
    return Case(
        f"{'isomorphism' if isomorphism else 'barcode'} GF({p}) {count} x {dim}, rank {rank}",
        partial(random_maps, p, range(count), dim, rank),
        partial(decomposed, isomorphism=isomorphism),
        {"galois": galois_ranks},
        list.__eq__,
        warm_up=partial(random_maps, p, range(3), dim, rank),
    )


def cases():
    for isomorphism in False, True:
        for p in 2, 5, 257, 2**31 - 1:
            yield case(p, 200, 50, 47, isomorphism)
    for count in 100, 400, 800:
        yield case(7, count, 50, 47, True)
    yield case(7, 200, 50, 10, True)
    yield case(7, 5000, 4, 3, True)
    yield case(7, 10, 300, 280, True)
