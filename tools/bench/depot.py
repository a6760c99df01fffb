"""The survey's scene and input files: an open yard with racks of crates, at any size."""

from pathlib import Path

import numpy as np

# For each wall of the unit cube, its corners, anticlockwise from outside.
CUBE = np.array(list(np.ndindex(2, 2, 2)))[
    [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
]
SHELVES = 4
MATERIALS = """\
newmtl ground
Kd 0.3 0.3 0.3
newmtl crates
Kd 0.7 0.5 0.3
newmtl lamps
Kd 0 0 0
Ke 50 45 40
"""
CONDITIONS = """\
surface,emissivity,temperature,flux
ground,0.9,285,
crates,0.8,,0
lamps,0.9,400,
"""


def parts(faces: int) -> dict[str, np.ndarray]:
    """The quads of each object, as (n, 4, 3) arrays. They are about so many in all."""
    side = max(2, round((faces / (6 * SHELVES + 1)) ** 0.5))
    random = np.random.default_rng(0)
    places = np.indices((side, side, SHELVES)).reshape(3, -1).T + np.array([0, 0, 0.1])
    boxes = CUBE * random.uniform(0.3, 0.7, (len(places), 1, 1, 3))
    boxes += (places + random.uniform(0, 0.25, places.shape))[:, None, None]
    tiles = CUBE[5] + np.indices((side, side, 1)).reshape(3, -1).T[:, None] - np.array([0, 0, 1])
    is_lamp = np.arange(len(boxes)) % 50 == 0
    quads = {"ground": tiles, "crates": boxes[~is_lamp], "lamps": boxes[is_lamp]}
    return {name: corners.reshape(-1, 4, 3) for name, corners in quads.items()}


def write_depot(folder: Path, faces: int, rays: int) -> None:
    """Writes depot.obj with its materials, conditions.csv, and random rays in rays.npy."""
    quads = parts(faces)
    with (folder / "depot.obj").open("w") as obj:
        obj.write("mtllib depot.mtl\n")
        first = 1
        for name, corners in quads.items():
            points = corners.reshape(-1, 3)
            obj.write(f"o {name}\nusemtl {name}\n")
            obj.write("v %.6f %.6f %.6f\n" * len(points) % tuple(points.ravel().tolist()))
            obj.write("f %d %d %d %d\n" * len(corners) % tuple(range(first, first + len(points))))
            first += len(points)
    (folder / "depot.mtl").write_text(MATERIALS)
    (folder / "conditions.csv").write_text(CONDITIONS)

    random = np.random.default_rng(1)
    low, size = np.array([0, 0, 0, -1, -1, -1]), np.array([*quads["crates"].max((0, 1)), 2, 2, 2])
    table = random.random((rays, 6), np.float32) * size.astype(np.float32) + low.astype(np.float32)
    np.save(folder / "rays.npy", table)
