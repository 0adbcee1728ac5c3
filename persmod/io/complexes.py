"""Simplicial complexes: one facet a line, or the faces of an OFF file."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from itertools import chain
from typing import Any

from persmod.errors import InputError
from persmod.io.cells import Cells, is_missing, is_number
from persmod.io.files import FilePath, read_text
from persmod.io.layout import keeping, note
from persmod.io.off import Mesh, is_off, split_off
from persmod.topology import SimplicialComplex

_COMMENT = re.compile(r"#.*")
_GROUP = re.compile(r"[\[({]([^\[\](){}]*)[\])}]")
_WHOLE = re.compile(r"[-+]?\d{1,100}(\.0*)?|\d\.\d+e\+\d\d")  # the last is how numpy saves them


def _triangulated(mesh: Mesh) -> list[list[int]]:
    """The vertices and faces. A polygon becomes a cone, as a diagonal may be an edge already."""
    count = len(mesh.vertices.all_floats()) // len(mesh.vertices.rows[0])
    facets, apex = [[vertex] for vertex in range(count)], count
    for corners in mesh.polygons():
        if len(corners) <= 3:
            facets.append(corners)
        else:
            facets += ([apex, corner, corners[k - 1]] for k, corner in enumerate(corners))
            apex += 1
    if apex > count:
        note(mesh.faces.source, f"cut {apex - count:,} polygons into triangles about a new vertex")
    return facets


def _facet_texts(text: str, source: str) -> list[tuple[int, str]]:
    """Each facet with the number of its line. Brackets, if the file has them, mark the facets."""
    if not re.search(r"^[ \t\"]*[\[({]|[=,]\s*[\[({]", text, re.M):
        return list(enumerate(text.split("\n"), 1))
    found, line, position = [], 1, 0
    for group in _GROUP.finditer(text):
        line += text.count("\n", position, group.start())
        position = group.start()
        found.append((line, group[1]))
    outside = _GROUP.sub(lambda group: "\n" * group[0].count("\n"), text)
    if stray := re.search(r"\b\w++(?!\s*:?=)", outside):
        line = 1 + outside.count("\n", 0, stray.start())
        raise InputError(
            f"{source}, line {line}: {stray[0][:40]!r} is outside the facets' brackets"
        )
    return found


def _split_facets(text: str, source: str) -> Cells:
    """A row of labels for each facet. Names may hold blanks if something else parts them."""
    facets = _facet_texts(_COMMENT.sub("", text), source)
    last = next((facet for _, facet in reversed(facets) if re.search(r"\w", facet)), "")
    spaced = re.search(r"[^\W\d]", last) and any(
        re.search(r"\w\W*[,;|\t]\W*\w", f) for _, f in facets
    )
    label = re.compile(r"""[^\s,;|"'][^,;|\t"]*(?<![\s'])""" if spaced else r"""[^\s,;|"']+""")
    cells = Cells(
        source, " ", ".", [n for n, _ in facets], [tuple(label.findall(f)) for _, f in facets]
    )
    cells = keeping(cells, [i for i, row in enumerate(cells.rows) if row])
    if cells.rows and re.match(r'("")?[,;]', dict(facets)[cells.lines[0]]):
        # A header with an empty corner, as pandas and R write above the numbers of the rows.
        return replace(cells, lines=cells.lines[1:], rows=[row[1:] for row in cells.rows[1:]])
    return cells


def _without_heading(cells: Cells) -> Cells:
    """Words above numbered vertices are a title or a header, if they never occur again."""
    start = next((i for i, row in enumerate(cells.rows) if any(map(is_number, row))), 0)
    if start and all(map(is_number, chain.from_iterable(cells.rows[start:]))):
        note(cells.source, f"skipped the text above the facets, to line {cells.lines[start - 1]}")
        return keeping(cells, range(start, len(cells.rows)))
    return cells


def _labels(cells: Cells) -> dict[str, Any]:
    """The vertex that each cell names: an integer if all are, or else its text."""
    uses = Counter(chain.from_iterable(cells.rows))
    numbered = {
        cell: int(float(cell) if "." in cell else cell)
        for cell in uses
        if _WHOLE.fullmatch(cell) and float(cell).is_integer()
    }
    for cell in uses:
        if cell in numbered:
            continue
        if is_number(cell) or (numbered and is_missing(cell)):
            problem = "is no vertex: a facet is a list of whole numbers or of names"
        elif numbered and uses[cell] == 1:
            problem = 'occurs once, among numbered vertices: start a comment with "#"'
        else:
            continue
        row = next(i for i, row in enumerate(cells.rows) if cell in row)
        raise cells.error(row, f"{cell[:40]!r} {problem}")
    return numbered if len(numbered) == len(uses) else {c: str(numbered.get(c, c)) for c in uses}


def read_complex(path: FilePath) -> SimplicialComplex:
    r"""Read the complex of an OFF file, or of a file with the vertices of one facet on each line.

    Vertices are whole numbers or names, parted by blanks, commas, semicolons or tabs. Facets may
    instead stand in brackets, as in `[[1, 2], [2, 3]]`. A "#" starts a comment.

    >>> import pathlib, tempfile
    >>> import persmod as pm
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = pathlib.Path(folder, "a.txt").write_text("a b c\nc d\nd a\n")
    ...     pm.io.read_complex(f"{folder}/a.txt").betti()
    (1, 1, 0)
    """
    text = read_text(path)
    if is_off(text):
        return SimplicialComplex(_triangulated(split_off(text, str(path))))
    cells = _without_heading(_split_facets(text, str(path)))
    if not cells.rows:
        raise InputError(f"{path} has no facets")
    vertex = _labels(cells).__getitem__
    facets = [list(map(vertex, row)) for row in cells.rows]
    for i, facet in enumerate(facets):
        if len(set(facet)) < len(facet):
            raise cells.error(i, f"the facet {' '.join(cells.rows[i])[:60]!r} repeats a vertex")
    return SimplicialComplex(facets)
