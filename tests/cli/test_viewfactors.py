import csv
import gzip
import io
import json
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from PIL import Image
from program import PLATES, ROOT, error_line, run, strip_of, write_scene

CORNELL = ROOT / "scenes/cornell_box.obj"
FACING = 0.1998248957
# Two facing unit squares, of which the upper is two merged triangles, and a blocker.
VS3 = """\
F 3
V 1 0 0 0
V 2 1 0 0
V 3 1 1 0
V 4 0 1 0
V 5 0 0 1
V 6 1 0 1
V 7 1 1 1
V 8 0 1 1
V 9 .25 .25 .75
V 10 .75 .25 .75
V 11 .75 .75 .75
V 12 .25 .75 .75
S 1 1 2 3 4 0 0 0.9 low
S 2 8 7 6 0 0 0 0.4 high
S 3 8 6 5 0 0 2 0.6 rest
O 4 9 10 11 12
"""


def viewfactors(*arguments, scene="scene.obj"):
    output, errors = run("viewfactors", scene, *arguments)
    return list(csv.DictReader(io.StringIO(output))), errors


def pairs(rows):
    return [(row["from"], row["to"]) for row in rows]


def test_csv_has_each_entry_and_what_completes_its_row():
    rows, errors = viewfactors()
    assert list(rows[0]) == ["from", "to", "factor", "stderr"]
    assert pairs(rows) == [("0", "1"), ("0", "<escaped>"), ("1", "0"), ("1", "<escaped>")]
    assert float(rows[0]["factor"]) == pytest.approx(FACING, abs=4e-3)
    assert float(rows[0]["factor"]) + float(rows[1]["factor"]) == pytest.approx(1, abs=1e-9)
    assert all(0 < float(row["stderr"]) <= 1e-3 for row in rows)
    assert "Before the correction" in errors
    assert "warning" not in errors


def test_every_format_holds_the_same_matrix():
    files = [part for kind in ("csv", "npz", "mtx", "npy", "txt") for part in ("-o", f"f.{kind}")]
    viewfactors("--rays", 2000, *files, scene=CORNELL)
    dense = np.load("f.npy")
    assert dense.shape == (16, 16)
    assert np.array_equal(scipy.sparse.load_npz("f.npz").toarray(), dense)
    assert np.array_equal(scipy.io.mmread("f.mtx").toarray(), dense)
    assert np.array_equal(np.loadtxt("f.txt", skiprows=2, max_rows=16), dense)

    archive = np.load("f.npz")
    errors = scipy.sparse.csr_matrix((archive["stderr"], archive["indices"], archive["indptr"]))
    expected = np.column_stack([dense, archive["escaped"], archive["back"]])
    expected_errors = np.column_stack(
        [errors.toarray(), archive["escaped_stderr"], archive["back_stderr"]]
    )
    columns = [*archive["names"], "<escaped>", "<back>"]
    rows = list(csv.DictReader(Path("f.csv").read_text().splitlines()))
    assert len(rows) == np.count_nonzero(expected)
    for row in rows:
        place = int(row["from"]), columns.index(row["to"])
        assert float(row["factor"]) == expected[place]
        assert np.float32(row["stderr"]) == expected_errors[place]

    exchange = archive["areas"][:, None] * dense
    assert np.allclose(exchange, exchange.T, rtol=1e-9, atol=0)
    assert np.allclose(expected.sum(axis=1), 1, rtol=0, atol=1e-9)


def test_long_csv_keeps_its_lines_in_order():
    rows, _ = viewfactors("--rays", 32, "-o", "-", "-o", "f.npz", scene=ROOT / "scenes/room.obj")
    matrix = scipy.sparse.load_npz("f.npz").tocoo()
    assert matrix.nnz > 50_000
    assert pairs(rows) == [(str(i), str(j)) for i, j in zip(matrix.row, matrix.col, strict=True)]


def test_large_scene_stays_sparse():
    write_scene(strip_of(200_000))
    viewfactors("--rays", 1, "-o", "f.npz", "-o", "f.png")
    assert scipy.sparse.load_npz("f.npz").shape == (200_000, 200_000)
    assert np.all(np.load("f.npz")["escaped"] == 1)


def test_heat_map_is_bright_where_factors_are_large():
    viewfactors("-o", "f.png")
    pixels = np.asarray(Image.open("f.png").convert("RGB")).reshape(-1, 3)
    colours, counts = np.unique(pixels, axis=0, return_counts=True)
    cells = [colour for colour in colours[counts > 10_000] if len(set(colour)) > 1]
    # The factors of 0.2 and the escapes of 0.8, on a scale from blue through to yellow.
    (blue, yellow) = sorted(cells, key=lambda colour: colour[1])
    assert blue[2] > blue[0]
    assert yellow[0] > yellow[2]


def test_view3d_scene_gives_view3d_matrix_of_its_merged_surfaces():
    Path("scene.vs3").write_text(VS3)
    rows, errors = viewfactors("-o", "-", "-o", "f.txt", scene="scene.vs3")
    assert pairs(rows)[:3] == [("low", "high"), ("low", "<escaped>"), ("low", "<back>")]
    assert "warning" not in errors
    header, *lines = Path("f.txt").read_text().splitlines()
    assert header.split() == ["View3D", "3.2", "0", "0", "0", "2"]
    assert len(header) == 30
    expected = [[1, 1], [0, 0.1156], [0.1156, 0], [0.9, 0.5]]
    assert np.allclose(np.loadtxt(lines), expected, rtol=0, atol=4e-3)


