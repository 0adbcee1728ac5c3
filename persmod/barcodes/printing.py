"""A barcode in a few lines: the longest bars of each degree, as intervals."""

from __future__ import annotations

import html
import math
from collections import Counter
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from persmod.barcodes.intervals import End, simplest

if TYPE_CHECKING:
    from persmod.barcodes.barcode import Barcode

_SHOWN = 6  # distinct bars in each degree


def number(end: End) -> str:
    """An end in full, as the shortest decimal or fraction that reads back the same."""
    return str(simplest(end) if isinstance(end, Fraction) else end).removesuffix(".0")


def heading(barcode: Barcode) -> str:
    """The field, direction, scale and threshold in words."""
    parts = [f"over {barcode.field}", f"{barcode.direction}ward"]
    if barcode.scale is not None:
        parts.append(f"by {barcode.scale}")
    if barcode.threshold is not None:
        parts.append(f"cut off at {number(barcode.threshold)}")
    return ", ".join(parts)


def rounded(end: End) -> str:
    end = simplest(end)
    return str(end) if isinstance(end, Fraction) else f"{end:.6g}"


def interval(barcode: Barcode, birth: End, death: End) -> str:
    show = number if rounded(birth) == rounded(death) else rounded
    end = show(death)
    if math.isinf(death) and barcode.threshold is not None:
        end = (">" if barcode.sign > 0 else "<") + rounded(barcode.threshold)
    return f"[{show(birth)}, {end})" if barcode.sign > 0 else f"({end}, {show(birth)}]"


def _longest(barcode: Barcode, degree: int) -> str:
    """The longest bars of one degree, each with its multiplicity, and a count of the rest."""
    bars = barcode._in(degree)
    ends = bars.fractions or bars.floats
    counts: Counter[tuple[End, End]] = Counter()
    for row in np.argsort(-barcode.lengths(degree), kind="stable"):
        bar = ends[row][0], ends[row][1]
        if bar not in counts and len(counts) == _SHOWN:
            break
        counts[bar] += 1
    parts = [interval(barcode, *bar) + f" x{n}" * (n > 1) for bar, n in counts.items()]
    if rest := len(bars) - counts.total():
        parts.append(f"and {rest:,} more")
    return ", ".join(parts)


def as_text(barcode: Barcode) -> str:
    lines = [f"  H{degree}: {_longest(barcode, degree)}" for degree in barcode.degrees]
    return "\n".join([f"Barcode {heading(barcode)}", *(lines or ["  no bars"])])


def as_html(barcode: Barcode) -> str:
    rows = "".join(
        f"<tr><th>H<sub>{degree}</sub></th><td>{len(barcode[degree]):,}</td>"
        f'<td style="text-align: left">{html.escape(_longest(barcode, degree))}</td></tr>'
        for degree in barcode.degrees
    )
    return (
        f"<table><caption>Barcode {html.escape(heading(barcode))}</caption>"
        '<tr><th></th><th>bars</th><th style="text-align: left">longest first</th></tr>'
        f"{rows}</table>"
    )
