#!/usr/bin/env python3
"""Times the same calls from Python and from C++, in turns, on the GPU if there is one."""

import argparse
import statistics
import subprocess
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np
import rayface

JOBS = [
    ("count", 1),
    ("count", 625),
    ("view_factors", 100),
    ("radiosity", 100),
    ("sun", 16),
    ("check", 0),
    ("cast", 1),
    ("cast", 1_000_000),
    ("cast_all", 100_000),
]
TURNS = 10


def python_call(
    scene: rayface.Scene, rays: np.ndarray, name: str, size: int
) -> Callable[[], object]:
    some = rays[:size, :3], rays[:size, 3:]
    calls: dict[str, Callable[[], object]] = {
        "count": lambda: rayface.count(scene, rays=size),
        "view_factors": lambda: rayface.view_factors(scene, rays=size),
        "radiosity": lambda: rayface.radiosity(scene, sky=[1, 1, 1], rays=size),
        "sun": lambda: rayface.sun(scene, [[0, 0, 1]], rayface.Compass("z"), rays=size),
        "check": lambda: rayface.check(scene),
        "cast": lambda: rayface.cast(scene, *some),
        "cast_all": lambda: rayface.cast_all(scene, *some),
    }
    return calls[name]


def compare(program: subprocess.Popen[str], job: str, call: Callable[[], object]) -> str:
    """A row of the two median times, in microseconds."""
    assert program.stdin
    assert program.stdout
    repeats = max(3, round(0.03 / min(timeit.repeat(call, number=1, repeat=3))))
    in_cpp: list[float] = []
    in_python: list[float] = []
    for _ in range(TURNS):
        print(job, repeats, file=program.stdin, flush=True)
        in_cpp += map(float, program.stdout.readline().split())
        in_python += timeit.repeat(call, number=1, repeat=repeats)
    cpp, python = (1e6 * statistics.median(times) for times in (in_cpp, in_python))
    return f"| {job} | {cpp:.0f} | {python:.0f} | {python - cpp:+.0f} | {python / cpp - 1:+.1%} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scene", default="scenes/room.obj")
    parser.add_argument("--program", default="build/rayface-calls")
    options = parser.parse_args()

    scene = rayface.Scene(options.scene)
    vertices, random = scene.mesh.vertices, np.random.default_rng(0)
    shape = (max(size for _, size in JOBS), 3)
    origins = random.uniform(vertices.min(0), vertices.max(0), shape)
    rays = np.hstack([origins, random.normal(size=shape)]).astype(np.float32)

    print(f"On {scene.device_name}\n| Call, rays | C++, µs | Python, µs | More, µs | More |")
    with tempfile.TemporaryDirectory() as folder:
        np.save(Path(folder, "rays.npy"), rays)
        command = [options.program, options.scene, f"{folder}/rays.npy"]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as program:
            for name, size in JOBS:
                print(compare(program, f"{name} {size}", python_call(scene, rays, name, size)))


if __name__ == "__main__":
    main()