def test_energyplus_gets_objects_and_elmer_gets_faces():
    Path("attic.vs3.gz").write_bytes(gzip.compress(VS3.encode()))
    for options, zone in [((), "attic"), (("--zone", "West Zone"), "West Zone")]:
        viewfactors("-o", "f.idf", *options, scene="attic.vs3.gz")
        _, name, *fields = map(str.strip, Path("f.idf").read_text().rstrip(";\n").split(","))
        assert (name, fields[3:5]) == (zone, ["low", "high"])
        assert np.allclose(np.array(fields[2::3], float), [0, 0.1156, 0.1156, 0], atol=4e-3)

    viewfactors("-o", "f.dat", scene="attic.vs3.gz")
    lines = [line.split() for line in Path("f.dat").read_text().splitlines()]
    assert [" ".join(line[:2]) for line in lines] == ["2", "1 2", "1 3", "1", "2 1", "1", "3 1"]
    assert float(lines[1][2]) + float(lines[2][2]) == pytest.approx(0.1156, abs=4e-3)


def test_a_pattern_has_one_meaning():
    def rows_from(pattern):
        rows, _ = viewfactors("--from", pattern, "--rays", 16, "--raw")
        return {row["from"] for row in rows}

    write_scene(PLATES.replace("o low", "o 1").replace("o high", "o [1]"))
    assert "'face:1' or 'object:1'" in error_line("viewfactors", "scene.obj", "--from", "1")
    assert [rows_from(name) for name in ("face:1", "object:1")] == [{"1"}, {"0"}]
    assert rows_from("object:[1]") == {"1"}
    assert rows_from("*") == {"0", "1"}


def test_unfit_solver_input_is_refused_before_the_scene_is_read():
    assert "--by face" in error_line("viewfactors", "absent.obj", "-o", "f.dat", "--by", "group")
    assert "--two-sided" in error_line("viewfactors", "absent.obj", "-o", "f.idf", "--two-sided")


def test_two_sides_are_told_apart():
    rows, _ = viewfactors("--two-sided", "--flip", "--by", "object", "-o", "-", "-o", "f.npz")
    assert [
        (*pair, row["from_side"], row["to_side"])
        for pair, row in zip(pairs(rows), rows, strict=True)
    ][:2] == [
        ("low", "<escaped>", "front", ""),
        ("low", "high", "back", "back"),
    ]
    archive = np.load("f.npz")
    assert list(archive["names"]) == ["low", "low", "high", "high"]
    assert list(archive["side"]) == ["front", "back", "front", "back"]


def test_names_stay_text_and_never_pass_for_a_sink():
    write_scene(PLATES.replace("o low", "o =1+1").replace("o high", "o <back>"))
    assert pairs(viewfactors("--by", "object")[0])[0] == ("'=1+1", "'<back>")


def test_from_and_to_choose_rows_and_columns():
    choice = ["--from", "light", "--to", "*_wall", "--to", "floor"]
    rows, _ = viewfactors("--by", "object", *choice, scene=CORNELL)
    targets = ["floor", "back_wall", "green_wall", "red_wall", "<escaped>"]
    assert pairs(rows) == [("light", target) for target in targets]


def test_reversed_face_is_named():
    write_scene(PLATES.replace("f 8 7 6 5", "f 5 6 7 8"))
    rows, errors = viewfactors()
    assert ("0", "<back>") in pairs(rows)
    assert "the back of 1 face, reversed or a single sheet: face 1 of 'high'" in errors
    assert "backs take most of the view of face 0" in errors


def test_buried_parts_count_in_back_or_are_left_out():
    scene = ROOT / "tests/contact/files/box_on_floor.obj"
    rows, errors = viewfactors("--by", "object", scene=scene)
    backs = {row["from"]: float(row["factor"]) for row in rows if row["to"] == "<back>"}
    assert backs == pytest.approx({"floor": 0.25, "box": 0.25})
    assert "8.3% of the area is buried" in errors
    assert "warning" not in errors
    assert "Hint" not in errors
    rows, _ = viewfactors("--by", "object", "--open-area", "-o", "-", "-o", "f.npz", scene=scene)
    assert not any(row["to"].startswith("<") for row in rows)
    assert np.load("f.npz")["areas"] == pytest.approx([12, 16, 48, 12])


def test_cap_that_ends_the_run_is_announced():
    assert "ended the run before the tolerance" in viewfactors("--max-rays", 100)[1]


def test_stats_count_the_rays_and_time_each_phase():
    viewfactors("--rays", 625, "--raw", "--stats", "stats.json")
    stats = json.loads(Path("stats.json").read_text())
    assert stats["rays"] == 2 * 625
    assert {"trace", "balance", "fetch", "write"} <= set(stats["seconds"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--tolerance", "0"], "--tolerance: '0' is not a number from"),
        (["--tolerance", "nan"], "--tolerance"),
        (["--tolerance", "1e-3", "--rays", "10"], "excludes"),
        (["--from", "attic"], "'attic' matches no face"),
        (["-o", "f.xlsx"], ".mtx"),
    ],
)
def test_bad_usage_is_refused(arguments, cause):
    assert cause in error_line("viewfactors", "scene.obj", *arguments)
