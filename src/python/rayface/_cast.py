"""Queries with the caller's own rays, on the host or on a GPU."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypedDict, overload

import numpy as np

from . import _core
from ._arrays import Host, on_host, place_of
from ._core import InputError, Scene

if TYPE_CHECKING:
    from typing_extensions import Unpack

# An array of NumPy, PyTorch or CuPy. As input, also anything that NumPy can make an array of.
Array = Any
By = Literal["face", "object", "group", "material", "patch"]

_HIT_TYPES = ("int32", "float32", "bool")


class CastOptions(TypedDict, total=False):
    """The keywords of `cast` and its kin."""

    max_distance: float
    segments: bool
    fronts_only: bool
    progress: Callable[[int, int], None] | None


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

    def __init__(
        self, scene: Scene, origins: Array, directions: Array, options: CastOptions
    ) -> None:
        self.place = place = place_of(origins, directions)
        with place.current():
            origins = place.vectors(origins, "origins")
            directions = place.vectors(directions, "directions")
            if origins.shape != directions.shape:
                origins, directions = _broadcast(place, origins, directions)
            self.shape = tuple(origins.shape[:-1])
            self.core = _core._CastQuery(
                scene, place.rows(origins), place.rows(directions), **options
            )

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
    **options: Unpack[CastOptions],
) -> Hits:
    """The first hit of each ray.

    `origins` and `directions` have shape (..., 3) and are broadcast against each other. Directions
    may have any length. Rays on a GPU, from PyTorch or CuPy, give arrays of the same kind there.

    Faces past `max_distance` are not hit. With `segments=True`, each ray ends at its origin plus
    its direction. With `fronts_only=True`, rays pass through the backs of faces.
    `progress(done, total)` may raise to cancel.
    """
    query = _Query(scene, origins, directions, options)
    with query.place.current():
        hits = Hits(*[query.place.empty(query.shape, dtype) for dtype in _HIT_TYPES])
    query.cast_into(hits)
    return hits


def cast_into(
    scene: Scene,
    origins: Array,
    directions: Array,
    into: Hits,
    **options: Unpack[CastOptions],
) -> None:
    """As `cast`, into contiguous arrays that lie beside the rays. Any of them may be None."""
    query = _Query(scene, origins, directions, options)
    query.cast_into(into)


def occluded(
    scene: Scene,
    origins: Array,
    directions: Array,
    **options: Unpack[CastOptions],
) -> Array:
    """Whether each ray hits any face. It takes the arguments of `cast`, and is faster."""
    query = _Query(scene, origins, directions, options)
    return query.place.from_core(query.core.occluded()).reshape(query.shape)


def cast_all(
    scene: Scene,
    origins: Array,
    directions: Array,
    **options: Unpack[CastOptions],
) -> Crossings:
    """As `cast`, but every face that each ray passes through. A shared edge counts once."""
    query = _Query(scene, origins, directions, options)
    columns = query.core.cast_all()
    starts, *hits = map(query.place.from_core, columns)
    return Crossings(starts, Hits(*hits))


def count_rays(
    scene: Scene,
    origins: Array,
    directions: Array,
    hits: Literal["first", "all"] = "first",
    **options: Unpack[CastOptions],
) -> RayCounts:
    """For each face, how many of the rays end on it or, with `hits="all"`, pass through it."""
    query = _Query(scene, origins, directions, options)
    columns = query.core.count_rays(hits)
    return RayCounts(*map(query.place.from_core, columns))


@overload
def cast_table(result: Hits | Crossings | Array, /) -> dict[str, Any]: ...
@overload
def cast_table(scene: Scene, /, counts: RayCounts, by: By = "face") -> dict[str, Any]: ...
def cast_table(first: Any, /, counts: Any = None, by: By = "face") -> dict[str, Any]:
    """The columns of `rayface cast`, in the host's memory.

    It takes the result of `cast`, `cast_all` or `occluded`, or a scene and that of `count_rays`.
    """
    if isinstance(first, Scene):
        return _core._ray_counts_table(first, _columns_on_host(counts), by)
    if isinstance(first, Crossings):
        return _core._crossings_table(on_host(first.starts), _columns_on_host(first.hits))
    if isinstance(first, Hits):
        return _core._hits_table(_columns_on_host(first))
    return _core._occlusion_table(on_host(first))


def _columns_on_host(columns: tuple[Array, ...]) -> Any:
    return tuple(map(on_host, columns))
