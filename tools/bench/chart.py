#!/usr/bin/env python3
"""Draws the rays a second in a JSON file of rayface-bench: a panel each for the GPU and the CPU."""

import argparse
import json
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

Json = dict[str, Any]

OUR_COLOUR = "#d9480f"
PEER_COLOURS = ("#1c4f7c", "#5b8db8", "#b3cde3")


@dataclass
class Panel:
    title: str
    unit: str
    # By tracer, ours first, and then by scene.
    rates: dict[str, dict[str, float]]
    footnote: str = ""


def our_rates(scenes: Sequence[Json], backend: str, unit: float) -> dict[str, float]:
    return {s["name"]: s[backend]["rays"] / s[backend]["trace_seconds"] / unit for s in scenes}


def gpu_panel(scenes: Sequence[Json], peers: Json | None) -> Panel:
    rates = {"rayface": our_rates(scenes, "gpu", 1e9)}
    panel = Panel(f"GPU: {scenes[0]['gpu']['device']}", "billion rays a second", rates)
    if peers:
        rates.update(peers["billion_rays_per_second"])
        panel.footnote = f"Peers are stated figures, not of this run: {peers['device']}. "
        panel.footnote += peers["method"]
    return panel


def cpu_panel(scenes: Sequence[Json]) -> Panel:
    rates = {"rayface": our_rates(scenes, "cpu", 1e6)}
    if embree := scenes[0].get("embree"):
        rates[f"Embree {embree['version']}"] = {
            s["name"]: s["embree"]["rays_per_second"] / 1e6 for s in scenes
        }
    return Panel(f"CPU: {scenes[0]['cpu']['device']}", "million rays a second", rates)


def draw(axes: Axes, panel: Panel) -> None:
    names = list(panel.rates["rayface"])
    width = 0.8 / len(panel.rates)
    for index, (tracer, rates) in enumerate(panel.rates.items()):
        shown = [name for name in names if name in rates]
        bars = axes.bar(
            [names.index(name) - 0.4 + (index + 0.5) * width for name in shown],
            [rates[name] for name in shown],
            width,
            label=tracer,
            color=PEER_COLOURS[(index - 1) % len(PEER_COLOURS)] if index else OUR_COLOUR,
        )
        axes.bar_label(bars, fmt="%.1f", fontsize=8)
    axes.set_xticks(range(len(names)), names)
    axes.set_title(panel.title, loc="left")
    axes.set_ylabel(panel.unit)
    axes.set_xlabel(textwrap.fill(panel.footnote, 140), fontsize=8, color="dimgrey")
    axes.margins(y=0.2)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, ncols=len(panel.rates), loc="upper right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", type=Path, help="what rayface-bench --json wrote")
    parser.add_argument("chart", type=Path, help="the .svg or .png file to write")
    parser.add_argument("--peers", type=Path, help="stated GPU figures, such as h100_peers.json")
    arguments = parser.parse_args()

    scenes = json.loads(arguments.figures.read_text())
    peers = json.loads(arguments.peers.read_text()) if arguments.peers else None
    panels = [gpu_panel(scenes, peers)] if "gpu" in scenes[0] else []
    panels.append(cpu_panel(scenes))

    figure = Figure(figsize=(max(9, 1.3 * len(scenes)), 3.5 * len(panels)), layout="constrained")
    for row, panel in enumerate(panels, start=1):
        draw(figure.add_subplot(len(panels), 1, row), panel)
    figure.savefig(arguments.chart)


if __name__ == "__main__":
    main()
