"""Small scenes that the tests share."""

import os
import pickle
from pathlib import Path

import numpy as np
import rayface

ROOT = Path(__file__).resolve().parents[2]
SCENES = ROOT / "scenes"
COMMAND = os.environ.get("RAYFACE", ROOT / "build/rayface")

# The cube from 0 to 1, facing inward. Its walls come in the order -x, +x, -y, +y, -z, +z.
CORNERS = np.array([[x, y, z] for x in (0.0, 1.0) for y in (0.0, 1.0) for z in (0.0, 1.0)])
WALLS = np.array(
    [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]]
)
WALL_NAMES = ["west", "east", "south", "north", "floor", "ceiling"]


def room(**options):
    return rayface.Scene(rayface.make_mesh(CORNERS, WALLS, objects=WALL_NAMES), **options)


def random_rays(count, dtype=np.float64):
    """Origins in and around the room, and directions."""
    random = np.random.default_rng(1)
    origins, directions = random.uniform(-0.5, 1.5, (count, 3)), random.normal(size=(count, 3))
    return origins.astype(dtype), directions.astype(dtype)


def sent(value):
    """As another process would get it."""
    return pickle.loads(pickle.dumps(value))


def assert_same(one, other):
    """Compares arrays, or tuples of them, in type and in value."""
    if isinstance(one, tuple):
        for pair in zip(one, other, strict=True):
            assert_same(*pair)
    else:
        np.testing.assert_array_equal(one, other, strict=True)
