"""Runs each tutorial as a notebook would, with its displays, its figures and its checks."""

import ast
import io
from pathlib import Path

import jupytext
import pytest
from matplotlib import pyplot

FOLDER = Path(__file__).parent.parent / "tutorials"
each_tutorial = pytest.mark.parametrize("path", sorted(FOLDER.glob("*.py")), ids=lambda p: p.stem)


def run_cell(source, name, namespace):
    """Run a cell, and render its last value in each way that the value offers."""
    tree = ast.parse(source)
    last = tree.body.pop().value if isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, name, "exec"), namespace)
    if last is not None:
        value = eval(compile(ast.Expression(last), name, "eval"), namespace)
        assert " at 0x" not in repr(value), f"{name} shows an address"
        for method in ("_repr_html_", "_repr_latex_"):
            if hasattr(value, method):
                assert isinstance(getattr(value, method)(), str | None)


@each_tutorial
@pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
def test_the_tutorial_runs_and_draws(path, monkeypatch):
    pictures = []

    def show():
        pictures.append(io.BytesIO())
        pyplot.savefig(pictures[-1], format="png", dpi=40)
        pyplot.close()

    monkeypatch.setattr(pyplot, "show", show)
    pyplot.close("all")
    namespace = {"__name__": "__main__"}
    for number, cell in enumerate(jupytext.read(path).cells):
        if cell.cell_type == "code":
            run_cell(cell.source, f"<{path.name}, cell {number}>", namespace)
            assert not pyplot.get_fignums(), f"cell {number} leaves a figure unshown"
    assert pictures


@each_tutorial
def test_each_exercise_has_a_solution_and_a_check(path):
    cells = jupytext.read(path).cells
    exercises = sum(cell.source.count("**Exercise ") for cell in cells)
    solutions = [i for i, cell in enumerate(cells) if "solution" in cell.metadata.get("tags", ())]
    assert len(solutions) == exercises >= 3
    assert all("assert " in cells[i + 1].source for i in solutions)


def test_the_readme_lists_the_tutorials():
    readme = (FOLDER / "README.md").read_text(encoding="utf-8")
    listed = [path.name for path in FOLDER.glob("*.py") if f"({path.name})" in readme]
    assert len(listed) == len(list(FOLDER.glob("*.py"))) > 0
