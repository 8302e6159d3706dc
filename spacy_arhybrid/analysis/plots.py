"""Bar charts of errors. They need the `plots` extra."""

from collections import Counter
from typing import Any

lazy from matplotlib import pyplot
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from ..extras import require_extra
from ..templating import shorten_text

# For each system, the number of errors with each value of a category.
type CountsBySystem = dict[str, Counter[Any]]


def plot_counts(counts_by_level: dict[str, CountsBySystem], title_suffix: str, top: int) -> Figure:
    """Return a chart for each level, with a bar for each system and each of the `top` values."""
    require_extra("plots", "Charts need")
    if top < 1:
        raise ValueError(f"top is the number of values to show, and must be 1 or more, not {top}.")
    charts = {
        level: {system: counts for system, counts in by_system.items() if counts}
        for level, by_system in counts_by_level.items()
    }
    top_values = {
        level: [value for value, _ in sum(counts.values(), Counter()).most_common(top)]
        for level, counts in charts.items()
        if counts
    }
    heights = [
        1 + len(values) * (0.12 + 0.18 * len(charts[level])) for level, values in top_values.items()
    ]
    systems = next(iter(counts_by_level.values()))
    colors = {system: f"C{index}" for index, system in enumerate(systems)}
    # Labels come from documents, where a dollar sign does not begin a formula.
    with pyplot.rc_context({"text.parse_math": False}):
        figure = pyplot.figure(figsize=(8, sum(heights) or 1), layout="constrained")
        if not top_values:
            figure.suptitle(f"No errors to count{title_suffix}")
        else:
            axes = figure.subplots(len(top_values), height_ratios=heights, squeeze=False)
            for ax, (level, values) in zip(axes.flat, top_values.items(), strict=True):
                _draw_bars(ax, values, charts[level], colors)
                ax.set_title(f"Errors at {level} level{title_suffix}", loc="left")
    # Closed, so that a notebook shows the returned figure once, and pyplot releases it.
    pyplot.close(figure)
    return figure


def _draw_bars(ax: Axes, values: list[Any], counts: CountsBySystem, colors: dict[str, str]) -> None:
    thickness = 0.8 / len(counts)
    for i, (system, counter) in enumerate(counts.items()):
        positions = [row - 0.4 + (i + 0.5) * thickness for row in range(len(values))]
        bars = ax.barh(
            positions, [counter[value] for value in values], thickness, color=colors[system]
        )
        ax.bar_label(bars, padding=3, fontsize="small")
    ax.set_yticks(range(len(values)), [shorten_text(str(value), 40) for value in values])
    ax.set(ylim=(len(values) - 0.5, -0.5), xticks=[], xmargin=0.08)
    ax.spines[["top", "right", "bottom"]].set_visible(False)
    ax.legend(ax.containers, list(counts), frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
