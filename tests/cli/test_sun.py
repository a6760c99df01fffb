"""`rayface sun`: where the directions come from, which way is up, and what is written."""

import csv
import io
import math
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from program import ROOT, error_line, files, run, write_scene

NEIGHBOURHOOD = ROOT / "scenes/neighbourhood.obj"
MUNICH = ["--place", "48.14,11.58"]
# With z up: a yard of 10 by 10, and on its southern edge a wall, 2 high, that faces south.
YARD = """\
v 0 0 0
v 10 0 0
v 10 10 0
v 0 10 0
v 10 0 2
v 0 0 2
o yard
f 1 2 3 4
o wall
f 1 2 5 6
"""


@pytest.fixture(autouse=True)
def _yard():
    write_scene(YARD)
    Path("sun.csv").write_text("azimuth,altitude\n180,45\n")


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


def sun(*arguments):
    return table(run("sun", "scene.obj", *arguments)[0])


def column(rows, name):
    return [float(row[name]) for row in rows]


def test_a_wall_shades_its_yard():
    rows = sun("--directions", "sun.csv")
    results = ["sun_hours", "sunlit", "exposure", "sky_view", "ground_view"]
    assert list(rows[0])[5:] == [*results, "open_area"]
    assert column(rows, "sunlit") == pytest.approx([0.8, 1], abs=0.01)
    assert column(rows, "exposure") == pytest.approx([0.8 * 0.5**0.5, 0.5**0.5], abs=0.01)
    assert column(rows, "sky_view")[1] == pytest.approx(0.5, abs=0.005)


@pytest.mark.parametrize(
    "text",
    [
        "x,y,z\n0,-3,3\n",
        "\ufeffSun angles\r\n\r\nElevation (°);Azimuth (°)\r\n45,0;180,0\r\n",
        f"azimuth (rad),altitude (rad)\n{math.pi},{math.pi / 4}\n",
        "azimuth,altitude\n-180,45\n0,-30\n",
    ],
)
def test_a_direction_reads_the_same_however_it_is_written(text):
    Path("other.csv").write_text(text, encoding="utf-8")
    options = ["--rays", 256]
    assert sun("--directions", "other.csv", *options) == sun("--directions", "sun.csv", *options)


