"""The radiosity and thermal commands."""

import csv
import io
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
from PIL import Image
from program import PLATES, ROOT, error_line, files, run, write_scene

BOX = ROOT / "scenes/cornell_box.obj"
CUBE = ROOT / "scenes/cube.obj"
PATCHES = ["--max-edge", 150]
FEW = ["--rays", 256]
SIDES = "".join(f"{side},0.5,,0\n" for side in ("north", "south", "east", "west"))
FURNACE = "surface,emissivity,temperature,flux\nfloor,0.8,1200,\nceiling,0.4,500,\n" + SIDES


def rows_of(*arguments):
    return list(csv.DictReader(io.StringIO(run(*arguments)[0])))


def column(rows, name):
    return np.array([float(row[name]) for row in rows])


def thermal(conditions, *arguments):
    Path("conditions.csv").write_text(conditions, encoding="utf-8")
    return ["thermal", CUBE, "--conditions", "conditions.csv", *arguments]


def test_faces_are_the_means_of_their_patches():
    faces = rows_of("radiosity", BOX, *PATCHES, *FEW)
    patches = rows_of("radiosity", BOX, *PATCHES, *FEW, "--by", "patch")
    colours = [f"{kind}_{colour}" for kind in ("irradiance", "radiosity") for colour in "rgb"]
    assert list(faces[0]) == ["face", "object", "group", "material", "area", *colours, "open_area"]
    assert list(patches[0]) == ["patch", *faces[0]]
    assert [row["face"] for row in faces] == [str(face) for face in range(16)]
    parents = column(patches, "face").astype(int)
    power = np.bincount(parents, column(patches, "open_area") * column(patches, "irradiance_g"))
    assert power == pytest.approx(column(faces, "open_area") * column(faces, "irradiance_g"))


def test_the_summary_balances():
    output, summary = run("radiosity", BOX, *FEW, "--sky", "1,2,3")
    rows = list(csv.DictReader(io.StringIO(output)))

    def red(line):
        return float(re.search(line + r" +(\S+)", summary)[1])

    assert red("emitted") == pytest.approx(50 * 130 * 105)
    assert red("emitted") + red("sky") == pytest.approx(red("absorbed") + red("escaped"), rel=1e-5)
    kept = column(rows, "open_area") @ (column(rows, "irradiance_r") - column(rows, "radiosity_r"))
    assert kept + red("emitted") == pytest.approx(red("absorbed"), rel=1e-5)
    assert float(re.search(r"residual of (\S+)", summary)[1]) <= 1e-9


def test_a_saved_matrix_serves_other_materials():
    run("viewfactors", BOX, *PATCHES, *FEW, "--open-area", "-o", "box.npz")
    shutil.copy(BOX, "box.obj")
    others = "".join(f"newmtl {name}\nKd 0.9\nKe 0\n" for name in ("white", "green", "light"))
    Path("cornell_box.mtl").write_text(others + "newmtl red\nKd 0.9\nKe 1\n", encoding="utf-8")
    rows = rows_of("radiosity", "box.obj", *PATCHES, "--matrix", "box.npz", "--by", "patch")

    factors = scipy.sparse.load_npz("box.npz").toarray()
    emission = [float(row["material"] == "red") for row in rows]
    expected = np.linalg.solve(np.eye(len(rows)) - 0.9 * factors, emission)
    assert column(rows, "radiosity_b") == pytest.approx(expected, abs=1e-6)
    assert "--max-edge" in error_line("radiosity", BOX, "--matrix", "box.npz")


def test_a_matrix_without_a_fingerprint_is_checked_by_its_areas():
    run("viewfactors", CUBE, "-o", "cube.npz")
    arrays = dict(np.load("cube.npz"))
    del arrays["geometry"]
    np.savez_compressed("old.npz", **arrays)
    output, summary = run(*thermal(FURNACE, "--matrix", "old.npz"))
    assert output == run(*thermal(FURNACE, "--matrix", "cube.npz"))[0]
    assert "no fingerprint" in summary
    np.savez("old.npz", **(arrays | {"areas": (1 + 4e-7) * arrays["areas"]}))
    run(*thermal(FURNACE, "--matrix", "old.npz"))
    np.savez("old.npz", **(arrays | {"areas": (1 + 1e-5) * arrays["areas"]}))
    assert "area of face 0" in error_line(*thermal(FURNACE, "--matrix", "old.npz"))


