"""A sample coloured by its estimate, beside the barcode of its level sets."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib import pyplot
from matplotlib.figure import Figure

from persmod._display import plot_text
from persmod.errors import InputError
from persmod.plot.barcodes import plot_barcode

if TYPE_CHECKING:
    from persmod.levelsets.estimate import HomologyEstimate

_MOST_POINTS = 50_000


def plot_estimate(est: HomologyEstimate, names: Sequence[str] | None) -> Figure:
    """Draw the sample, or beyond three dimensions its two principal components, and the bars."""
    n, dim = est.points.shape
    names = [f"column {axis + 1}" for axis in range(dim)] if names is None else list(names)
    if len(names) != dim:
        raise InputError(f"names must have one name for each of the {dim} columns, not {names}")
    labels = [plot_text(name) + " (standardized)" * est.standardized for name in names]
    level = "estimated density" if est.response is None else "estimated response"
    shown = np.random.default_rng(0).permutation(n)[:_MOST_POINTS]
    points, values = est.points[shown], est.values[shown]
    if dim == 1:
        points, labels = np.column_stack([points, values]), [*labels, level]
    elif dim > 3:
        centred = points - points.mean(axis=0)
        points = centred @ np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1]
        labels = ["first principal component", "second principal component"]

    figure = pyplot.figure(figsize=(11.5, 4.8), layout="constrained")
    ax: Any = figure.add_subplot(1, 2, 1, projection="3d" if dim == 3 else None)
    style = {"s": np.clip(15_000 / len(shown), 1, 25), "linewidths": 0, "rasterized": n > 5000}
    dots = ax.scatter(*points.T, c=values, **style, **({"depthshade": False} if dim == 3 else {}))
    ax.set(**dict(zip(("xlabel", "ylabel", "zlabel"), labels, strict=False)))
    spans = np.ptp(points, axis=0)
    if dim > 1 and spans.max() < 5 * spans.min():  # else equal scales would flatten the picture
        ax.set_aspect("equal")
    ax.set_title(f"features {est.features} at radius {est.radius:.3g}", fontsize="medium")
    figure.colorbar(dots, ax=ax, label=level, shrink=0.8, pad=0.1 if dim == 3 else 0.02)
    bars = plot_barcode(est.barcode, figure.add_subplot(1, 2, 2), highlight=est.significant)
    bars.set_xlabel(f"{level} (pale bars are not significant)")
    return figure
