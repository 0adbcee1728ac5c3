"""Splitting text into rows of cells, and reading cells as numbers. Every reader starts here."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from persmod.errors import InputError

Row = tuple[str, ...]

SAMPLE = 1000  # the rows from which a file's layout is learnt
MISSING = frozenset(["", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?", "."])

_SEPARATORS = ("\t", ";", "|", ",", " ")
_NUMBER = re.compile(r"[-+−]?((\d+([.,]\d+|\.)?|[.,]\d+)(e[-+−]?\d+)?|inf|infinity)", re.I)
# "1,234" and "1.234" may be thousands, so neither is evidence for a decimal mark.
_DECIMAL_MARK = re.compile(r"[-+−]?(?![1-9]\d{0,2}[.,]\d{3}$)\d*([.,])\d+(e[-+−]?\d+)?", re.I)


def is_number(cell: str) -> bool:
    """Whether a cell is a number, written with a decimal point or a decimal comma."""
    return _NUMBER.fullmatch(cell.strip()) is not None


def is_count(cell: str) -> bool:
    return cell.isdecimal() and len(cell) < 19


def is_missing(cell: str) -> bool:
    return cell.strip().casefold() in MISSING


def trimmed(row: Row) -> Row:
    """A row without the empty cells at its end."""
    end = len(row)
    while end and not row[end - 1].strip():
        end -= 1
    return row[:end]


def _split(text: str, separator: str, *, strict: bool) -> Iterator[tuple[int, Row]]:
    """The rows that are not blank, each with the number of its first line."""
    lines: Iterator[str] = io.StringIO(text)
    if separator == " ":
        lines = (" ".join(line.split()) for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for row in reader:
            if "".join(row).strip():
                yield line, tuple(row)
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise csv.Error(f"line {line}: a cell is wrongly quoted ({error})") from None


def _separator(text: str) -> str:
    """Of the separators that split most rows, the one that leaves the most text in numbers."""

    def merit(separator: str) -> tuple[bool, int]:
        sample = islice(_split(text[:50_000], separator, strict=False), SAMPLE)
        rows = [row for _, row in sample if not row[0].startswith("#")]
        digits = sum(len(cell.strip()) for row in rows for cell in row if is_number(cell))
        splits = 2 * sum(len(row) > 1 for row in rows) >= max(len(rows), 1)
        # A blank also parts the words of a text cell, so it must do better than the others.
        wordy = separator == " " and 2 * digits < sum(len(cell) for row in rows for cell in row)
        return splits, digits // (1 + 3 * wordy)

    return max(_SEPARATORS, key=merit)


@dataclass(frozen=True, repr=False)
class Cells:
    """The rows of a text file, each with its line number, and how the file writes numbers."""

    source: str
    separator: str
    decimal: str
    lines: Sequence[int]
    rows: Sequence[Row]

    def error(self, row: int, problem: str) -> InputError:
        return InputError(f"{self.source}, line {self.lines[row]}: {problem}")

    def _plain(self, text: str) -> str:
        """Text as `float` should see it. What it must not accept is spoilt with a "!"."""
        if self.decimal == ",":
            text = text.replace(".", "!").replace(",", ".")
        return text.replace("−", "-").replace("_", "!")

    def floats(
        self, cells: Sequence[str], place: Callable[[int], str], *, finite: bool = True
    ) -> np.ndarray:
        """Cells as numbers. `place(i)` says where cell i stands, for the error."""
        plain = self._plain("\0".join(cells)).split("\0") if cells else []
        remaining = iter(plain)
        try:
            values = np.fromiter(map(float, remaining), np.float64, len(plain))
        except ValueError:
            bad = len(plain) - 1 - sum(1 for _ in remaining)
        else:
            wrong = np.flatnonzero(~np.isfinite(values) if finite else np.isnan(values))
            if not len(wrong):
                return values
            bad = int(wrong[0])
        raise InputError(f"{self.source}, {place(bad)}: {self._fault(cells[bad].strip())}")

    def place(self, cell: int) -> str:
        """The line of a cell, where cells are counted row after row."""
        ends = np.cumsum([len(row) for row in self.rows])
        return f"line {self.lines[np.count_nonzero(ends <= cell)]}"

    def all_floats(self, *, finite: bool = True) -> np.ndarray:
        """Every cell as a number, row after row."""
        return self.floats(list(chain.from_iterable(self.rows)), self.place, finite=finite)

    def _fault(self, cell: str) -> str:
        if is_missing(cell):
            shown = f" ({cell!r})" if cell else ""
            return f"the value is missing{shown}: fill it in, or remove the row"
        if re.fullmatch(r"[-+−]?\d[\d.,' \xa0\u202f]*", cell):
            mark = "comma" if self.decimal == "," else "point"
            return f"{cell!r} is ambiguous: write it with a decimal {mark} and no thousands mark"
        return f"{cell[:40]!r} is not a {'finite ' * is_number(cell)}number"


def split_words(text: str, source: str) -> Cells:
    """Split text at blanks, and drop what follows a "#" on each line."""
    rows = [tuple(line.partition("#")[0].split()) for line in text.split("\n")]
    lines = [number for number, row in enumerate(rows, 1) if row]
    return Cells(source, " ", ".", lines, list(filter(None, rows)))


def split_cells(text: str, source: str) -> Cells:
    """Split text at its separator: a tab, a semicolon, a bar, a comma or blanks."""
    # A stray quotation mark in a comment must not open a cell.
    text = re.sub(r'(?m)^ *# .*"+.*', lambda line: line[0].replace('"', ""), text)
    separator = _separator(text)
    try:
        numbered = list(_split(text, separator, strict=True))
    except csv.Error as error:
        raise InputError(f"{source}, {error}") from None
    lines, rows = [line for line, _ in numbered], [row for _, row in numbered]
    sample = islice((cell.strip() for row in rows for cell in row), 20 * SAMPLE)
    marks = [found[1] for cell in sample if (found := _DECIMAL_MARK.fullmatch(cell))]
    return Cells(source, separator, max(".,", key=marks.count), lines, rows)
