"""Barcodes as stacks of bars, as persistence diagrams and as Betti curves."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import to_rgba_array
from matplotlib.ticker import MaxNLocator

from persmod.barcodes.barcode import Barcode
from persmod.barcodes.printing import heading

_MOST_BARS = 400  # in one degree; more would be thinner than a pixel
_MOST_VECTOR_POINTS = 5000  # more are embedded as an image, to keep a PDF or SVG small
_PALE = 0.25
_GUIDE: dict[str, Any] = {"color": "0.55", "linewidth": 0.8, "zorder": 0}


def new_axes(ax: Axes | None, width: float, height: float) -> Axes:
    return pyplot.subplots(figsize=(width, height), layout="constrained")[1] if ax is None else ax


def _show(ax: Axes, name: str, limits: tuple[float, ...]) -> None:
    """Set the limits of the axis "x" or "y", keeping in view what its shared axes have drawn."""
    siblings = getattr(ax, f"get_shared_{name}_axes")().get_siblings(ax)
    drawn = any(other is not ax and other.has_data() for other in siblings)
    ends = [*limits, *(getattr(ax, f"get_{name}lim")() if drawn else ())]
    ax.set(**{f"{name}lim": sorted([min(ends), max(ends)], reverse=bool(limits[0] > limits[1]))})


def _colour(degree: int) -> str:
    return f"C{degree % 10}"


class Window:
    """The range of levels to show, and the level `edge` at which unending bars are drawn."""

    def __init__(self, like: Barcode, bars: list[np.ndarray]) -> None:
        cut = [] if like.threshold is None else [float(like.threshold)]
        ends = np.concatenate([cut, *(rows[np.isfinite(rows)] for rows in bars)])
        low, high = (ends.min(), ends.max()) if len(ends) else (0.0, 1.0)
        span = high - low or abs(high) or 1.0
        last = high if like.sign > 0 else low
        endless = any(np.isinf(rows).any() for rows in bars)
        reach = (0.1 if high > low else 1) * endless
        self.edge = cut[0] if cut else last + like.sign * reach * span
        self.label = "cut off" if cut else "∞" if like.sign > 0 else "−∞"
        self.marked = endless or bool(cut)
        self.limits = min(low, self.edge) - 0.05 * span, max(high, self.edge) + 0.05 * span

    def clip(self, bars: np.ndarray) -> np.ndarray:
        return np.where(np.isinf(bars), self.edge, bars)


def _by_degree(barcode: Barcode, highlight: Barcode | None) -> Iterator[tuple[int, Any, Any]]:
    """Each degree, its bars, and the opacity of each bar."""
    for degree in barcode.degrees:
        bars = barcode[degree]
        strong = bars if highlight is None else highlight[degree]
        chosen = np.isin(bars.view(np.complex128), strong.view(np.complex128))[:, 0]
        yield degree, bars, np.where(chosen, 1, _PALE)


def finish(ax: Axes, title: str) -> Axes:
    ax.set_title(title, fontsize="medium")
    ax.spines[["top", "right"]].set_visible(False)
    if not ax.collections and not ax.get_legend():
        ax.text(0.5, 0.6, "no bars", transform=ax.transAxes, ha="center", color="0.4")
    return ax


def _mark_edge(ax: Axes, window: Window) -> None:
    ax.axvline(window.edge, linestyle="--", **_GUIDE)
    place: dict[str, Any] = {"xycoords": ax.get_xaxis_transform(), "xytext": (-3, 3), "ha": "right"}
    ax.annotate(window.label, (window.edge, 0), textcoords="offset points", **place)


def plot_barcode(
    barcode: Barcode, ax: Axes | None = None, highlight: Barcode | None = None
) -> Axes:
    """Draw a band of bars for each degree. Bars that are not in `highlight` are pale."""
    ax = new_axes(ax, 6.4, 4.2)
    window = Window(barcode, [barcode[degree] for degree in barcode.degrees])
    top, middles, labels = 0.0, [], []
    for degree, bars, opacity in _by_degree(barcode, highlight):
        shown = np.lexsort((-barcode.lengths(degree), -opacity))[:_MOST_BARS]
        height = 1 + np.log2(len(shown))
        # The longest bars come first and get the most room, so that noise cannot hide them.
        room = np.arange(3, len(shown) + 3) ** -0.7
        room *= height / room.sum()
        rows = top + np.cumsum(room) - room / 2
        ends = window.clip(bars[shown])
        segments = np.stack([ends, np.column_stack([rows, rows])], axis=2)
        style: dict[str, Any] = {"color": _colour(degree), "linewidth": np.clip(12 * room, 0.5, 3)}
        ax.add_collection(LineCollection(list(segments), alpha=opacity[shown], **style))
        if (endless := np.isinf(bars[shown, 1])).any():
            marks = {"marker": ">", "s": 25, "linewidths": 0, "alpha": opacity[shown][endless]}
            ax.scatter(ends[endless, 1], rows[endless], color=_colour(degree), **marks)
        count = f"\nlongest {len(shown)}\nof {len(bars):,}" if len(shown) < len(bars) else ""
        middles.append(top + height / 2)
        labels.append(f"$H_{{{degree}}}${count}")
        top += height + 0.6
    if window.marked:
        _mark_edge(ax, window)
    # Left to right is always the order of the filtration.
    _show(ax, "x", window.limits[:: barcode.sign])
    _show(ax, "y", (top, -0.4))
    ax.set_xlabel(barcode.scale or "level")
    ax.set_yticks(middles, labels)
    ax.tick_params(axis="y", length=0)
    return finish(ax, f"Barcode {heading(barcode)}")


def scatter(ax: Axes, points: np.ndarray, **style: Any) -> None:
    size = np.clip(300 / np.sqrt(len(points) + 1), 5, 30)
    many = len(points) > _MOST_VECTOR_POINTS
    ax.scatter(points[:, 0], points[:, 1], s=size, linewidths=0, rasterized=many, **style)


def diagram_guides(ax: Axes, barcode: Barcode, window: Window) -> None:
    ax.plot(window.limits, window.limits, **_GUIDE)
    if window.marked:
        ax.axhline(window.edge, linestyle="--", **_GUIDE)
        ax.text(1.01, window.edge, window.label, transform=ax.get_yaxis_transform(), va="center")
    _show(ax, "x", window.limits)
    _show(ax, "y", window.limits)
    ax.set(xlabel="birth", ylabel="death", aspect="equal")
    if ax.collections:
        # The legend goes on the empty side of the diagonal.
        legend = ax.legend(loc="lower right" if barcode.sign > 0 else "upper left", frameon=False)
        for handle in legend.legend_handles:
            if isinstance(handle, PathCollection):
                handle.set(alpha=1, sizes=[30])


def plot_diagram(
    barcode: Barcode, ax: Axes | None = None, highlight: Barcode | None = None
) -> Axes:
    """Draw each bar as the point (birth, death). Bars that are not in `highlight` are pale."""
    ax = new_axes(ax, 5, 4.8)
    window = Window(barcode, [barcode[degree] for degree in barcode.degrees])
    for degree, bars, opacity in _by_degree(barcode, highlight):
        colours = to_rgba_array(_colour(degree)).repeat(len(bars), axis=0)
        colours[:, 3] = opacity
        scatter(ax, window.clip(bars), color=colours, label=f"$H_{{{degree}}}$")
    diagram_guides(ax, barcode, window)
    return finish(ax, f"Diagram {heading(barcode)}")


def plot_betti_curves(barcode: Barcode, ax: Axes | None = None) -> Axes:
    """Draw the Betti number of each degree as a step function of the level."""
    ax = new_axes(ax, 6.4, 4.2)
    window = Window(barcode, [barcode[degree] for degree in barcode.degrees])
    first, last = window.limits[:: barcode.sign]
    last = last if barcode.threshold is None else window.edge
    for degree in barcode.degrees:
        levels, counts = barcode.betti_curve(degree)
        steps = [first, *levels, last], [0, *counts, counts[-1]]
        ax.step(*steps, where="post", color=_colour(degree), label=rf"$\beta_{{{degree}}}$")
    if barcode.degrees:
        ax.legend(frameon=False)
    if barcode.threshold is not None:
        _mark_edge(ax, window)
    _show(ax, "x", window.limits[:: barcode.sign])
    ax.set(xlabel=barcode.scale or "level", ylabel="Betti number")
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    return finish(ax, f"Betti curves {heading(barcode)}")
