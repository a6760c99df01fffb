"""How the package behaves inside a program: errors, warnings, threads, signals and pickles."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import rayface
from samples import CORNERS, SCENES, assert_same, room, sent

ENDLESS = 10**14


def run_python(code, **options):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, **options)


def test_importing_starts_nothing_and_changes_nothing():
    result = run_python("""
import locale, os, sys, numpy
def state():
    status = [line for line in open("/proc/self/status") if line[:4] in ("SigI", "SigC", "Thre")]
    return status, dict(os.environ), locale.setlocale(locale.LC_ALL), 5e-324 * len(sys.argv) > 0
before = state()
import rayface
assert state() == before
assert not {"scipy", "torch", "cupy"} & set(sys.modules)
assert "libcuda.so" not in open("/proc/self/maps").read()
""")
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_errors_are_typed_and_are_also_pythons_own(tmp_path):
    with pytest.raises(ValueError, match="nowhere") as caught:
        rayface.Scene(tmp_path / os.fsdecode(b"nowhere\xff.obj"))
    assert type(sent(caught.value)) is rayface.InputError
    with pytest.raises(OSError, match="missing") as caught:
        rayface.write_csv({"x": [1]}, tmp_path / "missing" / "x.csv")
    assert caught.type is rayface.OutputError
    with pytest.raises(rayface.DeviceError):
        room(backend="cuda", device=99)
    with pytest.raises(TypeError, match='"auto", "cuda", "cpu"'):
        room(backend="gpu")


def test_the_librarys_warnings_are_pythons(tmp_path, capfd):
    path = tmp_path / "odd.obj"
    path.write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nodd 100%s\nf 1 2 3\n")
    with pytest.warns(UserWarning, match=r"odd\.obj:4"):
        assert rayface.read_mesh(path).face_count == 1
    assert capfd.readouterr() == ("", "")


def test_progress_rises_to_the_total_and_can_cancel():
    scene, seen = room(), []
    rayface.count(scene, rays=100, progress=lambda *now: seen.append(now))
    assert seen[-1] == (600, 600)
    with pytest.raises(ZeroDivisionError):
        rayface.count(scene, rays=ENDLESS, progress=lambda *_: 1 / 0)
    assert rayface.count(scene, rays=3).hit_front.sum() == 18


def test_another_thread_runs_during_a_query_and_ctrl_c_ends_it():
    scene = room()
    timer = threading.Timer(0.2, signal.pthread_kill, (threading.get_ident(), signal.SIGINT))
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        rayface.count(scene, rays=ENDLESS)
    signal.signal(signal.SIGINT, usual)


@pytest.mark.parametrize("call", ["read_mesh", "Scene"])
def test_ctrl_c_ends_the_wait_for_a_file(tmp_path, call):
    os.mkfifo(tmp_path / "slow.obj")
    code = f"import rayface; rayface.{call}('slow.obj')"
    code = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler); {code}"
    python = subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path, stderr=subprocess.PIPE)
    with python, (tmp_path / "slow.obj").open("w"):
        python.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in python.communicate(timeout=60)[1]
    assert python.returncode == -signal.SIGINT


def test_a_program_that_goes_on_after_ctrl_c_ends_well(tmp_path):
    os.mkfifo(tmp_path / "slow.obj")
    result = run_python(
        """
import os, signal, threading, rayface
signal.signal(signal.SIGINT, signal.default_int_handler)
pipe = []
def interrupt():
    pipe.append(open("slow.obj", "w"))
    os.kill(os.getpid(), signal.SIGINT)
threading.Thread(target=interrupt).start()
try:
    rayface.read_mesh("slow.obj")
except KeyboardInterrupt:
    with pipe[0] as file:
        file.write("v 0 0 0\\nv 1 0 0\\nv 0 1 0\\n" + "f 1 2 3\\n" * 100_000)
    print("went on")
""",
        cwd=tmp_path,
    )
    assert (result.returncode, result.stdout, result.stderr) == (0, "went on\n", "")


def test_counts_may_be_written_as_floats():
    scene = room()
    assert rayface.count(scene, rays=1e2, seed=2**64 - 1).rays[0] == 100
    assert rayface.count(scene, rays=np.int32(7)).rays[0] == 7
    for wrong in (1.5, np.float32(1.5), -1, 1e30, 2**64, np.nan):
        with pytest.raises(rayface.InputError, match="rays must be a whole number"):
            rayface.count(scene, rays=wrong)


def test_a_named_part_moves_from_where_it_was_first():
    scene = rayface.Scene(SCENES / "cornell_box.obj")
    start, part = scene.mesh.vertices, scene.mesh.vertices_of("light")
    height = start[part[0], 1]
    for drop in (10, 20):
        moved = start.copy()
        moved[part, 1] -= drop
        scene.move_vertices(moved)
    assert scene.mesh.vertices[part, 1].tolist() == [height - 20] * 4
    assert scene.mesh.faces_of("light").tolist() == [2]
    with pytest.raises(rayface.InputError, match="no group named 'lamp'"):
        scene.mesh.faces_of("lamp", by="group")


def test_threads_share_a_scene():
    scene = rayface.Scene(SCENES / "cornell_box.obj")

    def received(seed):
        return rayface.count(scene, rays=5000, seed=seed).received_front

    with ThreadPoolExecutor(4) as pool:
        assert_same(tuple(pool.map(received, range(8))), tuple(map(received, range(8))))


def test_vertices_cannot_move_under_a_query():
    scene = room()
    with pytest.raises(rayface.Error, match="in use"):
        rayface.count(scene, progress=lambda *_: scene.move_vertices(2 * CORNERS))
    scene.move_vertices(3 * CORNERS)
    assert scene.areas[0] == 9


def test_meshes_and_results_survive_pickling():
    mesh = rayface.read_mesh(SCENES / "cornell_box.obj")
    scene = rayface.Scene(sent(mesh))
    matrix = rayface.view_factors(scene, by="object", rays=100)
    light = rayface.sun(scene, [[0, 1, -1]], rayface.Compass("y"), per_direction=True)
    with np.printoptions(threshold=sys.maxsize, precision=17):
        assert repr(scene.mesh) == repr(mesh)
        for result in (rayface.count(scene), matrix, light):
            assert repr(sent(result)) == repr(result)
    assert "emission=[" in repr(mesh)


def test_a_pickle_keeps_the_rounding_of_a_mesh_and_may_be_older_than_it():
    patches = rayface.subdivide(rayface.read_mesh(SCENES / "cornell_box.obj"), 300)
    assert patches.rounding is not None
    assert sent(patches).rounding == patches.rounding

    state = patches.__getstate__()
    del state["rounding"]
    old = rayface.Mesh.__new__(rayface.Mesh)
    old.__setstate__(state)
    assert (old.rounding, old.face_count) == (None, patches.face_count)


def test_open_areas_leave_out_what_is_buried():
    scene = rayface.Scene(SCENES.parent / "tests/contact/files/door.obj")
    assert scene.open_areas() == pytest.approx([8, 4])
    assert scene.open_areas(two_sided=True) == pytest.approx([8, 12, 4, 0])
    assert rayface.view_factors(scene, rays=16, open_area=True).areas == pytest.approx([8, 4])
    heat = sent(rayface.thermal(scene, [rayface.Condition("*", flux=1)], ambient=0, rays=16))
    assert heat.power == pytest.approx(heat.open_areas)
    assert rayface.thermal_table(scene, heat)["open_area"] == pytest.approx([8, 4])
