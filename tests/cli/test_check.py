import csv
import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from program import ROOT, error_line, files, run, write_scene

CORNERS = "".join(f"v {x} {y} {z}\n" for z in (0, 1) for y in (0, 1) for x in (0, 1))
WALLS = ["1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4"]


def room(walls):
    return CORNERS + "".join(f"o wall {i}\nf {wall}\n" for i, wall in enumerate(walls))


# Face 2 is reversed, and face 6 repeats face 0.
SPOILT = room([*WALLS[:2], WALLS[2][::-1], *WALLS[3:]]) + f"o wall 0\nf {WALLS[0]}\n"
OUTWARD = room(wall[::-1] for wall in WALLS)


def check(*arguments, **options):
    return run("check", "scene.obj", *arguments, **options)[0]


def hints(*arguments):
    return [line for line in run(*arguments)[1].splitlines() if line.startswith("Hint:")]


def test_report_names_faces_and_surfaces_and_says_what_to_do():
    write_scene(SPOILT)
    reversed_, duplicate, total = check("--quiet").split("\n\n")
    assert reversed_.startswith("Fault reversed: 1 face")
    assert "'wall 2': face 2\n" in reversed_
    assert "--fix" in reversed_
    assert "'wall 0': face 6 (on 0)\n" in duplicate
    assert total == "2 kinds of fault in 7 faces.\n"


def test_strict_fails_for_faults_but_not_for_notes():
    write_scene(SPOILT)
    assert "reversed" in check("--strict", status=1)
    assert "Note inset" in run("check", ROOT / "scenes/cornell_box.obj", "--strict")[0]


def test_csv_on_standard_output_sends_the_report_to_standard_error():
    write_scene(SPOILT)
    output, errors = run("check", "scene.obj", "-o", "-")
    flaws = [row["flaw"] for row in csv.DictReader(io.StringIO(output))]
    assert flaws == ["", "", "reversed", "", "", "", "duplicate"]
    assert "Fault reversed" in errors


def test_picture_paints_the_faults():
    def colourful_share():
        check("-o", "check.png", "--size", 200)
        pixels = np.asarray(Image.open("check.png").convert("RGB"), dtype=int)
        return (np.ptp(pixels, axis=2) > 50).mean()

    write_scene(room(WALLS))
    assert colourful_share() == 0
    write_scene(SPOILT)
    assert colourful_share() > 0.02


@pytest.mark.parametrize("source", ["scene.obj", "-"])
def test_fixed_copy_is_clean_and_keeps_names_and_materials(source):
    write_scene("mtllib paint.mtl\nusemtl red\n" + SPOILT)
    Path("paint.mtl").write_text("newmtl red\nKd 0.5\nKe 1\n")
    with Path("scene.obj").open() as scene:
        run("check", source, "--fix", "-o", "paint.obj", stdin=scene)
    assert Path("paint.mtl").read_text() == "newmtl red\nKd 0.5\nKe 1\n"
    assert run("check", "paint.obj")[0] == "No faults in 6 faces.\n"
    rows = list(csv.DictReader(io.StringIO(run("radiosity", "paint.obj", "--rays", 64)[0])))
    assert [row["object"] for row in rows] == [f"wall {i}" for i in range(6)]
    assert [float(row["radiosity_r"]) for row in rows] == pytest.approx([2] * 6)


def test_stl_is_welded_and_fixed_into_obj():
    points = [line[2:] for line in CORNERS.splitlines()]
    triangles = [[w.split()[i] for i in half] for w in WALLS for half in ((0, 1, 2), (0, 2, 3))]
    triangles[7].reverse()
    facets = "".join(
        "facet normal 0 0 0\nouter loop\n"
        + "".join(f"vertex {points[int(corner) - 1]}\n" for corner in triangle)
        + "endloop\nendfacet\n"
        for triangle in triangles
    )
    Path("oven.stl").write_text(f"solid oven\n{facets}endsolid oven\n")
    assert "'oven': face 7\n" in run("check", "oven.stl", "--fix", "-o", "oven.obj")[0]
    assert run("check", "oven.obj")[0] == "No faults in 12 faces.\n"


