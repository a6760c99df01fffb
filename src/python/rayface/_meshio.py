"""Takes a meshio mesh apart into nodes, surface elements and volume elements."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import host_vectors
from ._core import InputError

# The corners of each shape. They come first among the nodes of a higher order, as in "tetra10".
_CORNERS = {"triangle": 3, "quad": 4, "tetra": 4, "pyramid": 5, "wedge": 6, "hexahedron": 8}
_WORDS = {2: "Surface", 3: "Volume"}

Labels = tuple[list[str], NDArray[np.int64]]
Elements = tuple[NDArray[np.int64], NDArray[np.int64], Labels, Labels]


def _corners(block: Any) -> NDArray[Any]:
    shape = re.sub(r"\d+$", "", block.type)
    if shape != "polygon" and shape not in _CORNERS:
        raise InputError(f"meshio's cells of type {block.type!r} cannot be read")
    return np.asarray(block.data)[:, : _CORNERS.get(shape)]


def _tags(mesh: Any, key: str, block: int) -> NDArray[np.int64]:
    if key not in mesh.cell_data:
        return np.zeros(len(mesh.cells[block]), np.int64)
    return np.asarray(mesh.cell_data[key][block], np.int64).ravel()


def _groups(mesh: Any, block: int) -> list[tuple[str, NDArray[np.int64]]]:
    """The names of a block's cells, each with the cells that have it. A cell may have several."""
    dimension = mesh.cells[block].dim
    tags = _tags(mesh, "gmsh:physical", block)
    groups = [
        (name, np.asarray(blocks[block], np.int64))
        for name, blocks in mesh.cell_sets.items()
        if not name.startswith("gmsh:") and block < len(blocks) and blocks[block] is not None
    ]
    names = {
        abs(int(key[0])): name
        for name, key in mesh.field_data.items()
        if np.shape(key) == (2,) and key[1] == dimension
    }
    is_unnamed = np.ones(len(tags), bool)
    for _, cells in groups:
        is_unnamed[cells] = False
    for tag in np.unique(tags[is_unnamed]):
        number = f"Physical {_WORDS[dimension]} {abs(tag)}" if tag else ""
        groups.append((names.get(abs(tag), number), np.flatnonzero(is_unnamed & (tags == tag))))
    return groups


def _elements(mesh: Any, dimension: int) -> Elements:
    """Corners, where each element starts in them, physical groups and entities."""
    none = np.zeros(0, np.int64)
    corners, sizes, physical, entities = [none], [none], [none], [none]
    names: dict[str, int] = {}
    for index, block in enumerate(mesh.cells):
        if block.dim != dimension or len(block) == 0:
            continue
        groups = _groups(mesh, index)
        cells = np.concatenate([cells for _, cells in groups])
        labels = [np.full(len(cells), names.setdefault(name, len(names))) for name, cells in groups]
        order = np.argsort(cells, kind="stable")
        rows = _corners(block)[cells[order]].astype(np.int64)
        if dimension == 2:  # A negative physical tag turns a surface round.
            turned = _tags(mesh, "gmsh:physical", index)[cells[order]] < 0
            rows[turned, 1:] = rows[turned, :0:-1]
        corners.append(rows.ravel())
        sizes.append(np.full(len(rows), rows.shape[1]))
        physical.append(np.concatenate(labels)[order])
        entities.append(_tags(mesh, "gmsh:geometrical", index)[cells[order]])
    all_corners = np.concatenate(corners)
    if np.any((all_corners < 0) | (all_corners >= len(mesh.points))):
        raise InputError(
            f"a cell uses a point that is not among the {len(mesh.points)} of the mesh"
        )
    tags, entity = np.unique(np.concatenate(entities), return_inverse=True)
    return (
        all_corners,
        np.concatenate([[0], np.cumsum(np.concatenate(sizes))]),
        (list(names), np.concatenate(physical)),
        ([f"{_WORDS[dimension]} {tag}" if tag else "" for tag in tags], entity),
    )


def parts(mesh: Any) -> tuple[Any, Elements, Elements]:
    points = np.asarray(mesh.points)
    if points.shape[1:] == (2,):
        points = np.pad(points, [(0, 0), (0, 1)])
    return host_vectors(points, "points"), _elements(mesh, 2), _elements(mesh, 3)
