#!/usr/bin/env python3
"""Prints scenes/room.obj: a closed, furnished room in metres, with z up.

The furniture is a list of boxes. Their sides cut the room into a grid of cells, and each wall
between an empty cell and a solid one becomes a face. So faces meet edge to edge, none is hidden,
and no ray can reach a back.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from obj_records import Records

Point = tuple[float, ...]
Span = tuple[float, float]

SIZE = (5.0, 4.0, 2.6)
# These three make 1,000 faces of boxes and 270 of the ball.
LONGEST_EDGE = 0.55
BALL_RINGS = 15
BALL_SEGMENTS = 18


@dataclass(frozen=True)
class Surface:
    object: str
    group: str
    material: str


@dataclass(frozen=True)
class Box:
    surface: Surface
    spans: tuple[Span, Span, Span]

    def holds(self, point: Point) -> bool:
        return all(low < at < high for at, (low, high) in zip(point, self.spans, strict=True))


Face = tuple[Surface, list[Point]]


def box(names: str, x: Span, y: Span, z: Span) -> Box:
    return Box(Surface(*names.split()), (x, y, z))


# Where boxes overlap, the first wins. The shell lies outside the room, one metre thick.
BOXES = [
    box("lamp lamp_panel lamp", (2.1, 3.3), (1.5, 2.3), (2.6, 3.6)),
    box("door door_leaf walnut", (3.4, 4.2), (-1, 0), (0, 2.1)),
    box("window window_pane glass", (2.0, 3.4), (4, 5), (0.8, 2.0)),
    box("rug rug_pile red_wool", (1.5, 4.2), (0.9, 2.9), (-1, 0)),
    box("shell floor oak", (0, 5), (0, 4), (-1, 0)),
    box("shell ceiling white_paint", (0, 5), (0, 4), (2.6, 3.6)),
    box("shell south_wall cream_paint", (0, 5), (-1, 0), (0, 2.6)),
    box("shell north_wall cream_paint", (0, 5), (4, 5), (0, 2.6)),
    box("shell west_wall green_paint", (-1, 0), (0, 4), (0, 2.6)),
    box("shell east_wall cream_paint", (5, 6), (0, 4), (0, 2.6)),
    box("table table_top walnut", (2.0, 3.4), (1.4, 2.4), (0.7, 0.8)),
    *(
        box("table table_legs walnut", x, y, (0, 0.7))
        for x, y in itertools.product([(2.0, 2.1), (3.3, 3.4)], [(1.4, 1.5), (2.3, 2.4)])
    ),
    box("benches south_bench oak", (2.1, 3.3), (0.9, 1.2), (0, 0.45)),
    box("benches north_bench oak", (2.1, 3.3), (2.6, 2.9), (0, 0.45)),
    box("sofa sofa_back blue_fabric", (0, 0.3), (0.9, 2.9), (0, 0.8)),
    *(box("sofa sofa_arms blue_fabric", (0.3, 0.9), y, (0, 0.7)) for y in [(0.9, 1.2), (2.6, 2.9)]),
    box("sofa sofa_seat blue_fabric", (0.3, 0.9), (1.2, 2.6), (0, 0.45)),
    *(box("bookcase bookcase_sides oak", (4.6, 5), y, (0, 2.1)) for y in [(1.4, 1.5), (2.3, 2.4)]),
    *(
        box("bookcase bookcase_shelves oak", (4.6, 5), (1.5, 2.3), z)
        for z in [(0.7, 0.8), (1.4, 1.5), (2.0, 2.1)]
    ),
]


def cell_spans(axis: int) -> list[Span]:
    """The grid along one axis: cut at the side of each box, then into equal steps."""
    sides = sorted({at for solid in BOXES for at in solid.spans[axis] if 0 <= at <= SIZE[axis]})
    cuts: list[float] = []
    for low, high in itertools.pairwise(sides):
        steps = math.ceil(round((high - low) / LONGEST_EDGE, 6))
        cuts += [low + (high - low) * step / steps for step in range(steps)]
    return list(itertools.pairwise([*cuts, SIZE[axis]]))


def surface_at(point: Point) -> Surface | None:
    return next((solid.surface for solid in BOXES if solid.holds(point)), None)


def cell_wall(cell: Sequence[Span], axis: int, side: int) -> list[Point]:
    """The low (0) or high (1) wall of a cell, with its front to the inside."""
    corners = []
    for u, v in [(0, 0), (1, 0), (1, 1), (0, 1)]:
        ends = {axis: side, (axis + 1) % 3: u, (axis + 2) % 3: v}
        corners.append(tuple(cell[i][ends[i]] for i in range(3)))
    return corners[::-1] if side else corners


def box_faces() -> Iterator[Face]:
    for cell in itertools.product(*map(cell_spans, range(3))):
        centre = tuple((low + high) / 2 for low, high in cell)
        if surface_at(centre):
            continue
        for axis, side in itertools.product(range(3), range(2)):
            beyond = list(centre)
            beyond[axis] = cell[axis][side] + (0.01 if side else -0.01)
            if surface := surface_at(tuple(beyond)):
                yield surface, cell_wall(cell, axis, side)


def ball_point(ring: int, segment: int) -> Point:
    """A point of a ball that rests on the floor, with rings counted from the bottom."""
    radius = 0.3
    polar = math.pi * ring / BALL_RINGS
    azimuth = math.tau * segment / BALL_SEGMENTS
    reach = radius * math.sin(polar)
    height = radius * (1 - math.cos(polar))
    return (1.2 + reach * math.cos(azimuth), 3.5 + reach * math.sin(azimuth), height)


def ball_faces() -> Iterator[Face]:
    for ring, segment in itertools.product(range(BALL_RINGS), range(BALL_SEGMENTS)):
        corners = [ball_point(ring + i, segment + j) for i, j in [(0, 0), (0, 1), (1, 1), (1, 0)]]
        yield Surface("ball", "ball_skin", "orange_rubber"), corners


def obj_lines(faces: Sequence[Face]) -> Iterator[str]:
    yield "# A closed, furnished room in metres, z up. Written by tools/scenes/room.py."
    yield "mtllib room.mtl"
    records = Records()
    for surface in dict.fromkeys(surface for surface, _ in faces):
        yield f"\no {surface.object}\ng {surface.group}\nusemtl {surface.material}"
        for corners in (corners for owner, corners in faces if owner == surface):
            yield from records.face(corners)


if __name__ == "__main__":
    print(*obj_lines([*box_faces(), *ball_faces()]), sep="\n")
