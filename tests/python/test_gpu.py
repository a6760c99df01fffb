"""PyTorch and CuPy arrays on the GPU. With RAYFACE_REQUIRE_GPU=1, nothing may be missing."""

import importlib
import os

import numpy as np
import pytest
import rayface
from samples import CORNERS, WALLS, assert_same, random_rays, room


class Torch:
    def __init__(self):
        self.module = importlib.import_module("torch")

    def upload(self, array):
        return self.module.from_numpy(array).cuda()

    def download(self, array):
        assert array.is_cuda
        return array.cpu().numpy()

    def side_stream(self):
        return self.module.cuda.stream(self.module.cuda.Stream())


class CuPy:
    def __init__(self):
        self.module = importlib.import_module("cupy")
        self.upload = self.module.asarray

    def download(self, array):
        return array.get()

    def side_stream(self):
        return self.module.cuda.Stream(non_blocking=True)


@pytest.fixture(params=[Torch, CuPy])
def gpu(request):
    try:
        rayface.start_device()
        return request.param()
    except (rayface.DeviceError, ImportError) as missing:
        if os.environ.get("RAYFACE_REQUIRE_GPU") == "1":
            raise
        pytest.skip(str(missing))


def download(gpu, result):
    if isinstance(result, tuple):
        return tuple(download(gpu, part) for part in result)
    return gpu.download(result)


def keep_busy(gpu):
    """Gives the current stream far more work than a small query takes."""
    busy = gpu.upload(np.ones(2**24, np.float32))
    for _ in range(20):
        busy = gpu.module.tile(busy[: 2**24], (16,)) + 1


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.float16])
@pytest.mark.parametrize("query", ["cast", "occluded", "cast_all", "count_rays"])
def test_results_stay_on_the_gpu_and_equal_the_cpus(gpu, query, dtype):
    rays, query = random_rays(1000, dtype), getattr(rayface, query)
    on_gpu = query(room(backend="cuda"), *map(gpu.upload, rays))
    assert_same(download(gpu, on_gpu), query(room(backend="cpu"), *rays))


def test_any_layout_and_an_origin_from_the_host(gpu):
    scene, (origins, directions) = room(backend="cuda"), random_rays(100)
    expected = rayface.cast(scene, origins, directions)
    both = gpu.upload(np.hstack([origins, directions]))
    assert_same(download(gpu, rayface.cast(scene, both[:, :3], both[:, 3:])), expected)
    columns = gpu.upload(directions.T.copy()).T
    assert_same(download(gpu, rayface.cast(scene, origins, columns)), expected)
    fan = rayface.cast(scene, (0.5, 0.5, 0.5), columns)
    assert_same(download(gpu, fan), rayface.cast(scene, (0.5, 0.5, 0.5), directions))


def test_no_rays_and_no_crossings(gpu):
    scene, none = room(backend="cuda"), gpu.upload(np.empty((0, 3)))
    assert gpu.download(rayface.cast(scene, none, none).face).shape == (0,)
    starts, hits = rayface.cast_all(scene, (2, 2, 2), gpu.upload(np.ones((2, 3))))
    assert gpu.download(starts).tolist() == [0, 0, 0]
    assert gpu.download(hits.face).shape == (0,)


def test_a_query_waits_for_the_stream_that_makes_its_rays(gpu):
    scene, rays = room(backend="cuda"), random_rays(1000)
    origins, directions = map(gpu.upload, rays)
    for _ in range(3):  # The first rounds allocate, which can synchronise by itself.
        with gpu.side_stream():
            late = -directions
            keep_busy(gpu)
            late *= -1
            assert_same(
                download(gpu, rayface.cast(scene, origins, late)), rayface.cast(scene, *rays)
            )


def test_a_dropped_result_is_not_reused_while_a_stream_reads_it(gpu):
    scene, rays = room(backend="cuda"), random_rays(1000)
    on_gpu = tuple(map(gpu.upload, rays))
    for _ in range(3):
        with gpu.side_stream():
            blocked = rayface.occluded(scene, *on_gpu)
            keep_busy(gpu)
            clear = ~blocked
            del blocked
            rayface.occluded(scene, rays[0], -rays[1])
            assert_same(gpu.download(clear), ~rayface.occluded(scene, *rays))


def test_results_outlive_their_scene(gpu):
    rays = random_rays(1000)
    counts = rayface.count_rays(room(backend="cuda"), *map(gpu.upload, rays))
    expected = rayface.count_rays(room(backend="cuda"), *rays)
    assert_same(download(gpu, counts), expected)


def test_a_mesh_may_come_from_the_gpu_but_rays_need_a_scene_there(gpu):
    scene = rayface.Scene(rayface.make_mesh(gpu.upload(CORNERS), gpu.upload(WALLS)), backend="cpu")
    assert scene.areas.tolist() == [1] * 6
    with pytest.raises(rayface.InputError, match='backend="cuda"'):
        rayface.cast(scene, *map(gpu.upload, random_rays(1)))
