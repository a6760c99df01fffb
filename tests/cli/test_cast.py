import csv
import io
from pathlib import Path

import numpy as np
import pytest
from program import error_line, run

RAYS = np.array([[0.5, 0.5, -2, 0, 0, 4], [0.25, 0.5, 0.25, 0, 0, 1], [3, 3, 3, 1, 0, 0]])
FIRST_HITS = "ray,face,distance,side\n0,0,2,back\n1,1,0.75,front\n2,-1,inf,\n"


@pytest.fixture(autouse=True)
def _rays(_folder_with_scene):
    np.save("rays.npy", RAYS)


def cast(*arguments, rays="rays.npy", **options):
    return run("cast", "scene.obj", rays, *arguments, **options)[0]


@pytest.mark.parametrize("array", [RAYS, RAYS.astype("f4"), np.asfortranarray(RAYS)])
def test_an_array_of_any_precision_or_order_gives_a_row_for_each_ray(array):
    np.save("rays.npy", array)
    assert cast() == FIRST_HITS


def test_one_ray_of_whole_numbers():
    np.save("rays.npy", [0, 0, 3, 0, 0, -1])
    assert cast().splitlines()[1:] == ["0,1,2,back"]


def test_csv_as_numpy_and_spreadsheets_save_it():
    np.savetxt("rays.csv", RAYS, delimiter=",", header="ox,oy,oz,dx,dy,dz")
    assert cast(rays="rays.csv") == FIRST_HITS
    rows = [";".join(map(str, ray[::-1])).replace(".", ",") for ray in RAYS]
    Path("rays.csv").write_text("\r\n".join(["My rays", "DZ;DY;DX;OZ;OY;OX", *rows]), "utf-8-sig")
    with Path("rays.csv").open() as rays:
        assert cast(rays="-", stdin=rays) == FIRST_HITS


def test_all_crossings_any_hit_and_counts():
    assert cast("--hits", "all").splitlines()[1:] == ["0,0,2,back", "0,1,3,front", "1,1,0.75,front"]
    assert cast("--hits", "any", "--max-distance", 1) == "ray,blocked\n0,0\n1,1\n2,0\n"
    rows = csv.DictReader(io.StringIO(cast("--hits", "all", "--by", "object")))
    counts = [(row["surface"], row["received_front"], row["received_back"]) for row in rows]
    assert counts == [("low", "0", "1"), ("high", "2", "0")]


def test_npz_holds_the_same_columns():
    cast("-o", "hits.npz")
    hits = np.load("hits.npz")
    assert hits["face"].tolist() == [0, 1, -1]
    assert hits["distance"].tolist() == [2, 0.75, np.inf]


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.zeros((4, 3)), "shape is (4, 3)"),
        (RAYS.astype("f2"), "float32 or float64"),
        (np.vstack([RAYS, [1, 1, 1, 0, 0, 0]]), "ray 3 "),
    ],
)
def test_a_bad_array_is_refused_with_its_cause(array, cause):
    np.save("rays.npy", array)
    assert cause in error_line("cast", "scene.obj", "rays.npy")


def test_a_file_that_is_cut_short_is_refused():
    whole = Path("rays.npy").read_bytes()
    for size in (8, 60, len(whole) - 1):
        Path("rays.npy").write_bytes(whole[:size])
        assert "rays.npy" in error_line("cast", "scene.obj", "rays.npy")


def test_a_bad_number_in_csv_is_named_by_line_and_ray():
    Path("rays.csv").write_text("ox,oy,oz,dx,dy,dz\n0,0,0,0,0,1\n\n0,0,nan,0,0,1\n")
    message = error_line("cast", "scene.obj", "rays.csv")
    assert "rays.csv:4:" in message
    assert "ray 1" in message


def test_the_rays_are_never_overwritten():
    Path("rays.csv").write_text("ox,oy,oz,dx,dy,dz\n0,0,0,0,0,1\n")
    error_line("cast", "scene.obj", "rays.csv", "-o", "rays.csv")
    assert Path("rays.csv").read_text().startswith("ox")
