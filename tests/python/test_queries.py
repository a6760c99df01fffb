"""Each query gives the command line's result, and its keywords reach the library."""

import datetime
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
import pyvista
import rayface
import scipy.sparse
from samples import COMMAND, CORNERS, SCENES, WALL_NAMES, WALLS, assert_same, room, sent

CORNELL = SCENES / "cornell_box.obj"


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_as_command(table, command, options):
    rayface.write_csv(table, "table.csv")
    arguments = [COMMAND, command, CORNELL, *options.split()]
    output = subprocess.run(arguments, capture_output=True, text=True, check=True).stdout
    assert Path("table.csv").read_text() == output


def test_count():
    scene = rayface.Scene(CORNELL, flip=True, method="brute", threads=1)
    counts = rayface.count(scene, rays=99, seed=3, two_sided=True)
    options = "--flip --rays 99 --seed 3 --two-sided --by "
    for by in ("face", "material"):
        assert_as_command(rayface.count_table(scene, counts, by), "count", options + by)


def test_parts_merge_into_the_whole_after_a_trip_between_processes():
    scene, sun = rayface.Scene(CORNELL), ([[0, 1, -1]], rayface.Compass("y"))

    def in_parts(query):
        ranges = [rayface.faces_of_worker(scene.mesh.face_count, worker, 3) for worker in range(3)]
        return [sent(query(sent(faces))) for faces in ranges]

    counts = in_parts(lambda faces: rayface.count(scene, faces=faces))
    assert_same(rayface.merge(counts).received_front, rayface.count(scene).received_front)
    light = in_parts(lambda faces: rayface.sun(scene, *sun, faces=faces))
    assert_same(rayface.merge(light).exposure, rayface.sun(scene, *sun).exposure)

    def workers(round):
        options = {"round": sent(round), "tolerance": 0.003}
        return in_parts(lambda faces: rayface.view_factor_part(scene, faces, **options))

    matrix = rayface.view_factors(scene, tolerance=0.003, workers=workers)
    assert_same(matrix.factors, rayface.view_factors(scene, tolerance=0.003).factors)


def test_a_raw_matrix_in_batches():
    scene, batches = room(), []
    rayface.stream_view_factors(scene, batches.append, rays=100, raw=True)
    whole = rayface.view_factors(scene, rays=100, raw=True)
    assert_same(np.concatenate([batch.factors for batch in batches]), whole.factors)


def test_batches_go_to_one_file_that_appears_whole_or_not_at_all(tmp_path):
    matrix, path = rayface.view_factors(room(), rays=100, raw=True), tmp_path / "batches.csv"
    with rayface.OutputFile(path) as file:
        rayface.write_csv(matrix, file)
        rayface.append_csv(matrix, file)
        assert not path.exists()
    rayface.write_csv(matrix, tmp_path / "once.csv")
    header, *rows = (tmp_path / "once.csv").read_text().splitlines()
    with pytest.raises(rayface.InputError, match="closed"), rayface.OutputFile(path):
        rayface.append_csv(matrix, file)
    assert path.read_text().splitlines() == [header, *rows, *rows]


def test_stats(tmp_path):
    rayface.write_stats(tmp_path / "run.json", rays=600, phases=[rayface.Phase("trace", 0.5)])
    stats = json.loads((tmp_path / "run.json").read_text())
    assert (stats["rays"], stats["seconds"]) == (600, {"trace": 0.5})


def test_the_per_ray_table_adds_up_to_the_counts():
    pieces = []
    counts = rayface.count(room(), rays=100, per_ray=pieces.append)
    assert (np.bincount(np.concatenate(pieces)) == counts.received_front).all()


def test_view_factors():
    matrix = rayface.view_factors(rayface.Scene(CORNELL), by="object", rays=500, from_=["light"])
    assert_as_command(matrix, "viewfactors", "--by object --rays 500 --from light")
    assert matrix.name(2) == "light"
    with pytest.raises(IndexError):
        matrix.factor(2, matrix.size)


def test_a_matrix_reaches_scipy_without_a_copy():
    matrix = rayface.view_factors(room())
    factors = matrix.to_scipy()
    assert np.shares_memory(factors.data, matrix.factors)
    assert np.shares_memory(factors.indices, matrix.columns)
    np.testing.assert_allclose(factors.toarray(), 0.2 * (1 - np.eye(6)), atol=5e-3)
    assert matrix.to_scipy(errors=True).max() == matrix.errors.max()
    rayface.write_npz(matrix, "matrix.npz")
    assert (scipy.sparse.load_npz("matrix.npz") != factors).nnz == 0


def test_emissivities_need_the_matrix_of_their_scene():
    scene = rayface.Scene(CORNELL)
    matrix = rayface.view_factors(scene, by="object", rays=10)
    assert len(rayface.emissivities(scene, matrix, "object")) == matrix.size
    for other in (scene, room()):
        with pytest.raises(rayface.InputError, match="another scene"):
            rayface.emissivities(other, matrix)


def test_tables_keep_their_types():
    table = {"name": ["=a", "b,c"], "n": np.array([1, -2], np.int8), "x": [0.1, 2]}
    rayface.write_csv(table, "table.csv")
    assert Path("table.csv").read_text() == 'name,n,x\n\'=a,1,0.1\n"b,c",-2,2\n'
    rayface.write_npz(table, "table.npz")
    assert np.load("table.npz")["name"].tolist() == table["name"]
    with pytest.raises(rayface.InputError):
        rayface.write_csv({"a": [1], "b": [1, 2]}, "table.csv")


