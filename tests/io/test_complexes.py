import json

import pytest

import persmod as pm

pytestmark = pytest.mark.filterwarnings("ignore::persmod.io.ReadingNote")
COMPLEX = pm.SimplicialComplex([(0, 1, 2), (2, 3), (4,)])
VERTICES = "0 0 0\n" * 5


@pytest.mark.parametrize(
    "text",
    [
        "0 1 2\n2 3\n4",
        "\ufeff# a flag\r\n0\t1\t2 # its cloth\r\n\r\n2\t3\r\n4\r\n",
        '"0";"1";"2"\n"2";"3";\n"4";;\n;;\n',
        "A flag\nv1,v2,v3\n0.0,1.0,2.0\n2.0,3.0,\n4E+00,,\n",
        ",0,1,2\n0,0,1,2\n1,2,3,\n2,4,,\n",
        "id,a,b,c\n1,0,1,2\n2,2,3\n3,4\n",
        "facets:=[[0,1,2],\n[2,3],[4]];",
        "(0, 1, 2)\n(2, 3)\n(4,)\n",
        f"# a flag\nOFF\n5 2 0\n{VERTICES}3 0 1 2 255 0 0\n2 2 3\n",
        f"OFF5 2 0\n{VERTICES}3 0 1 2\n2 2 3\n",
        "COFF\n5 2 0\n" + "0 0 0 1 1 1 1\n" * 5 + "3 0 1 2\n2 2 3\n",
    ],
)
def test_a_complex_as_people_save_it(file, text):
    assert pm.io.read_complex(file(text)) == COMPLEX


@pytest.mark.parametrize(
    "text, facets",
    [
        ("New York, Zürich\nZürich, Rome\n", [("New York", "Zürich"), ("Rome", "Zürich")]),
        ("[('a', 'b'), ('b', 'c')]", ["ab", "bc"]),
        ("N S\nN 1\nS 1\n", ["NS", "N1", "S1"]),
        ("9007199254740993 9007199254740992", [(2**53, 2**53 + 1)]),
    ],
)
def test_labels_are_kept(file, text, facets):
    assert pm.io.read_complex(file(text)) == pm.SimplicialComplex(map(tuple, facets))


def test_the_squares_of_an_off_file_are_polygons(file):
    pillow = "OFF\n4 2 0\n" + "0 0 0\n" * 4 + "4 0 1 2 3\n4 0 3 2 1\n"
    with pytest.warns(pm.io.ReadingNote, match="2 polygons"):
        assert pm.io.read_complex(file(pillow)).betti() == (1, 0, 1)


@pytest.mark.parametrize(
    "text, message",
    [
        ("# nothing\n", "no facets"),
        ("0 1\n1 2 1\n", "line 2.*repeats"),
        ("0 1\n0.5 2\n", "line 2: '0.5' is no vertex"),
        (",1,2\n1,2,3\n4,5,6\n", "line 1: a vertex is missing"),
        ("0,1,2\n1,,3\n", "line 2: a vertex is missing"),
        ("0,1,2\n#REF!,2,3\n", "line 2: a vertex is missing"),
        ("Torus on 7 vertices\n0 1 2\n", "line 1: 'Torus'"),
        ("a,b,note\n0,1,ok\n1,2,ok\n", "line 2: 'ok'"),
        ("[[0,1],\n[1,2", "line 2.*outside"),
        ("OFF\nmany\n", "numbers of vertices"),
        (f"OFF\n5 2 0\n{VERTICES}3 0 1 2\n", "5 vertices and 2 faces, but has 6 lines"),
        (f"OFF\n5 1 0\n{VERTICES}3 0 1 5\n", "line 8.*0 to 4"),
        (f"OFF\n5 1 0\n{VERTICES}3 0 1\n", "line 8.*count"),
    ],
)
def test_a_fault_is_named(file, text, message):
    with pytest.raises(pm.InputError, match=message):
        pm.io.read_complex(file(text))


def test_public_complexes(data):
    assert pm.io.read_complex(data / "formats/tetrahedron.off") == pm.spaces.sphere(2)
    for case in json.loads((data / "complexes/expected.json").read_text())["complexes"].values():
        if case.get("file") and sum(case["f_vector"]) < 1000:
            K = pm.io.read_complex(data / "complexes" / case["file"])
            assert list(K.f_vector) == case["f_vector"]
