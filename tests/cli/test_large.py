"""Large and awkward scenes, under a cap on memory and processor time."""

import resource

import numpy as np
from program import error_line, files, run, write_scene

FACES = 1_000_000
ON_CPU = ["--backend", "cpu", "--threads", "2"]


def cap(megabytes):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 10**6,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    return {"preexec_fn": limit}


def write_pile():
    write_scene("v 0 0 0\nv 1 0 0\nv 0 1 0\n" + "f 1 2 3\nf 2 3 1\n" * (FACES // 2))


def test_a_million_equal_triangles_each_see_the_next():
    write_pile()
    run("count", "scene.obj", "--rays", 2, "-o", "counts.npz", *ON_CPU, **cap(800))
    counts = np.load("counts.npz")
    assert counts["escaped"].tolist() == [2] + [0] * (FACES - 1)
    assert counts["received_back"].tolist() == [2] * (FACES - 1) + [0]


def test_a_scene_that_cannot_fit_is_refused_with_what_it_needs():
    write_pile()
    line = error_line("count", "scene.obj", "-o", "counts.npz", *ON_CPU, status=1, **cap(200))
    assert "1000000 faces needs 224 MB of memory" in line
    assert "more memory" in line
    assert files() == ["scene.obj"]
