"""RAYFACE_FIGURES names a JSON file of rayface-bench."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

BENCH = Path(__file__).resolve().parents[2] / "tools/bench"


def texts_of_chart(folder, scenes, *options):
    """In the order of drawing. matplotlib puts each in a comment before its glyphs."""
    figures, chart = folder / "figures.json", folder / "chart.svg"
    figures.write_text(json.dumps(scenes))
    subprocess.run([sys.executable, BENCH / "chart.py", figures, chart, *options], check=True)
    return re.findall("<!-- (.*) -->", chart.read_text())


def in_a_row(wanted, texts):
    return any(texts[i : i + len(wanted)] == wanted for i in range(len(texts)))


def test_shows_the_rate_of_each_scene_of_a_real_run(tmp_path):
    scenes = json.loads(Path(os.environ["RAYFACE_FIGURES"]).read_text())
    texts = texts_of_chart(tmp_path, scenes)
    assert len(scenes) > 1
    assert in_a_row([scene["name"] for scene in scenes], texts)
    rates = [scene["cpu"]["rays"] / scene["cpu"]["trace_seconds"] for scene in scenes]
    assert in_a_row([f"{rate / 1e6:.1f}" for rate in rates], texts)


def test_sets_peers_beside_each_back_end(tmp_path):
    def scene(name, seconds):
        return {
            "name": name,
            "gpu": {"device": "a card", "rays": 8.4e9, "trace_seconds": seconds},
            "cpu": {"device": "a core", "rays": 25.2e6, "trace_seconds": seconds},
            "embree": {"version": 4, "rays_per_second": 9.6e6 / seconds},
        }

    stated = {"device": "b", "method": "c", "billion_rays_per_second": {"OptiX": {"town": 1.3}}}
    peers = tmp_path / "peers.json"
    peers.write_text(json.dumps(stated))
    texts = texts_of_chart(tmp_path, [scene("hall", 2), scene("town", 4)], "--peers", peers)
    assert in_a_row(["4.2", "2.1", "1.3", "GPU: a card", "rayface", "OptiX"], texts)
    assert in_a_row(["12.6", "6.3", "4.8", "2.4", "CPU: a core", "rayface", "Embree 4"], texts)
