"""Queries with the caller's own rays, on the host or on a GPU."""

import math
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np

from ._arrays import Host, place_of
from ._core import InputError, Scene, _CastQuery

# An array of NumPy, PyTorch or CuPy. As input, also anything that NumPy can make an array of.
Array = Any
Progress = Callable[[int, int], None] | None

_HIT_TYPES = ("int32", "float32", "bool")


class Hits(NamedTuple):
    """The face, the distance from the origin, and whether the ray met the face's back.

    A miss has face -1 and an infinite distance. The types are int32, float32 and bool.
    """

    face: Array
    distance: Array
    back: Array


class Crossings(NamedTuple):
    """The crossings of ray i are rows `starts[i]:starts[i + 1]` of `hits`, the nearest first."""

    starts: Array
    hits: Hits


class RayCounts(NamedTuple):
    """For each face, the rays that hit its front and its back."""

    received_front: Array
    received_back: Array


class _Query:
    """Origins and directions, broadcast against each other on the device of either."""

    def __init__(self, scene: Scene, origins: Array, directions: Array, *options: Any) -> None:
        self.place = place = place_of(origins, directions)
        with place.current():
            origins = place.vectors(origins, "origins")
            directions = place.vectors(directions, "directions")
            if origins.shape != directions.shape:
                origins, directions = _broadcast(place, origins, directions)
            self.shape = tuple(origins.shape[:-1])
            self.core = _CastQuery(scene, place.rows(origins), place.rows(directions), *options)

    def cast_into(self, into: Hits) -> None:
        with self.place.current():
            columns = [None if column is None else self.place.to_core(column) for column in into]
            self.core.cast_into(*columns)


def _broadcast(place: Host, origins: Array, directions: Array) -> tuple[Array, Array]:
    shapes = tuple(origins.shape), tuple(directions.shape)
    try:
        shape = np.broadcast_shapes(*shapes)
    except ValueError:
        raise InputError("origins {} and directions {} do not match".format(*shapes)) from None
    return place.library.broadcast_to(origins, shape), place.library.broadcast_to(directions, shape)


def cast(
    scene: Scene,
    origins: Array,
    directions: Array,
    *,
    max_distance: float = math.inf,
    segments: bool = False,
    fronts_only: bool = False,
    progress: Progress = None,
) -> Hits:
    """The first hit of each ray.

    `origins` and `directions` have shape (..., 3) and are broadcast against each other. Directions
    may have any length. Rays on a GPU, from PyTorch or CuPy, give arrays of the same kind there.
    With `segments`, each ray ends at its origin plus its direction. With `fronts_only`, rays
    pass through the backs of faces.
    """
    query = _Query(scene, origins, directions, max_distance, segments, fronts_only, progress)
    with query.place.current():
        hits = Hits(*[query.place.empty(query.shape, dtype) for dtype in _HIT_TYPES])
    query.cast_into(hits)
    return hits


def cast_into(
    scene: Scene,
    origins: Array,
    directions: Array,
    into: Hits,
    *,
    max_distance: float = math.inf,
    segments: bool = False,
    fronts_only: bool = False,
    progress: Progress = None,
) -> None:
    """As `cast`, into contiguous arrays that lie beside the rays. Any of them may be None."""
    query = _Query(scene, origins, directions, max_distance, segments, fronts_only, progress)
    query.cast_into(into)


def occluded(
    scene: Scene,
    origins: Array,
    directions: Array,
    *,
    max_distance: float = math.inf,
    segments: bool = False,
    fronts_only: bool = False,
    progress: Progress = None,
) -> Array:
    """Whether each ray hits any face. It takes the arguments of `cast`, and is faster."""
    query = _Query(scene, origins, directions, max_distance, segments, fronts_only, progress)
    return query.place.from_core(query.core.occluded()).reshape(query.shape)


def cast_all(
    scene: Scene,
    origins: Array,
    directions: Array,
    *,
    max_distance: float = math.inf,
    segments: bool = False,
    fronts_only: bool = False,
    progress: Progress = None,
) -> Crossings:
    """Every face that each ray passes through. A shared edge or vertex counts once."""
    query = _Query(scene, origins, directions, max_distance, segments, fronts_only, progress)
    columns = query.core.cast_all()
    starts, *hits = map(query.place.from_core, columns)
    return Crossings(starts, Hits(*hits))


def count_rays(
    scene: Scene,
    origins: Array,
    directions: Array,
    hits: Literal["first", "all"] = "first",
    *,
    max_distance: float = math.inf,
    segments: bool = False,
    fronts_only: bool = False,
    progress: Progress = None,
) -> RayCounts:
    """For each face, how many of the rays end on it or, with `hits="all"`, pass through it."""
    query = _Query(scene, origins, directions, max_distance, segments, fronts_only, progress)
    columns = query.core.count_rays(hits)
    return RayCounts(*map(query.place.from_core, columns))
