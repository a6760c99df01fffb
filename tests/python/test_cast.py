"""The caller's rays, from the host's memory."""

import subprocess
import tracemalloc

import numpy as np
import pytest
import rayface
from samples import COMMAND, assert_same, random_rays, room

ORIGINS = [[0.25, 0.5, 0.5], [-1, 0.5, 0.5], [-1, 0.5, 0.5]]
DIRECTIONS = [[10, 0, 0], [1, 0, 0], [-1, 0, 0]]


def test_first_hits():
    face, distance, back = rayface.cast(room(), ORIGINS, DIRECTIONS)
    assert_same(face, np.array([1, 0, rayface.ESCAPED], np.int32))
    assert_same(distance, np.array([0.75, 1, np.inf], np.float32))
    assert_same(back, np.array([False, True, False]))


def test_options_reach_the_query():
    scene = room()
    assert rayface.cast(scene, ORIGINS, DIRECTIONS, fronts_only=True).face.tolist() == [1, 1, -1]
    blocked = rayface.occluded(scene, ORIGINS, DIRECTIONS, max_distance=0.9)
    assert_same(blocked, np.array([True, False, False]))
    ends = [[0.4, 0, 0], [0.6, 0, 0]]
    assert rayface.occluded(scene, (0.5, 0.5, 0.5), ends, segments=True).tolist() == [False, True]


def test_rays_from_a_file(tmp_path):
    rays = random_rays(5)
    np.save(tmp_path / "rays.npy", np.hstack(rays))
    assert_same(rayface.read_rays(tmp_path / "rays.npy"), rays)


def test_all_crossings_and_their_counts():
    scene = room()
    starts, hits = rayface.cast_all(scene, ORIGINS, DIRECTIONS)
    assert_same(starts, np.array([0, 1, 3, 3]))
    assert hits.face.tolist() == [1, 0, 1]
    assert hits.distance.tolist() == [0.75, 1, 2]
    front, back = rayface.count_rays(scene, ORIGINS, DIRECTIONS, "all")
    assert (front.tolist(), back.tolist()) == ([0, 2, 0, 0, 0, 0], [1, 0, 0, 0, 0, 0])
    assert rayface.count_rays(scene, ORIGINS, DIRECTIONS).received_front[1] == 1


@pytest.mark.parametrize(
    ("options", "table_of"),
    [
        ("--hits first", lambda *query: rayface.cast_table(rayface.cast(*query))),
        ("--hits any", lambda *query: rayface.cast_table(rayface.occluded(*query))),
        ("--hits all", lambda *query: rayface.cast_table(rayface.cast_all(*query))),
        ("--by object", lambda *q: rayface.cast_table(q[0], rayface.count_rays(*q), by="object")),
    ],
)
def test_tables_are_the_commands(tmp_path, options, table_of):
    scene, rays = room(), random_rays(20)
    rayface.write_obj(scene.mesh, tmp_path / "room.obj")
    np.save(tmp_path / "rays.npy", np.hstack(rays))
    rayface.write_csv(table_of(scene, *rays), tmp_path / "table.csv")
    command = [COMMAND, "cast", tmp_path / "room.obj", tmp_path / "rays.npy", *options.split()]
    assert (tmp_path / "table.csv").read_bytes() == subprocess.check_output(command)


def test_a_table_needs_columns_that_fit():
    starts, hits = rayface.cast_all(room(), ORIGINS, DIRECTIONS)
    with pytest.raises(rayface.InputError, match="starts"):
        rayface.cast_table(rayface.Crossings(starts + 1, hits))
    with pytest.raises(rayface.InputError, match="length"):
        rayface.cast_table(hits._replace(back=hits.back[1:]))


def test_one_origin_serves_an_image_of_directions():
    scene, directions = room(), random_rays(12)[1]
    image = rayface.cast(scene, (0.5, 0.5, 0.5), directions.reshape(3, 4, 3))
    flat = rayface.cast(scene, np.full((12, 3), 0.5), directions)
    assert_same(image, tuple(column.reshape(3, 4) for column in flat))


def test_any_layout_gives_the_same_hits():
    scene, rays = room(), random_rays(100, np.float32)
    expected = rayface.cast(scene, *rays)
    both = np.hstack(rays)
    assert_same(rayface.cast(scene, both[:, :3], both[:, 3:]), expected)
    assert_same(rayface.cast(scene, *map(np.asfortranarray, rays)), expected)
    assert_same(rayface.cast(scene, rays[0][::-1], rays[1][::-1]).face[::-1], expected.face)


def test_strided_rays_and_the_callers_room_are_used_in_place():
    scene, both = room(), np.hstack(random_rays(100_000))
    face = np.empty(len(both), np.int32)
    tracemalloc.start()
    rayface.cast_into(scene, both[:, :3], both[:, 3:], rayface.Hits(face, None, None))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(both)
    assert_same(face, rayface.cast(scene, both[:, :3], both[:, 3:]).face)


def test_no_rays():
    none = np.empty((0, 3))
    assert rayface.cast(room(), none, none).face.shape == (0,)
    assert rayface.cast_all(room(), none, none).starts.tolist() == [0]


def test_bad_rays_and_room_are_refused():
    scene = room()
    with pytest.raises(rayface.InputError, match="ray 1"):
        rayface.cast(scene, ORIGINS[0], [[1, 0, 0], [0, 0, 0]])
    with pytest.raises(rayface.InputError, match=r"origins \(3, 3\) and directions \(2, 3\)"):
        rayface.cast(scene, ORIGINS, DIRECTIONS[:2])
    with pytest.raises(rayface.InputError, match="a row for each ray"):
        rayface.cast_into(scene, ORIGINS, DIRECTIONS, (np.empty(2, np.int32), None, None))
    # A converted copy would be filled in their place.
    for face in (np.empty(3, np.int64), np.empty(6, np.int32)[::2]):
        with pytest.raises(TypeError):
            rayface.cast_into(scene, ORIGINS, DIRECTIONS, (face, None, None))
