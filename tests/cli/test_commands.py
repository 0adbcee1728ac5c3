import json
import math
import signal
import subprocess
import sys

import pytest

import persmod as pm
from persmod.cli.app import run

FILES = {
    "box.csv": "name,x,y\na,0,0\nb,6,0\nc,6,8\nd,0,8\n",
    "box.txt": "0 6 10 8\n6 0 8 10\n10 8 0 6\n8 10 6 0\n",
    "box.lower_distance_matrix": "6,10,8,8,10,6",
    "triangle.txt": "6\n10 8\n8 10 6\n",
    "plane.txt": "\n".join(" ".join(map(str, s)) for s in pm.spaces.projective_plane()),
    "a.pers": "0 0 inf\n1 0 10\n",
    "b.pers": "0 1 inf\n1 0 13\n1 1 9\n",
    "plain.pers": "0 12\n",
    "down.pers": "5 1\n",
}
BOX = {"0": [[0, 3], [0, 3], [0, 4], [0, "inf"]], "1": [[4, 5]]}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    "command, expected",
    [
        ("barcode box.csv", {"bars": BOX, "field": "GF(2)", "scale": "radius", "points": 4}),
        ("barcode box.csv --complex cech --field QQ", {"bars": BOX, "field": "QQ"}),
        ("barcode box.txt --distances", {"bars": BOX}),
        ("barcode box.lower_distance_matrix", {"bars": BOX}),
        ("barcode box.txt --points --max-degree 0", {"points": 4, "max_degree": 0}),
        (
            "barcode box.csv --columns x --scale diameter --threshold 5",
            {"bars": {"0": [[0, "inf"]] * 2, "1": []}, "threshold": 5},
        ),
        ("barcode box.csv --metric cityblock", {"bars": BOX | {"1": [[4, 7]]}}),
        ("homology plane.txt", {"betti": [1, 0, 0], "torsion": [[], [2], []], "field": "ZZ"}),
        ("homology plane.txt --field 4", {"betti": [1, 1, 1], "f_vector": [6, 15, 10]}),
        ("homology plane.txt --field GF(3) --reduced", {"betti": [0, 0, 0]}),
        ("distance a.pers b.pers", {"distance": 4}),
        ("distance a.pers b.pers --degree 0", {"distance": 1}),
        ("distance a.pers b.pers --wasserstein", {"distance": 8}),
        ("distance a.pers b.pers --order 2 --degree 1", {"distance": 5}),
        ("distance a.pers plain.pers --degree 1", {"distance": 2}),
        ("distance a.pers plain.pers", {"distance": "inf"}),
        ("distance a.pers b.pers --truncate 2", {"distance": 1}),
        ("distance down.pers down.pers --direction down", {"distance": 0}),
    ],
)
def test_answers_as_json(capsys, command, expected):
    assert run([*command.split(), "--json"]) == 0
    facts = json.loads(capsys.readouterr().out)
    assert {key: facts[key] for key in expected} == expected


@pytest.mark.parametrize(
    "command, line",
    [
        ("barcode box.csv", "  H1: [4, 5)"),
        ("homology plane.txt", "  H1 = Z/2"),
        ("distance a.pers b.pers", "The bottleneck distance in all degrees is 4"),
    ],
)
def test_readable_answers_and_pictures(capsys, folder, command, line):
    assert run([*command.split(), "--plot", "picture.png"]) == 0
    assert line in capsys.readouterr().out.splitlines()
    assert (folder / "picture.png").read_bytes().startswith(b"\x89PNG")


def test_the_saved_barcode_is_the_librarys(capsys):
    assert run(["barcode", "box.csv", "--output", "box.pers"]) == 0
    assert capsys.readouterr().err == "persmod: note: box.csv: left out 'name' (text)\n"
    assert pm.Barcode.load("box.pers")[0].tolist() == [[0, 3], [0, 3], [0, 4], [0, math.inf]]


@pytest.mark.parametrize(
    "command, cause",
    [
        ("barcode absent.csv", "cannot read absent.csv"),
        ("barcode .", "cannot read"),
        ("barcode", "FILE"),
        ("barcode box.txt", "--distances or --points"),
        ("barcode triangle.txt", "--distances or --points"),
        ("barcode box.csv --distances", "4 rows of 2 numbers"),
        ("barcode box.txt --distances --complex cech", "need points"),
        ("barcode box.csv --field 6", "order 6"),
        ("barcode box.csv --threshold nan", "threshold"),
        ("barcode box.csv --max-degree x", "--max-degree"),
        ("barcode box.csv --plot a.bmp", ".png"),
        ("barcode box.csv --output absent/a.pers", "no folder"),
        ("barcode box.csv --output ./box.csv", "replace the input"),
        ("homology plane.txt --field R", "--field"),
        ("distance a.pers down.pers", "down.pers, line 1"),
        ("distance a.pers b.pers --order 0", "at least 1"),
        ("sing", "sing"),
    ],
)
def test_bad_input_gives_one_line_and_status_2(capsys, command, cause):
    assert run(command.split()) == 2
    out, err = capsys.readouterr()
    assert out == "" and err.count("\n") == 1 and cause in err


def test_small_files_load_nothing_heavy():
    script = (
        "import sys; from persmod.cli.app import run\n"
        "for c in 'barcode box.csv', 'homology plane.txt', 'distance a.pers b.pers':\n"
        "    assert run(c.split()) == 0\n"
        "assert not {'numba', 'pandas', 'matplotlib', 'sklearn', 'galois'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_ends_a_command_that_does_not_listen():
    script = (
        "import hashlib, signal; from persmod import cli; from persmod.cli import app\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "app.run = lambda _: print(flush=True) or hashlib.pbkdf2_hmac('md5', b'', b'', 10**9)\n"
        "raise SystemExit(cli.main())"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.2)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
