"""PNG, VTU and PLY, as Pillow, VTK and meshio read them."""

import json
import math
import re
import xml.etree.ElementTree
from pathlib import Path

import meshio
import numpy as np
import pytest
from PIL import Image
from program import PLATES, ROOT, count, error_line, files, run, strip_of, write_scene
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter
from vtkmodules.vtkIOPLY import vtkPLYReader
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader

NAMES = ['a, "b" <c> & d', "стена 壁", "]]></DataArray>", "end_header"]
COUNTS = ["rays", "hit_front", "hit_back", "escaped", "received_front", "received_back"]
FAR = np.array([500000.123, 5000000.456, 0])


def write_polygons(polygons):
    """Each polygon is an object with one of NAMES."""
    lines = []
    for name, polygon in zip(NAMES, polygons, strict=True):
        lines += [f"v {x!r} {y!r} {z!r}" for x, y, z in np.asarray(polygon, float).tolist()]
        lines += [f"o {name}", "f " + " ".join(map(str, range(-len(polygon), 0)))]
    write_scene("\n".join(lines) + "\n")


def star(corners, z):
    turns = [(2 * math.pi * i / corners, 1 + i % 2) for i in range(corners)]
    return [(reach * math.cos(turn), reach * math.sin(turn), z) for turn, reach in turns]


# A triangle, a concave quad, a concave hexagon, and more corners than Blender takes.
POLYGONS = [
    [(0, 0, 0), (1, 0, 0), (0, 1, 0)],
    [(0, 0, 1), (1, 2, 1), (2, 0, 1), (1, 1, 1)],
    star(6, 2),
    star(300, 3)[::-1],
]


def read_with_vtk(reader, path):
    reader.SetFileName(path)
    reader.Update()
    return reader.GetOutput()


def cell_array(grid, name):
    return vtk_to_numpy(grid.GetCellData().GetArray(name))


def cell_areas(grid):
    sizes = vtkCellSizeFilter()
    sizes.SetInputData(grid)
    sizes.Update()
    return cell_array(sizes.GetOutput(), "Area")


def pixels(path="x.png"):
    with Image.open(path) as image:
        return np.asarray(image).astype(int)


def test_png_has_the_size_asked_for_and_a_colour_bar():
    count("-o", "x.png", "--size", "301x203")
    picture = pixels()
    assert picture.shape == (203, 301, 3)
    ends = [(68, 1, 84), (253, 231, 37)]
    assert any(all((row == end).all(axis=1).any() for end in ends) for row in picture[-60:])


def test_the_printed_camera_takes_the_same_picture():
    options = ["count", ROOT / "scenes/room.obj", "--rays", 64, "--size", 200]
    _, log = run(*options, "-o", "x.png")
    view = re.search("--camera .*", log)[0].split()
    run(*options, "-o", "again.png", *view)
    assert (pixels("again.png") == pixels()).all()
    run(*options, "-o", "moved.png", "--camera", "-9,9,-9")
    assert (pixels("moved.png") != pixels()).mean() > 0.2


def test_pictures_show_faces_whatever_the_rows_are():
    outputs = ["-o", "x.png", "-o", "x.vtu", "-o", "x.ply", "--size", 200]
    count(*outputs)
    by_face = [Path(name).read_bytes() for name in outputs[1:6:2]]
    count(*outputs, "--by", "group")
    assert [Path(name).read_bytes() for name in outputs[1:6:2]] == by_face


def test_a_name_has_its_colour_in_the_legend():
    count("-o", "x.png", "-o", "x.ply", "--field", "material", "--size", 300)
    data = meshio.read("x.ply").point_data
    colours = np.unique(
        np.stack([data["red"], data["green"], data["blue"]], 1).astype(np.uint8), axis=0
    )
    assert len(colours) == 2
    for colour in colours:
        assert (pixels()[-50:] == colour).all(axis=2).sum() > 50


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--field", "heat", "received_front|"),
        ("--size", "10", "from 64 to 8192"),
        ("--size", "1e9x100", "from 64 to 8192"),
        ("--camera", "1,2", "X,Y,Z"),
        ("--camera", "1,2,nan", "'nan' is not a number"),
        ("--camera", "1,2,3,1,2,3", "its own position"),
        ("--camera", "1,2,3,0,0,0,180", "field of view"),
        ("--range", "5,1", "from 5 to 1"),
    ],
)
def test_a_bad_option_is_refused_before_the_work(option, value, cause):
    assert cause in error_line("count", "scene.obj", "--rays", "1e14", "-o", "x.png", option, value)
    assert files() == ["scene.obj"]


