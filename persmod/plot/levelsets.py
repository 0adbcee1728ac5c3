"""A sample coloured by its estimate, beside the barcode of its level sets."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from matplotlib import pyplot
from matplotlib.figure import Figure

from persmod.plot.barcodes import plot_barcode
from persmod.plot.points import scatter, view_of

if TYPE_CHECKING:
    from persmod.levelsets.estimate import HomologyEstimate


def plot_estimate(est: HomologyEstimate, names: Sequence[str] | None) -> Figure:
    """Draw the sample, or beyond three dimensions its two principal components, and the bars."""
    view = view_of(est.points, names, 3, " (standardized)" * est.standardized)
    dim, level = len(view.names), f"estimated {'density' if est.response is None else 'response'}"
    figure = pyplot.figure(figsize=(11.5, 4.8), layout="constrained")
    ax = figure.add_subplot(1, 2, 1, projection="3d" if dim == 3 else None)
    dots = scatter(ax, view, est.values, est.values, level)
    ax.set_title(f"features {est.features} at radius {est.radius:.3g}", fontsize="medium")
    figure.colorbar(dots, ax=ax, label=level, shrink=0.8, pad=0.1 if dim == 3 else 0.02)
    bars = plot_barcode(est.barcode, figure.add_subplot(1, 2, 2), highlight=est.significant)
    bars.set_xlabel(f"{level} (pale bars are not significant)")
    return figure
