#!/usr/bin/env python3
"""Prints scenes/neighbourhood.obj: a site of 120 by 100 m, with z up and y to the north.

The ground is left out under the buildings, so no face is hidden.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from obj_records import Records

Point = tuple[float, float, float]
Span = tuple[float, float]
Polygon = list[Point]
Face = tuple[str, str, Polygon]  # object, group, corners

SITE = ((0.0, 120.0), (0.0, 100.0))


@dataclass(frozen=True)
class Building:
    name: str
    x: Span
    y: Span
    eaves: float
    ridge: float = 0  # Above the eaves. It runs along the longer side.

    def covers(self, x: float, y: float) -> bool:
        return self.x[0] < x < self.x[1] and self.y[0] < y < self.y[1]

    def outline(self, z: float) -> Polygon:
        """Anticlockwise, with a long side first."""
        (west, east), (south, north) = self.x, self.y
        corners = [(west, south, z), (east, south, z), (east, north, z), (west, north, z)]
        return corners if east - west >= north - south else corners[1:] + corners[:1]


BUILDINGS = [
    *(Building(f"house_{i + 1}", (10 + 14 * i, 18 + 14 * i), (10, 22), 6, 4) for i in range(4)),
    Building("school", (80, 110), (10, 22), 7),
    Building("tower", (84, 98), (36, 50), 34),
    Building("flats_south", (10, 46), (38, 48), 9, 4),
    Building("flats_west", (10, 20), (54, 90), 13, 4),
    Building("flats_north", (26, 60), (80, 90), 16, 4),
    Building("offices", (72, 110), (78, 90), 20),
    Building("pavilion", (50, 60), (58, 66), 4),
]
# x, y and the radius of the crown.
TREES = [(34, 62, 4.5), (58, 42, 4), (70, 30, 3), (70, 16, 3), (72, 60, 3.5), (108, 34, 3.5)]


def building_faces(building: Building) -> Iterator[Face]:
    foot, eaves = building.outline(0), building.outline(building.eaves)

    def peak(side: int) -> Point:
        (x0, y0, z), (x1, y1, _) = eaves[side], eaves[(side + 1) % 4]
        return ((x0 + x1) / 2, (y0 + y1) / 2, z + building.ridge)

    for side in range(4):
        following = (side + 1) % 4
        yield building.name, "walls", [foot[side], foot[following], eaves[following], eaves[side]]
        if building.ridge and side % 2:
            yield building.name, "walls", [eaves[side], eaves[following], peak(side)]
        elif building.ridge:
            slope = [eaves[side], eaves[following], peak(following), peak((side + 3) % 4)]
            yield building.name, "roofs", slope
    if not building.ridge:
        yield building.name, "roofs", eaves


def tree_faces(name: str, x: float, y: float, radius: float) -> Iterator[Face]:
    """A trunk and a round crown, turned from one profile of (radius, height)."""
    segments, rings, trunk = 10, 6, 2.5
    profile = [(0.3, 0.0), (0.3, trunk)]
    for angle in (math.pi * ring / rings for ring in range(1, rings + 1)):
        profile.append((round(radius * math.sin(angle), 9), trunk + radius * (1 - math.cos(angle))))

    def point(ring: int, segment: int) -> Point:
        reach, z = profile[ring]
        turn = math.tau * (segment % segments) / segments
        return (x + reach * math.cos(turn), y + reach * math.sin(turn), z)

    for ring, segment in itertools.product(range(len(profile) - 1), range(segments)):
        corners = [point(ring + i, segment + j) for i, j in [(0, 0), (0, 1), (1, 1), (1, 0)]]
        yield name, "trees", corners


def ground_faces() -> Iterator[Face]:
    xs = sorted({*SITE[0], *(at for building in BUILDINGS for at in building.x)})
    ys = sorted({*SITE[1], *(at for building in BUILDINGS for at in building.y)})
    for (y0, y1), (x0, x1) in itertools.product(itertools.pairwise(ys), itertools.pairwise(xs)):
        if not any(building.covers((x0 + x1) / 2, (y0 + y1) / 2) for building in BUILDINGS):
            yield "ground", "ground", [(x0, y0, 0), (x1, y0, 0), (x1, y1, 0), (x0, y1, 0)]


def obj_lines(faces: Sequence[Face]) -> Iterator[str]:
    yield "# A neighbourhood in metres, z up, y north. Written by tools/scenes/neighbourhood.py."
    records = Records()
    for names in dict.fromkeys(face[:2] for face in faces):
        yield "\no {}\ng {}".format(*names)
        for corners in (face[2] for face in faces if face[:2] == names):
            yield from records.face(corners)


if __name__ == "__main__":
    built = [face for building in BUILDINGS for face in building_faces(building)]
    grown = [face for i, tree in enumerate(TREES) for face in tree_faces(f"tree_{i + 1}", *tree)]
    print(*obj_lines([*ground_faces(), *built, *grown]), sep="\n")