def test_vtk_reads_the_faces_their_fields_and_their_names():
    write_polygons([polygon + FAR for polygon in POLYGONS])
    count("-o", "x.vtu", "-o", "x.npz")
    grid = read_with_vtk(vtkXMLUnstructuredGridReader(), "x.vtu")
    table = np.load("x.npz")

    for face, polygon in enumerate(POLYGONS):
        corners = vtk_to_numpy(grid.GetCell(face).GetPoints().GetData())
        assert corners == pytest.approx(polygon + FAR, abs=1e-8)
    for column in ["face", "area", *COUNTS]:
        assert (cell_array(grid, column) == table[column]).all()
    numbers = [grid.GetFieldData().GetArray(f"object: {name}").GetValue(0) for name in NAMES]
    assert numbers == cell_array(grid, "object").tolist() == [0, 1, 2, 3]
    xml.etree.ElementTree.parse("x.vtu")


def test_very_many_names_go_into_one_array():
    names = [f"壁 <{i}>" for i in range(10_001)]
    head, *faces = strip_of(len(names)).split("f ")
    write_scene(head + "".join(f"o {n}\nf {face}" for n, face in zip(names, faces, strict=True)))
    count("--rays", 1, "-o", "x.vtu")
    grid = read_with_vtk(vtkXMLUnstructuredGridReader(), "x.vtu")
    listed = meshio.read("x.vtu").field_data["object names"].tobytes().decode().split("\0")
    assert [listed[number] for number in cell_array(grid, "object").tolist()] == names


def test_meshio_reads_both_sides_from_a_large_vtu():
    scene = ROOT / "scenes/room.obj"
    run("count", scene, "--rays", 16, "--two-sided", "-o", "x.vtu", "-o", "x.npz")
    cells = {name: np.concatenate(parts) for name, parts in meshio.read("x.vtu").cell_data.items()}
    table = np.load("x.npz")
    for column in COUNTS:
        assert (cells[column] == table[column][0::2]).all()
        assert (cells["back_" + column] == table[column][1::2]).all()


def test_a_control_character_in_a_name_leaves_the_xml_whole():
    write_scene(PLATES.replace("o low", "o lo\x1bw"))
    count("-o", "x.vtu")
    assert "object: lo\ufffdw" in meshio.read("x.vtu").field_data


def test_ply_carries_fields_on_vertices_far_from_the_origin():
    write_polygons([polygon + FAR for polygon in POLYGONS])
    count("-o", "x.ply", "-o", "x.npz")
    mesh = meshio.read("x.ply")
    table = np.load("x.npz")

    assert mesh.points == pytest.approx(np.concatenate(POLYGONS) + FAR, abs=1e-8)
    faces = mesh.point_data["face"]
    assert np.bincount(faces).tolist() == [len(polygon) for polygon in POLYGONS]
    for column in ["area", *COUNTS]:
        assert mesh.point_data[column] == pytest.approx(table[column][faces])
    header = Path("x.ply").read_bytes().split(b"\nend_header\n")[0].decode("ascii")
    names = [json.loads(comment) for comment in re.findall("^comment (.*)", header, re.M)]
    assert [name for column, _, name in names if column == "object"] == NAMES


def test_ply_cuts_up_only_faces_too_large_for_blender():
    write_polygons(POLYGONS)
    count("-o", "x.ply", "-o", "x.npz")
    mesh = read_with_vtk(vtkPLYReader(), "x.ply")
    corners = [mesh.GetCell(i).GetNumberOfPoints() for i in range(mesh.GetNumberOfCells())]
    assert corners == [3, 4, 6] + [3] * 298
    assert cell_areas(mesh)[3:].sum() == pytest.approx(np.load("x.npz")["area"][3], rel=1e-5)
    assert mesh.GetPointData().GetScalars().GetNumberOfComponents() == 3
