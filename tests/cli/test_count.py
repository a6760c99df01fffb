"""What `count` writes, as the readers of each format see it."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from program import PLATES, count, count_rows, files, strip_of, write_scene

COUNTS = ["rays", "hit_front", "hit_back", "escaped", "received_front", "received_back"]
FACING_SQUARES = 0.1998248957


def column(rows, name):
    return [row[name] for row in rows]


def test_default_is_a_csv_row_for_each_face():
    rows = count_rows()
    assert list(rows[0]) == ["face", "object", "group", "material", "area", *COUNTS]
    assert [list(row.values())[:6] for row in rows] == [
        ["0", "low", "pair", "steel", "1", "1024"],
        ["1", "high", "pair", "glass", "1", "1024"],
    ]


def test_facing_squares_give_their_view_factor():
    low, high = count_rows("--rays", "1e6")
    standard_error = np.sqrt(FACING_SQUARES * (1 - FACING_SQUARES) / 1e6)
    assert int(low["hit_front"]) / 1e6 == pytest.approx(FACING_SQUARES, abs=4 * standard_error)
    assert int(low["hit_front"]) + int(low["escaped"]) == 1_000_000
    assert high["received_front"] == low["hit_front"]


@pytest.mark.parametrize(
    ("by", "surfaces", "rays"),
    [
        ("object", ["low", "high"], "1024"),
        ("group", ["pair"], "2048"),
        ("material", ["steel", "glass"], "1024"),
    ],
)
def test_by_puts_a_surface_in_place_of_the_face_columns(by, surfaces, rays):
    rows = count_rows("--by", by)
    assert list(rows[0]) == ["surface", "area", *COUNTS]
    assert column(rows, "surface") == surfaces
    assert set(column(rows, "rays")) == {rays}


def test_two_sided_gives_each_side_a_row():
    rows = count_rows("--two-sided")
    assert column(rows, "face") == ["0", "0", "1", "1"]
    assert column(rows, "side") == ["front", "back", "front", "back"]
    assert [escaped == "1024" for escaped in column(rows, "escaped")] == [False, True, False, True]


def test_flip_turns_facing_squares_away():
    assert column(count_rows("--flip"), "escaped") == ["1024", "1024"]


@pytest.mark.parametrize("option", ["--threads=1", "--threads=64", "--method=brute", "--seed=0"])
def test_how_it_is_traced_changes_no_byte(option):
    assert count("--quiet", option) == count("--quiet")


def test_another_seed_gives_other_rays():
    count("--per-ray", "one.npy")
    count("--per-ray", "other.npy", "--seed", 2**64 - 1)
    assert (np.load("one.npy") != np.load("other.npy")).any()


@pytest.mark.parametrize("options", [[], ["--two-sided"], ["--by", "object", "--two-sided"]])
def test_npz_holds_the_columns_of_the_csv(options):
    write_scene(PLATES.replace("o low", "o Küche 壁 🧱").replace("v 1 1 0", "v 1.1 1.3 0"))
    count("-o", "out.npz", *options)
    rows = count_rows(*options)
    with np.load("out.npz", allow_pickle=False) as arrays:
        assert arrays.files == list(rows[0])
        assert arrays["area"].dtype == np.float64
        assert arrays["rays"].dtype == np.uint64
        for name, array in arrays.items():
            kind = type(array.item(0))
            assert array.tolist() == [kind(field) for field in column(rows, name)]


def test_npz_of_many_rows_passes_its_checksums():
    write_scene("o a name of some length\n" + strip_of(10_000))
    count("-o", "out.npz", "--rays", 1)
    with np.load("out.npz") as arrays:
        assert arrays.zip.testzip() is None
        assert arrays["face"].tolist() == list(range(10_000))
        assert arrays["object"].tolist() == ["a name of some length"] * 10_000
        assert arrays["group"].tolist() == [""] * 10_000


def test_npz_bytes_do_not_depend_on_the_run_or_the_clock():
    count("-o", "one.npz")
    count("-o", "other.npz", "--threads", 1)
    assert Path("one.npz").read_bytes() == Path("other.npz").read_bytes()
    with zipfile.ZipFile("one.npz") as archive:
        assert {member.date_time for member in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}


def test_names_stay_text_in_csv_and_exact_in_npz():
    name = '=SUM(1,2) "wall"'
    write_scene(PLATES.replace("o low", f"o {name}"))
    count("-o", "out.npz")
    assert count_rows()[0]["object"] == "'" + name
    assert np.load("out.npz")["object"][0] == name


@pytest.mark.parametrize(("options", "sides"), [([], 1), (["--two-sided"], 2)])
def test_per_ray_table_adds_up_to_the_counts(options, sides):
    rows = count_rows("--rays", 625, "--per-ray", "rays.npy", *options)
    table = np.load("rays.npy", mmap_mode="r")
    assert (table.dtype, table.shape) == (np.int32, (2 * sides, 625))
    assert [str(n) for n in (table == -1).sum(axis=1)] == column(rows, "escaped")
    assert (table[0] == 1).sum() == int(rows[0]["hit_front"]) > 0


def test_face_without_area_keeps_its_row_and_is_reported():
    write_scene(PLATES + "f 1 2 2\n")
    output, errors = count("--per-ray", "rays.npy", "--stats", "stats.json")
    assert output.splitlines()[3].endswith(",0,0,0,0,0,0,0")
    assert "rayface: warning: 1 face with no area will shoot no rays: face 2\n" in errors
    assert (np.load("rays.npy")[2] == -2).all()
    assert json.loads(Path("stats.json").read_text())["rays"] == 2 * 1024


def test_stats_describe_the_run():
    count("--rays", 625, "--backend", "cpu", "--stats", "stats.json")
    stats = json.loads(Path("stats.json").read_text())
    expected = {"backend": "cpu", "faces": 2, "rays": 1250, "launches": 0, "max_grid": [0, 0, 0]}
    assert {key: stats[key] for key in expected} == expected
    assert stats["device"]
    total = stats["seconds"].pop("total")
    assert list(stats["seconds"]) == ["load", "cuda_start", "prepare", "trace", "write"]
    assert 0 < sum(stats["seconds"].values()) <= total


def test_each_output_takes_the_format_of_its_extension():
    output, _ = count("-o", "out.CSV", "-o", "out.npz")
    assert output == ""
    assert files() == ["out.CSV", "out.npz", "scene.obj"]
    assert Path("out.CSV").read_text() == count()[0]
    assert zipfile.is_zipfile("out.npz")


def test_summary_names_the_back_end_and_where_rays_ended():
    _, errors = count("--backend", "cpu", "--flip")
    assert "2,048 rays from 2 faces on cpu" in errors
    assert "0% hit a front, 0% hit a back, 100% escaped" in errors


def test_quiet_prints_less_and_verbose_more():
    write_scene(PLATES + "f 1 2 2\n")
    assert count("--quiet")[1] == ""
    assert "prepare: " not in count()[1]
    assert "prepare: " in count("--verbose")[1]