def test_radiosity():
    scene = rayface.Scene(rayface.subdivide(rayface.read_mesh(CORNELL), 200))
    light = rayface.radiosity(scene, rays=200, sky=(1, 2, 3))
    table = rayface.radiosity_table(scene, light, "patch")
    assert_as_command(table, "radiosity", "--max-edge 200 --rays 200 --sky 1,2,3 --by patch")


def test_radiosity_from_arrays_and_a_saved_matrix():
    scene = room()
    rayface.write_npz(rayface.view_factors(scene, rays=100), "matrix.npz")
    matrix = rayface.read_view_factors("matrix.npz")
    reflectance = np.tile([0.0, 0.5, 0.9], (6, 1))
    light = rayface.radiosity(
        scene, reflectance=reflectance, emission=np.ones((6, 3), int), matrix=matrix
    )
    np.testing.assert_allclose(light.radiosity, 1 / (1 - reflectance), rtol=1e-6)
    assert light.report.rays == 0


def test_radiosity_from_materials():
    glow = rayface.Material("glow", reflectance=(0.5, 0.5, 0.5), emission=(1, 2, 3))
    mesh = rayface.make_mesh(CORNERS, WALLS, materials=["glow"] * 6, material_library=[glow])
    light = rayface.radiosity(rayface.Scene(mesh), rays=100)
    np.testing.assert_allclose(light.radiosity, [[2, 4, 6]] * 6, rtol=1e-6)


def test_thermal_gives_the_known_power_between_two_walls():
    conditions = [rayface.Condition(name, flux=0) for name in WALL_NAMES[:4]]
    conditions.append(rayface.Condition("floor", 0.8, temperature=1200))
    conditions.append(rayface.Condition("ceiling", 0.4, temperature=500))
    scene = room()
    heat = rayface.thermal(scene, conditions, by="object", unit=0.1, tolerance=3e-4)
    assert heat.power[4] == pytest.approx(333.743, rel=2e-3)
    assert rayface.thermal_table(scene, heat, "object")["surface"].tolist() == WALL_NAMES


def test_conditions_may_be_a_file():
    scene, path = rayface.Scene(SCENES / "room.obj"), SCENES / "room_conditions.csv"
    listed = rayface.thermal(scene, rayface.read_conditions(path), rays=64)
    assert_same(rayface.thermal(scene, path, rays=64).power, listed.power)


def test_sun_position_needs_a_time_zone():
    # NREL's example for its Solar Position Algorithm.
    place = rayface.Place(39.742476, -105.1786, pressure=820, temperature=11)
    time = datetime.datetime.fromisoformat("2003-10-17T12:30:30-07:00")
    position = rayface.sun_position(place, time)
    assert (position.azimuth, position.altitude) == pytest.approx((194.340, 39.888), abs=2e-3)
    with pytest.raises(TypeError):
        rayface.sun_position(place, time.replace(tzinfo=None))


def test_sun_over_a_morning():
    day, hour = datetime.date(2024, 6, 21), datetime.timedelta(hours=1)
    period, compass = rayface.Period(day, day, 9 * hour, 11 * hour, hour), rayface.Compass("z")
    path = rayface.sun_path(rayface.Place(48, 11), period, compass)
    assert [step.time for step in path] == [datetime.datetime(2024, 6, 21, h, 30) for h in (9, 10)]

    box = room(flip=True)
    light = rayface.sun(box, path, compass, per_direction=True, sky_patches=True)
    assert light.sun_hours.tolist() == [0, 2, 2, 0, 0, 2]
    assert light.sunlit_by_direction[1].tolist() == [1, 1]
    np.testing.assert_allclose(light.sky_patches.sum(axis=1), light.sky_view)
    assert rayface.sun_table(box, light, "object")["sun_hours"][5] == 2
    assert rayface.sun(box, np.array([[0, 3, 4]]), compass).exposure[5] == pytest.approx(0.8)


def test_check_and_fix():
    walls = WALLS.copy()
    walls[2] = walls[2, ::-1]
    scene = rayface.Scene(rayface.make_mesh(CORNERS, walls))
    report = rayface.check(scene)
    assert [(found.flaw, found.faces.tolist()) for found in report.findings] == [("reversed", [2])]
    rayface.write_obj(rayface.fixed_mesh(scene, report), "fixed.obj")
    assert rayface.check(rayface.Scene("fixed.obj")).findings == []


def test_a_fixed_copy_never_replaces_its_source():
    rayface.write_obj(room().mesh, "room.obj")
    scene = rayface.Scene("room.obj")
    report = rayface.check(scene)
    rayface.write_fixed_obj(scene, report, "room.obj", "copy.obj")
    assert Path("copy.obj").read_text() == Path("room.obj").read_text()
    with pytest.raises(rayface.InputError, match="never overwritten"):
        rayface.write_fixed_obj(scene, report, "room.obj", "./room.obj")


def test_pictures_of_the_callers_own_field():
    scene, fields = room(), {"height": np.arange(6.0)}
    camera = rayface.Camera((0.5, 0.1, 0.5), target=(0.5, 1, 0.5), field_of_view=100)
    picture = rayface.render(scene, fields, field="height", camera=camera, width=300, height=200)
    assert picture.image.shape == (200, 300, 3)
    assert picture.view.camera.field_of_view == 100
    rayface.write_png(picture, "room.png")
    assert (pyvista.read_texture("room.png").to_array()[..., :3] == picture.image).all()

    rayface.write_vtu(scene, fields, "room.vtu")
    assert pyvista.read("room.vtu")["height"].tolist() == fields["height"].tolist()
    rayface.write_ply(scene, fields, "room.ply", field="height")
    assert pyvista.read("room.ply").n_cells == 6
