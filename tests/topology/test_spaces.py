"""The catalogue, against the homology that Hatcher's Algebraic Topology gives."""

import pytest

import persmod as pm
from persmod import spaces

CLOSED_MANIFOLDS = [
    (spaces.circle, (5,), "(Z, Z)"),
    (spaces.sphere, (4,), "(Z, 0, 0, 0, Z)"),
    (spaces.torus, (), "(Z, Z^2, Z)"),
    (spaces.torus, (3,), "(Z, Z^3, Z^3, Z)"),
    (spaces.klein_bottle, (), "(Z, Z + Z/2, 0)"),
    (spaces.projective_plane, (), "(Z, Z/2, 0)"),
    (spaces.projective_space, (1,), "(Z, Z)"),
    (spaces.projective_space, (4,), "(Z, Z/2, 0, Z/2, 0)"),
    (spaces.complex_projective_plane, (), "(Z, 0, Z, 0, Z)"),
    (spaces.surface, (0,), "(Z, 0, Z)"),
    (spaces.surface, (7,), "(Z, Z^14, Z)"),
    (lambda g: spaces.surface(g, orientable=False), (5,), "(Z, Z^4 + Z/2, 0)"),
    (spaces.lens_space, (2, 1), "(Z, Z/2, 0, Z)"),
    (spaces.lens_space, (7, 2), "(Z, Z/7, 0, Z)"),
    (spaces.lens_space, (8, 11), "(Z, Z/8, 0, Z)"),
    (spaces.polygon, ("aA",), "(Z, 0, Z)"),
    (spaces.polygon, ("abABcdCD",), "(Z, Z^4, Z)"),
]
OTHERS = [
    (spaces.sphere, (0,), "(Z^2,)"),
    (spaces.simplex, (3,), "(Z, 0, 0, 0)"),
    (spaces.mobius_band, (), "(Z, Z, 0)"),
    (spaces.dunce_hat, (), "(Z, 0, 0)"),
    (spaces.moore_space, (1,), "(Z, 0, 0)"),
    (spaces.moore_space, (12, 3), "(Z, 0, 0, Z/12, 0)"),
]


@pytest.mark.parametrize(("build", "arguments", "homology"), CLOSED_MANIFOLDS + OTHERS)
def test_homology(build, arguments, homology):
    K = build(*arguments)
    assert repr(K.integral_homology()) == homology
    assert K.vertices == tuple(range(len(K.vertices)))


@pytest.mark.parametrize(("build", "arguments", "homology"), CLOSED_MANIFOLDS)
def test_links_are_homology_spheres_and_the_top_class_orients(build, arguments, homology):
    K = build(*arguments)
    sphere = spaces.sphere(K.dim - 1).integral_homology()
    assert all(K.link([v]).integral_homology() == sphere for v in K.vertices)
    assert K.is_orientable() == homology.endswith("Z)")
    assert not K.fundamental_class(pm.QQ if K.is_orientable() else pm.GF(2)).boundary()


def test_the_dunce_hat_has_no_free_edge():
    K = spaces.dunce_hat()
    assert min(len(K.link(edge)) for edge in K.simplices(1)) == 2


@pytest.mark.parametrize(("q", "squares"), [(1, {1, 4}), (2, {2, 3})])
def test_the_linking_form_tells_lens_spaces_of_equal_homology_apart(q, squares):
    K, field = spaces.lens_space(5, q), pm.GF(5)
    (a,) = K.cohomology(1, field).representatives
    lifted = K.chain_complex(pm.ZZ).coboundary_of(pm.topology.Cochain(a.terms, pm.ZZ))
    bockstein = pm.topology.Cochain({s: c // 5 for s, c in lifted.terms.items()}, field)
    assert K.cup(a, bockstein)(K.fundamental_class(field)) in squares


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda: spaces.lens_space(4, 2), "coprime"),
        (lambda: spaces.circle(2), "at least 3"),
        (lambda: spaces.sphere(-1), "at least 0"),
        (lambda: spaces.polygon("a b"), "letters"),
        (lambda: spaces.torus(30), "memory"),
        (lambda: spaces.projective_space(10**6), "memory"),
        (lambda: spaces.surface(10**12), "memory"),
        (lambda: spaces.klein_bottle().fundamental_class(), "not orientable"),
    ],
)
def test_refusals(call, reason):
    with pytest.raises(pm.PersmodError, match=reason):
        call()
