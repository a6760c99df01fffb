#!/usr/bin/env python3
"""Times `cast` from NumPy on the CPU beside Open3D and trimesh with Embree, which pip installs as
`open3d trimesh embreex`. All get the same triangles and float32 rays, and all cores.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import open3d
import rayface
import trimesh
from trimesh.ray.ray_pyembree import RayMeshIntersector

# From (n, 6) rays to the face that each hits, or -1.
Tracer = Callable[[np.ndarray], np.ndarray]


def with_rayface(vertices: np.ndarray, triangles: np.ndarray) -> Tracer:
    scene = rayface.Scene(rayface.make_mesh(vertices, triangles), backend="cpu")
    return lambda rays: rayface.cast(scene, rays[:, :3], rays[:, 3:]).face


def with_open3d(vertices: np.ndarray, triangles: np.ndarray) -> Tracer:
    scene = open3d.t.geometry.RaycastingScene()
    scene.add_triangles(vertices, triangles)
    tensor = open3d.core.Tensor.from_numpy
    return lambda rays: scene.cast_rays(tensor(rays))["primitive_ids"].numpy().view(np.int32)


def with_trimesh(vertices: np.ndarray, triangles: np.ndarray) -> Tracer:
    scene = RayMeshIntersector(trimesh.Trimesh(vertices, triangles, process=False))
    return lambda rays: scene.intersects_first(rays[:, :3], rays[:, 3:])


def fans(mesh: rayface.Mesh) -> np.ndarray:
    """Each polygon as triangles around its first corner."""
    starts, sizes = mesh.face_starts[:-1].astype(int), np.diff(mesh.face_starts).astype(int)
    first = np.repeat(starts, sizes - 2)
    second = np.arange(len(first)) + 2 * np.repeat(np.arange(len(sizes)), sizes - 2) + 1
    return np.take(mesh.corners, np.stack([first, second, second + 1], axis=1))


def ray_sets(vertices: np.ndarray, side: int) -> dict[str, np.ndarray]:
    """Random rays within the scene's box, and the 90° image of a camera in it."""
    random, low, high = np.random.default_rng(0), vertices.min(0), vertices.max(0)
    shape = (side * side, 3)
    scattered = np.hstack([random.uniform(low, high, shape), random.normal(size=shape)])

    eye = low + (high - low) * [0.4, 0.6, 0.65]
    forward = vertices.mean(0) - eye
    axes = np.linalg.qr(np.stack([forward, [0, 1, 0], [1, 0, 0]], axis=1))[0].T
    across, down = np.meshgrid(*[np.linspace(-1, 1, side)] * 2)
    image = forward / np.linalg.norm(forward) + np.outer(down, axes[1]) + np.outer(across, axes[2])
    camera = np.hstack([np.broadcast_to(eye, shape), image])
    return {"random": scattered.astype(np.float32), "camera": camera.astype(np.float32)}


def compare(path: Path, side: int, repeats: int) -> None:
    mesh = rayface.read_mesh(path)
    vertices, triangles = mesh.vertices.astype(np.float32), fans(mesh)
    tracers, preparing = [], []
    for prepare in (with_rayface, with_open3d, with_trimesh):
        start = time.perf_counter()
        tracers.append(prepare(vertices, triangles))
        tracers[-1](np.ones((1, 6), np.float32))  # The peers build their trees for the first ray.
        preparing.append(time.perf_counter() - start)
    print(f"| {path.stem} | prepare, s |", " | ".join(f"{s:.3f}" for s in preparing), "| |")

    for name, rays in ray_sets(vertices, side).items():
        best, faces = np.full(len(tracers), np.inf), {}
        for _ in range(repeats):
            for i, tracer in enumerate(tracers):
                start = time.perf_counter()
                faces[i] = tracer(rays)
                best[i] = min(best[i], time.perf_counter() - start)
        rates = " | ".join(f"{len(rays) / seconds / 1e6:.2f}" for seconds in best)
        print(f"| {path.stem} | {name} | {rates} | {np.mean(faces[0] == faces[1]):.2%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="+", type=Path)
    parser.add_argument("--side", type=int, default=1024, help="each set has its square in rays")
    parser.add_argument("--repeats", type=int, default=3, help="the best time counts")
    options = parser.parse_args()
    print("| Scene | Million rays a second | rayface | Open3D | trimesh | Same face as Open3D |")
    for path in options.scenes:
        compare(path, options.side, options.repeats)


if __name__ == "__main__":
    main()
