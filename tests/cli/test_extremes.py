"""Meshes that invite quadratic work, under caps on memory and CPU time that it would burst."""

import math
import resource

import pytest
from program import run, write_scene

FACES = 100_000


def within_caps():
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (100, 100))


def star():
    def corner(i):
        radius, angle = 1 + i % 2 / 1000, 2 * math.pi * i / 100_000
        return f"v {radius * math.cos(angle):.9f} {radius * math.sin(angle):.9f} 0\n"

    return "".join(map(corner, range(100_000))) + f"f {' '.join(map(str, range(1, 100_001)))}\n"


def tiles():
    width = 500
    vertices = "".join(
        f"v {x} {y} 0\n" for y in range(FACES // width + 1) for x in range(width + 1)
    )
    firsts = (1 + i + i // width for i in range(FACES))
    return vertices + "".join(f"f {v} {v + 1} {v + width + 2} {v + width + 1}\n" for v in firsts)


def tiles_under_a_huge_face():
    return tiles() + "v -1e6 -1e6 9\nv 0 1e6 9\nv 1e6 -1e6 9\nf -3 -2 -1\n"


def pile():
    return "v 0 0 0\nv 1 0 0\nv 0 1 0\n" + "f 1 2 3\n" * FACES


@pytest.mark.parametrize(
    ("make", "verdict"),
    [
        (star, "No faults in 1 face"),
        (tiles, "No faults"),
        (tiles_under_a_huge_face, "No faults"),
        (pile, f"Fault duplicate: {FACES - 1:,} faces"),
    ],
)
def test_is_read_traced_checked_and_fixed_within_the_caps(make, verdict):
    write_scene(make())
    arguments = ["scene.obj", "--backend", "cpu", "--threads", 2, "--fix", "-o", "fixed.obj"]
    assert verdict in run("check", *arguments, preexec_fn=within_caps)[0]