def test_a_matrix_that_the_first_release_saved_lights_the_open_parts():
    old = ROOT / "tests/recorded/cornell_box_by_0.1.0.npz"
    rows = rows_of("radiosity", BOX, "--matrix", old)
    share = column(rows, "open_area") / column(rows, "area")
    gathered = scipy.sparse.load_npz(old) @ column(rows, "radiosity_r")
    assert share.min() < 0.85
    assert column(rows, "irradiance_r") * share == pytest.approx(gathered, rel=1e-6)


def test_a_damaged_matrix_is_an_error():
    run("viewfactors", CUBE, "-o", "cube.npz")
    whole = Path("cube.npz").read_bytes()
    arrays = dict(np.load("cube.npz"))

    def refusal():
        line = error_line("radiosity", CUBE, "--matrix", "bad.npz")
        assert "bad.npz" in line
        return line

    assert "No such file" in refusal()
    factor = arrays["data"][:1].tobytes()
    for damaged in (b"", b"from,to\n", whole[:-30], whole.replace(factor, bytes(8))):
        Path("bad.npz").write_bytes(damaged)
        refusal()
    for name, values in {
        "indices": arrays["indices"] + 1,
        "indptr": arrays["indptr"][::-1],
        "data": arrays["data"] * np.nan,
        "areas": arrays["areas"][:-1],
        "back": arrays["back"].astype(np.float32),
    }.items():
        np.savez("bad.npz", **(arrays | {name: values}))
        refusal()
    run("count", CUBE, "-o", "bad.npz")
    assert "not a saved view-factor matrix" in refusal()


def test_inputs_are_not_overwritten():
    run("viewfactors", CUBE, "-o", "cube.npz")
    assert "an input" in error_line("radiosity", CUBE, "--matrix", "cube.npz", "-o", "cube.npz")
    assert "an input" in error_line(*thermal(FURNACE, "-o", "conditions.csv"))


def test_thermal_reports_by_face_or_by_surface():
    faces = rows_of(*thermal(FURNACE))
    assert list(faces[0])[4:] == ["area", "temperature", "flux", "power", "open_area"]
    assert column(faces, "power").max() == pytest.approx(33374.3, abs=10)
    surfaces = rows_of(*thermal(FURNACE, "--by", "object"))
    assert [row["surface"] for row in surfaces] == [row["object"] for row in faces]


def test_a_row_named_star_holds_for_all_other_surfaces():
    ends = FURNACE.removesuffix(SIDES)
    assert "a row named *" in error_line(*thermal(ends))
    assert rows_of(*thermal(ends + "*,,,0\n", *FEW)) == rows_of(*thermal(FURNACE, *FEW))
    misspelt = ends.replace("floor", "flor") + "*,,,0\n"
    assert error_line(*thermal(misspelt)).endswith("unknown in the scene: object 'flor'")


def test_rows_may_be_of_another_kind_than_the_conditions_name():
    ceiling = rows_of(*thermal(FURNACE, *FEW))[1]
    grey, emitter = rows_of(*thermal(FURNACE, *FEW, "--by", "material"))
    assert (emitter["surface"], emitter["power"]) == ("emitter", ceiling["power"])
    assert float(grey["power"]) == pytest.approx(-float(ceiling["power"]))