def test_hours_and_weights_scale_the_sums():
    Path("sun.csv").write_text("azimuth,altitude,hours,DNI\n180,60,0.5,800\n0,30,2,100\n")
    wall = sun("--directions", "sun.csv")[1]
    assert (wall["sun_hours"], wall["sunlit"]) == ("0.5", "0.2")
    assert float(wall["exposure"]) == pytest.approx(200)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,y,z\n0,0,1\n0,0,0\n", "sun.csv:3: the direction is zero"),
        ("x,y,z,hours\n0,0,1,-1\n", "sun.csv:2: hours"),
        ("azimuth,altitude\n45,180\n", "sun.csv:2: an altitude of 180"),
        ("x,y,z\n0,1,-1\n", "must point to the sun"),
        ("azimuth,altitude\n3.14,0.78\n4,0.5\n", "radians"),
        ("azimuth,zenith\n180,45\n", "altitude"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(text, cause):
    Path("sun.csv").write_text(text)
    assert cause in error_line("sun", "scene.obj", "-q", "--directions", "sun.csv")


def test_the_directions_are_never_overwritten():
    for option in ["-o", "--sun-path"]:
        line = error_line("sun", "scene.obj", "--directions", "sun.csv", option, "sun.csv")
        assert "never overwritten" in line
    assert files() == ["scene.obj", "sun.csv"]


def test_up_is_guessed_and_said_or_asked_for():
    expected, said = run("sun", "scene.obj", "--directions", "sun.csv")
    assert "Up is +z by the scene's shape" in said
    turned = "v 0 0 0\nv 10 0 0\nv 10 0 -10\nv 0 0 -10\nv 10 2 0\nv 0 2 0\n"
    write_scene(turned + YARD[YARD.index("o yard") :])
    output, said = run("sun", "scene.obj", "--directions", "sun.csv")
    assert "Up is +y" in said
    assert column(table(output), "exposure") == pytest.approx(column(table(expected), "exposure"))
    assert "give --up y or --up z" in error_line("sun", ROOT / "scenes/cube.obj", *MUNICH)


def test_north_turns_the_sun():
    assert column(sun("--directions", "sun.csv", "--north", 180), "sunlit") == [1, 0]


def test_nrels_example_comes_out_of_the_sun_path():
    place = ["--place", "39.742476,-105.1786", "--from", "2003-10-17"]
    for clock in [["12:30:30"], ["19:30:30", "UTC"], ["12:00:30", "-7:30"], ["21:15:30", "+1.75"]]:
        zone = ["--time-zone", clock[1]] if clock[1:] else []
        sun(*place, "--time", clock[0], *zone, "--sun-path", "path.csv")
        (row,) = table(Path("path.csv").read_text())
        assert row["time"] == f"2003-10-17T{clock[0]}"
        assert float(row["azimuth"]) == pytest.approx(194.34024, abs=0.001)
        # The example's thin air bends the light 0.004° less.
        assert float(row["altitude"]) == pytest.approx(90 - 50.11162, abs=0.005)


def test_a_written_sun_path_reads_back():
    direct = sun(*MUNICH, "--from", "2024-02-28", "--to", "2024-03-01", "--sun-path", "path.csv")
    again = sun("--directions", "path.csv")
    assert column(again, "exposure") == pytest.approx(column(direct, "exposure"), rel=1e-5)


def test_a_polar_night_has_no_sun():
    rows = sun("--place", "-80,0", "--from", "2025-06-21", "--per-direction", "each.csv")
    assert column(rows, "sun_hours") == column(rows, "sunlit") == [0, 0]
    assert Path("each.csv").read_text() == "direction,face,sunlit,exposure\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--place", "48,14,11,58"], "LATITUDE,LONGITUDE"),
        (["--place", "151.2,-33.9"], "LATITUDE,LONGITUDE"),
        ([*MUNICH, "--from", "21-06-2025"], "YYYY-MM-DD"),
        ([*MUNICH, "--from", "2025-02-29"], "no date 2025-02-29"),
        ([*MUNICH, "--from", "2025-06-21", "--to", "2025-03-21"], "before the first"),
        ([*MUNICH, "--to", "2025-03-21"], "--to needs --from"),
        ([*MUNICH, "--time", "9.30"], "HH:MM"),
        ([*MUNICH, "--time-zone", "5.30"], "5:30"),
        ([*MUNICH, "--step", "0"], "MINUTES"),
        ([*MUNICH, "--directions", "sun.csv"], "excludes"),
        (["--from", "2025-06-21"], "--from needs --place"),
        (["--per-direction", "each.csv"], "there is no sun"),
    ],
)
def test_bad_usage_is_named(arguments, cause):
    assert cause in error_line("sun", "scene.obj", "-q", *arguments)


def test_without_a_sun_there_is_the_sky_and_its_patches():
    rows = sun("--sky-patches", "--two-sided")
    patches = [f"sky_{number}" for number in range(1, 146)]
    assert list(rows[0])[5:] == ["sky_view", "ground_view", *patches, "open_area", "side"]
    for row in rows:
        assert sum(float(row[name]) for name in patches) == pytest.approx(float(row["sky_view"]))


def test_surfaces_are_means_by_area_also_in_each_direction():
    Path("sun.csv").write_text("azimuth,altitude\n180,45\n0,-10\n0,45\n")
    options = ["--directions", "sun.csv", "--max-edge", 1, "--per-direction", "each.npz"]
    rows = sun(*options, "--by", "object")
    assert column(rows, "sun_hours") == pytest.approx([1.8, 1], abs=0.005)
    each = np.load("each.npz")
    assert each["direction"].tolist() == [0, 0, 2]
    assert each["surface"].tolist() == ["yard", "wall", "yard"]
    assert each["sunlit"] == pytest.approx([0.8, 1, 1], abs=0.005)
    assert len(sun(*options)) == 2
    assert len(sun(*options, "--by", "patch")) >= 120


@pytest.mark.parametrize("source", [[*MUNICH, "--from", "2025-03-21", "--step", 60], []])
def test_a_picture_shows_the_field(source):
    options = ["--max-edge", 8, "--sky-rays", 32, "--size", 200, "-o", "sun.png"]
    run("sun", NEIGHBOURHOOD, *source, *options)
    assert len(Image.open("sun.png").getcolors(200 * 200)) > 200
