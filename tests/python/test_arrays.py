"""Meshes from arrays as other libraries hand them out, and arrays out of meshes."""

import gc
from pathlib import Path

import meshio
import numpy as np
import pytest
import pyvista
import rayface
import trimesh
from samples import CORNERS, WALLS, room


def unaligned(array):
    records = np.zeros(len(array), [("flag", np.uint8), ("point", np.float64, 3)])
    records["point"] = array
    return records["point"]


@pytest.mark.parametrize(
    "vertices",
    [
        CORNERS.tolist(),
        CORNERS.astype(np.float32),
        CORNERS.astype(np.float16),
        CORNERS.astype(">f8"),
        CORNERS.astype(np.int16),
        np.asfortranarray(CORNERS),
        np.hstack([CORNERS, -CORNERS])[:, :3],
        CORNERS[::-1].copy()[::-1],
        unaligned(CORNERS),
    ],
)
def test_vertices_of_any_type_and_layout(vertices):
    assert (rayface.make_mesh(vertices, WALLS).vertices == CORNERS).all()


@pytest.mark.parametrize(
    "faces",
    [
        WALLS.tolist(),
        WALLS.astype(np.uint8),
        WALLS.astype(np.uint64),
        WALLS.astype(">i4"),
        WALLS.astype(float),
        np.asfortranarray(WALLS),
        np.insert(WALLS, 0, 4, axis=1).ravel(),
    ],
)
def test_faces_of_any_type_and_layout(faces):
    mesh = rayface.make_mesh(CORNERS, faces)
    assert mesh.corners.tolist() == WALLS.ravel().tolist()
    assert mesh.face_starts.tolist() == list(range(0, 25, 4))


def test_polygons_of_mixed_size_and_a_mesh_from_its_own_arrays():
    mesh = rayface.make_mesh(CORNERS, [[0, 2, 3, 1], np.array([4, 5, 7])])
    again = rayface.make_mesh(mesh.vertices, mesh.corners, mesh.face_starts)
    assert rayface.Scene(again).areas.tolist() == [1, 0.5]


def names_of(labels):
    return [labels.names[index] for index in labels.of_face]


@pytest.mark.parametrize("name", ["box_22.msh", "box_41_binary.msh"])
def test_meshio_mesh_gives_what_its_gmsh_file_gives(name):
    path = Path(__file__).parents[1] / "io/files" / name
    direct = rayface.read_mesh(path)
    cells = meshio.read(path, "gmsh")
    for mesh in rayface.make_mesh(cells), rayface.Scene(cells).mesh:
        assert np.array_equal(mesh.vertices[mesh.corners], direct.vertices[direct.corners])
        for kind in "objects", "groups", "materials":
            assert names_of(getattr(mesh, kind)) == names_of(getattr(direct, kind))


def test_meshio_cell_sets_name_the_cells_of_a_flat_mesh():
    points = [[0, 0], [1, 0], [1, 1], [0, 1], [0, 2]]
    cells = [("line", [[0, 1]]), ("quad", [[0, 1, 2, 3]]), ("triangle", [[3, 2, 4], [0, 1, 4]])]
    sets = {"house": [[], [0], [0]], "gable": [[], [], [0]]}
    scene = rayface.Scene(meshio.Mesh(points, cells, cell_sets=sets))
    assert list(scene.areas) == [1, 0.5, 1]
    assert names_of(scene.mesh.objects) == ["house", "gable", ""]
    with pytest.raises(rayface.InputError, match="not among the 5"):
        rayface.make_mesh(meshio.Mesh(points, [("triangle", [[0, 1, -1]])]))


def test_trimesh_arrays_as_they_come():
    ball = trimesh.creation.icosphere(2)
    scene = rayface.Scene(rayface.make_mesh(ball.vertices, ball.faces), flip=True)
    np.testing.assert_allclose(scene.areas, ball.area_faces)
    assert (rayface.count(scene, rays=50).hit_front == 50).all()


def test_pyvista_arrays_as_they_come():
    can = pyvista.Cylinder(resolution=12)  # Twelve quads and two caps.
    for faces in (can.faces, can.irregular_faces):
        scene = rayface.Scene(rayface.make_mesh(can.points, faces))
        np.testing.assert_allclose(scene.areas, can.compute_cell_sizes()["Area"], rtol=1e-6)


@pytest.mark.parametrize(
    ("vertices", "faces", "message"),
    [
        (CORNERS.T, WALLS, r"vertices must have shape \(n, 3\), not \(3, 8\)"),
        (CORNERS * 1j, WALLS, "real numbers"),
        ([[0, 0, 0], [1, 0]], WALLS, "vertices must be an array of numbers"),
        (CORNERS * np.nan, WALLS, "vertex 0 is not finite"),
        (CORNERS, WALLS + 1, "face 1 uses vertex 8"),
        (CORNERS, WALLS - 1, "face 0 uses vertex -1"),
        (CORNERS, WALLS + 0.5, "whole numbers"),
        (CORNERS, WALLS[None], "one or two dimensions"),
        (CORNERS, [[0, 1, 2], [0, 1]], "face 1 has fewer than three"),
        (CORNERS, [], "no faces"),
    ],
)
def test_bad_arrays_are_named(vertices, faces, message):
    with pytest.raises(rayface.InputError, match=message):
        rayface.make_mesh(vertices, faces)


def test_names_are_kept_in_order_of_first_use():
    mesh = rayface.make_mesh(CORNERS, WALLS, materials=["wood", "béton", "wood", 7, 7, "wood"])
    assert mesh.materials.names == ["wood", "béton", "7"]
    assert mesh.materials.of_face.tolist() == [0, 1, 0, 2, 2, 0]
    with pytest.raises(rayface.InputError, match="groups must have one name for each face"):
        rayface.make_mesh(CORNERS, WALLS, groups=["one"])


def test_arrays_are_views_that_outlive_their_owners():
    scene = room()
    counts = rayface.count(scene, rays=7)
    vertices, rays = scene.mesh.vertices, counts.rays
    assert np.shares_memory(rays, counts.rays)
    assert not vertices.flags.writeable
    del scene, counts
    gc.collect()
    rayface.count(room(), rays=9)
    assert (vertices == CORNERS).all()
    assert rays.tolist() == [7] * 6


def test_moved_vertices_answer_as_a_new_scene():
    scene = room()
    moved = CORNERS * [1, 2, 3]
    scene.move_vertices(moved)
    fresh = rayface.Scene(rayface.make_mesh(moved, WALLS))
    assert scene.areas.tolist() == [6, 6, 3, 3, 2, 2]
    assert (rayface.count(scene).received_front == rayface.count(fresh).received_front).all()
    with pytest.raises(rayface.InputError, match="8 vertices, but 7"):
        scene.move_vertices(moved[1:])
