#!/usr/bin/env python3
"""Prints a unit room with a cube of side 0.4 at its centre, as OBJ.

Usage: cube_room.py WALL_CELLS CUBE_CELLS. Each side is cut into that many cells squared.
"""

import itertools
import sys


def print_side(axis: int, level: float, span: tuple[float, float], cells: int, *, up: bool) -> None:
    """One side of a box, at `level` along `axis`, facing up that axis or down it."""
    ticks = [span[0] + (span[1] - span[0]) * i / cells for i in range(cells + 1)]
    for (u0, u1), (v0, v1) in itertools.product(itertools.pairwise(ticks), repeat=2):
        for u, v in ((u0, v0), (u1, v0), (u1, v1), (u0, v1)):
            turned = (level, u, v)
            print("v", *(f"{turned[(i - axis) % 3]:.12g}" for i in range(3)))
        print("f -4 -3 -2 -1" if up else "f -1 -2 -3 -4")


def print_box(name: str, span: tuple[float, float], cells: int, *, inward: bool) -> None:
    for axis, end in itertools.product(range(3), range(2)):
        print(f"o {name}_{'xyz'[axis]}{end}")
        print_side(axis, span[end], span, cells, up=(end == 0) == inward)


if __name__ == "__main__":
    wall_cells, cube_cells = map(int, sys.argv[1:])
    print_box("wall", (0, 1), wall_cells, inward=True)
    print_box("cube", (0.3, 0.7), cube_cells, inward=False)
