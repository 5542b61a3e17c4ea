"""Points and polygon meshes."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import ArrayLike, DeviceLike
from ._checks import items, number, one_of, pixel_size, whole
from ._native import Array, Device
from ._paints import ColorLike

_ORIENTATIONS = ("+x", "-x", "+y", "-y", "+z", "-z")


class HalfEdges(NamedTuple):
    """A mesh's topology. A face has consecutive loops: its outline, and then its holes."""

    face_first_loops: Array
    face_loop_counts: Array
    loop_first_edges: Array
    edge_points: Array
    """The point that each half-edge starts at."""
    clockwise_edges: Array
    """Each half-edge's successor around its loop."""


class Adjacency(NamedTuple):
    """Which half-edges meet at each point, and what lies beside each half-edge."""

    valences: Array
    """How many half-edges start at each point, up to the highest point in use."""
    first_edges: Array
    """Where each of those points' groups begins in `point_edges`."""
    point_edges: Array
    """The half-edges grouped by their start."""
    companions: Array
    """For each half-edge, the lowest one that runs the opposite way, or itself if there is none."""
    boundaries: Array
    """1 for each half-edge that none runs opposite to."""
    edge_faces: Array


class EdgeCounts(NamedTuple):
    """Undirected edges: all, those with one half-edge, and those with more than two."""

    edges: int
    boundary: int
    non_manifold: int


class Mesh:
    """A polygon mesh on a device. It never changes: each operation gives a new mesh, and each array is a copy.

    `points` is n × 3. `faces` has the indices of each face's corners, as an m × k array or as lists of any lengths.
    `holes` gives some faces, by number, lists of further loops. `texcoords` has u and v for each corner in turn.
    """

    def __init__(
        self,
        points: ArrayLike,
        faces: ArrayLike | Sequence[Sequence[int]] = (),
        *,
        holes: Mapping[int, Sequence[Sequence[int]]] | None = None,
        texcoords: ArrayLike | None = None,
        device: DeviceLike = None,
    ) -> None:
        self._mesh = _native.Mesh(points, _loops(faces, holes or {}), texcoords, device)

    @classmethod
    def _of(cls, native: _native.Mesh) -> Mesh:
        mesh = cls.__new__(cls)
        mesh._mesh = native
        return mesh

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, device: DeviceLike = None) -> Mesh:
        """Reads an OBJ, PLY or STL file with its colours, normals and materials, and warns of what it cannot keep."""
        return cls._of(_native.Mesh.load(path, device))

    @classmethod
    def grid(
        cls,
        rows: int,
        columns: int,
        *,
        size: tuple[float, float] = (10.0, 10.0),
        orientation: Literal["+x", "-x", "+y", "-y", "+z", "-z"] = "+z",
        device: DeviceLike = None,
    ) -> Mesh:
        """A flat grid of quads around the origin, which stands across the axis that `orientation` names."""
        counts = whole("rows", rows), whole("columns", columns)
        sides = [number("size", side) for side in items("size", size, 2, "width, height")]
        facing = _ORIENTATIONS.index(one_of("orientation", orientation, _ORIENTATIONS))
        return cls._of(_native.Mesh.grid(counts, sides, facing, device))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes OBJ, PLY or STL, and warns of what the format cannot hold. A PNG gets a picture."""
        if os.fspath(path).lower().endswith(".png"):
            _native.replace_file(path, self._mesh.png((1024, 1024)))
        else:
            self._mesh.save(path)

    @property
    def device(self) -> Device:
        return self._mesh.device()

    @property
    def point_count(self) -> int:
        return self._mesh.counts()[0]

    @property
    def face_count(self) -> int:
        return self._mesh.counts()[1]

    @property
    def points(self) -> Array:
        """n × 3, as float32, or as float64 if the mesh lies so far from zero that float32 would blur it."""
        return self._mesh.points()

    @property
    def faces(self) -> NDArray[np.uint32] | list[NDArray[np.uint32]]:
        """Each face's outline, on the host: an m × k array if all have k corners, and otherwise a list."""
        first_loops, _, first_edges, corners, _ = map(np.asarray, self.half_edges())
        # Meshes that are made here number their half-edges loop by loop.
        sizes = np.diff(first_edges, append=len(corners))
        if len(sizes) == len(first_loops) and np.all(sizes == sizes[:1]):
            return corners.reshape(len(sizes), sizes[0] if len(sizes) else 3)
        loops = np.split(corners, first_edges[1:])
        return [loops[first] for first in first_loops]

    @property
    def texcoords(self) -> Array | None:
        """u and v at the start of each half-edge."""
        return self._mesh.texcoords()

    @property
    def colors(self) -> Array | None:
        """Each point's red, green, blue and alpha from 0 to 1, if its file had them."""
        colors, _ = self._mesh.colors_and_normals()
        return colors if colors.shape[0] else None

    @property
    def normals(self) -> Array | None:
        """The normal at the start of each half-edge, if its file had any."""
        _, normals = self._mesh.colors_and_normals()
        return normals if normals.shape[0] else None

    def half_edges(self) -> HalfEdges:
        return HalfEdges(*self._mesh.half_edges())

    def adjacency(self) -> Adjacency:
        return Adjacency(*self._mesh.adjacency())

    def edge_counts(self) -> EdgeCounts:
        return EdgeCounts(*self._mesh.edge_counts())

    def catmull_clark(self, levels: int = 1, *, keep_corners: bool = False) -> Mesh:
        """Smooths it by so many steps. `keep_corners` leaves each point that only one face has where it is."""
        return self._of(self._mesh.catmull_clark(whole("levels", levels, 0), bool(keep_corners)))

    def subdivide_edges(self, inserts: int = 1, selection: ArrayLike | None = None) -> Mesh:
        """Inserts evenly spaced points into every edge, or into those that `selection` flags a half-edge of."""
        return self._of(self._mesh.subdivide_edges(whole("inserts", inserts), selection))

    def subdivision_maps(self, inserts: int = 1, selection: ArrayLike | None = None) -> tuple[Array, Array]:
        """For each half-edge, what `subdivide_edges` makes of it: the new half-edge at its start, and its edge's
        first new point, which is 2³² − 1 if there is none."""
        return self._mesh.subdivision_maps(whole("inserts", inserts), selection)

    def reverse_faces(self) -> Mesh:
        """Turns every face over."""
        return self._of(self._mesh.reverse_faces())

    def transform(self, matrix: ArrayLike) -> Mesh:
        """Moves it by a 4 × 4 matrix, or the first three rows of one. A mirror reverses the faces too."""
        return self._of(self._mesh.transform(_matrix(matrix)))

    def with_points(self, points: ArrayLike) -> Mesh:
        """The same faces over as many other points, as float32."""
        return self._of(self._mesh.with_points(points))

    def render(self, size: tuple[int, int] = (1024, 1024), *, background: ColorLike = "white") -> Array:
        """A picture from the front right and above, with y up. `size` is its width and height."""
        return self._mesh.render(pixel_size("size", size), background)

    def _repr_png_(self) -> bytes:
        return self._mesh.png((512, 512))

    def __repr__(self) -> str:
        return f"<windrule.Mesh of {self.point_count} points and {self.face_count} faces>"