def test_a_lamp_on_a_tile_of_its_own_size_stays_and_shines():
    Path("paint.mtl").write_text("newmtl white\nKd 0.5\nnewmtl lamp\nKd 0.5\nKe 1\n")
    walls = "".join(f"f {wall}\n" for wall in WALLS[:1] + WALLS[2:])
    tiles = "v 0.5 0 1\nv 0.5 1 1\nf 5 7 10 9\nf 9 10 8 6\n"
    scene = f"mtllib paint.mtl\n{CORNERS}usemtl white\n{walls}{tiles}usemtl lamp\nf 5 7 10 9\n"
    write_scene(scene)
    assert "Note inset" in check("--fix", "-o", "fixed.obj")
    assert Path("fixed.obj").read_text() == scene
    rows = list(csv.DictReader(io.StringIO(run("radiosity", "fixed.obj", "--by", "material")[0])))
    white, lamp = (float(row["radiosity_r"]) for row in rows)
    assert white > 0
    assert lamp > 1


def test_flip_with_fix_writes_a_turned_copy():
    write_scene(OUTWARD)
    assert "Note outward" in check()
    check("--flip", "--fix", "-o", "room.obj")
    assert "100% hit a front" in run("count", "room.obj")[1]


def test_fix_never_overwrites_the_scene():
    write_scene(SPOILT)
    Path("soft.obj").symlink_to("scene.obj")
    Path("hard.obj").hardlink_to("scene.obj")
    for name in ["scene.obj", "soft.obj", "hard.obj"]:
        assert "never overwritten" in error_line("check", "scene.obj", "--fix", "-o", name)
    assert Path("scene.obj").read_text() == SPOILT


def test_fix_and_its_copy_go_together():
    assert "needs one -o FILE.obj" in error_line("check", "scene.obj", "--fix")
    assert "needs --fix" in error_line("check", "scene.obj", "-o", "out.obj")
    assert files() == ["scene.obj"]


def test_a_name_cannot_send_escapes_to_the_terminal():
    write_scene(SPOILT.replace("wall 2", "\x1b[2J"))
    assert "'?[2J': face 2" in check()


@pytest.mark.parametrize(
    "command",
    [
        ["count"],
        ["viewfactors", "--rays", 256],
        ["radiosity", "--rays", 256],
        ["thermal", "--rays", 256, "--ambient", 0, "--conditions", "hot.csv", "--by", "material"],
    ],
    ids=lambda command: command[0],
)
def test_other_commands_hint_at_a_reversed_face(command):
    Path("paint.mtl").write_text("newmtl red\nKd 0.5\nKe 1\n")
    Path("hot.csv").write_text("surface,emissivity,temperature\nred,1,300\n")
    write_scene("mtllib paint.mtl\nusemtl red\n" + room(WALLS))
    assert hints(*command, "scene.obj") == []
    write_scene("mtllib paint.mtl\nusemtl red\n" + SPOILT)
    (hint,) = hints(*command, "scene.obj")
    assert "face 2 of 'wall 2'" in hint
    assert "rayface check" in hint


def test_hints_tell_an_outward_room_from_a_leak_and_spare_the_samples():
    write_scene(OUTWARD)
    assert "point outward" in hints("count", "scene.obj")[0]
    assert hints("count", "scene.obj", "--two-sided") == []
    write_scene(room([*WALLS[:5], "2 6 9 4"]) + "v 1 0.9 0.9\n")
    assert "may have holes" in hints("count", "scene.obj")[0]
    for scene in (ROOT / "scenes").glob("*.obj"):
        assert hints("count", scene, "--rays", 256) == [], scene


def test_sun_hints_if_no_face_sees_the_sky():
    write_scene(room(WALLS))
    assert "no face sees the sky" in hints("sun", "scene.obj", "--up", "z")[0]
    write_scene(OUTWARD)
    assert hints("sun", "scene.obj", "--up", "z") == []