def test_the_unit_scales_power_and_shows_in_the_size():
    in_m = rows_of(*thermal(FURNACE, *FEW))
    output, summary = run(*thermal(FURNACE, *FEW, "--unit", "mm"))
    in_mm = list(csv.DictReader(io.StringIO(output)))
    assert "0.001 x 0.001 x 0.001 m" in summary
    assert column(in_mm, "flux") == pytest.approx(column(in_m, "flux"))
    for name in ("area", "open_area", "power"):
        assert column(in_mm, name) * 1e6 == pytest.approx(column(in_m, name))


def test_conditions_work_as_a_spreadsheet_saves_them():
    saved = "\ufeffSurface;Emissivity;Flux (W/m²);Temperature (°C)\r\n"
    saved += "floor;0,8;;926,85\r\nceiling;0,4;;226,85\r\n" + SIDES.replace(",0.5,,0", ";;0;")
    expected = column(rows_of(*thermal(FURNACE, *FEW)), "temperature")
    assert column(rows_of(*thermal(saved, *FEW)), "temperature") == pytest.approx(expected)


def test_names_in_conditions_match_however_their_accents_are_saved():
    Path("door.obj").write_text("o Tür\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", encoding="utf-8")
    command = ["thermal", "door.obj", "--conditions", "door.csv", "--ambient", 0, *FEW]
    Path("door.csv").write_bytes("surface,emissivity,temperature\nTu\u0308r,1,300".encode())
    assert column(rows_of(*command), "temperature") == [300]
    Path("door.csv").write_bytes("surface,emissivity,temperature\nTür,1,300".encode("cp1252"))
    assert "save them as CSV UTF-8" in error_line(*command)


def test_bad_conditions_name_their_line():
    line = error_line(*thermal(FURNACE.replace("500,", "500,3"), "-o", "out.csv"))
    assert "conditions.csv:3: surface 'ceiling' has both" in line
    assert "out.csv" not in files()
    assert "--conditions" in error_line("thermal", CUBE)
    assert "--ambient" in error_line(*thermal(FURNACE, "--flip"))


def test_the_sample_conditions_balance():
    scenes = ROOT / "scenes"
    conditions = ["--conditions", scenes / "room_conditions.csv"]
    power = column(rows_of("thermal", scenes / "room.obj", *conditions, *FEW), "power")
    assert abs(power.sum()) < 2e-8 * abs(power).sum()


def test_a_picture_of_large_faces_suggests_patches():
    picture = ["--size", 64, "-o", "cube.png", *FEW]
    assert "add --max-edge 0.02\n" in run(*thermal(FURNACE, *picture))[1]
    assert "add --max-edge" not in run(*thermal(FURNACE, *picture, "--max-edge", 0.5))[1]


def test_pictures_show_the_walls_and_the_heat():
    run("radiosity", BOX, *PATCHES, *FEW, "--size", 96, "-o", "box.png")
    red, green, _ = np.asarray(Image.open("box.png").convert("RGB"), dtype=float).T
    assert (red > 1.5 * green + 10).mean() > 0.05
    assert (green > 1.2 * red + 5).mean() > 0.05
    run(*thermal(FURNACE, *FEW, "-o", "cube.vtu"))
    assert b'"temperature"' in Path("cube.vtu").read_bytes()


def test_objects_with_numbers_for_names_are_not_taken_for_faces():
    write_scene(PLATES.replace("o low", "o 1").replace("o high", "o 0"))
    header = "surface,emissivity,temperature,flux\n"
    Path("conditions.csv").write_text(header + "1,1,1000,\n*,1,300,\n")
    command = ["thermal", "scene.obj", "--conditions", "conditions.csv", "--ambient", 0, *FEW]
    assert "may name faces or objects: say which with --by" in error_line(*command)
    assert list(column(rows_of(*command, "--by", "object"), "temperature")) == [1000, 300]
    assert list(column(rows_of(*command, "--by", "face"), "temperature")) == [300, 1000]

    # Only the faces fit all the rows, but 0 may be a slip for another object.
    write_scene(PLATES.replace("o low", "o 1"))
    Path("conditions.csv").write_text(header + "1,1,1000,\n0,1,300,\n")
    assert "say which with --by" in error_line(*command)