def transform_points(
    points: ArrayLike, matrix: ArrayLike, *, weights: ArrayLike | None = None, device: DeviceLike = None
) -> Array:
    """The images of n × 3 points under a 4 × 4 matrix, after the perspective division, in float32.

    With `weights`, each point goes that share of the way.
    """
    return _native.transform_points(points, _matrix(matrix), weights, device)


def _matrix(matrix: Any) -> list[list[float]]:
    shape, _, _ = _native.inspect_array("matrix", matrix)
    if shape not in ([4, 4], [3, 4]):
        raise ValueError(f"`matrix` must have the shape (4, 4) or (3, 4), not {tuple(shape)}")
    values = [*_native.read_values("matrix", matrix), 0.0, 0.0, 0.0, 1.0]
    return [values[start : start + 4] for start in range(0, 16, 4)]


def _loops(faces: Any, holes: Mapping[int, Sequence[Sequence[int]]]) -> tuple[Any, Any, Any]:
    """How many loops each face has, how many corners each loop has, and all the corners."""
    if not isinstance(faces, list | tuple):
        shape, _, _ = _native.inspect_array("faces", faces)
        if len(shape) != 2:
            raise ValueError(f"`faces` must have the shape (m, k), not {tuple(shape)}")
        if not holes:
            return np.ones(shape[0]), np.full(shape[0], shape[1]), faces
        faces = np.reshape(_native.read_values("faces", faces), shape)
    for face in holes:
        whole("holes", face, 0, len(faces) - 1)
    loops = [loop for face, outline in enumerate(faces) for loop in (outline, *holes.get(face, ()))]
    if not all(hasattr(loop, "__len__") for loop in loops):
        raise TypeError("`faces` must have a sequence of indices for each face")
    counts = [1 + len(holes.get(face, ())) for face in range(len(faces))]
    return counts, [len(loop) for loop in loops], [corner for loop in loops for corner in loop]
