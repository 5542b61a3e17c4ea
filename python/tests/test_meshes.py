import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import windrule as wr

CORNERS = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], np.float32)
SIDES = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
LIFT = [[1, 0, 0, 0], [0, 1, 0, 10], [0, 0, 1, 0]]


@pytest.fixture
def cube():
    return wr.Mesh(CORNERS, SIDES)


def test_catmull_clark_draws_a_cubes_corners_in_to_five_ninths(cube):
    smooth = cube.catmull_clark()
    assert (smooth.point_count, smooth.faces.shape, smooth.edge_counts()) == (26, (24, 4), (48, 0, 0))
    assert_allclose(np.asarray(smooth.points)[:8], CORNERS * 5 / 9, 1e-6)
    assert_array_equal(cube.points, CORNERS)


def test_a_grid_keeps_its_corners_if_asked():
    grid = wr.Mesh.grid(1, 2, size=(4, 2), orientation="+y")
    assert np.ptp(grid.points, axis=0).tolist() == [4, 0, 2]
    assert_array_equal(np.asarray(grid.catmull_clark(keep_corners=True).points)[0], np.asarray(grid.points)[0])


def test_selected_edges_are_subdivided(cube):
    selection = np.arange(24) == 0
    finer = cube.subdivide_edges(1, selection)
    assert sorted(map(len, finer.faces)) == [4, 4, 4, 4, 5, 5]
    assert np.asarray(finer.points)[8].tolist() == [-1, -1, 0]
    assert [np.asarray(each)[:2].tolist() for each in cube.subdivision_maps(1, selection)] == [[0, 2], [8, 2**32 - 1]]
    assert cube.subdivide_edges(2).point_count == 8 + 24


def test_companions_run_the_opposite_way(cube):
    edges, companions = cube.half_edges(), np.asarray(cube.adjacency().companions)
    starts = np.asarray(edges.edge_points)
    assert_array_equal(starts[companions], starts[np.asarray(edges.clockwise_edges)])


def test_transforms(cube):
    assert_array_equal(cube.transform(LIFT).points, CORNERS + [0, 10, 0])
    assert_array_equal(cube.transform(np.diag([-1, 1, 1, 1])).faces, cube.reverse_faces().faces)
    assert_array_equal(cube.reverse_faces().faces, SIDES[:, [0, 3, 2, 1]])
    assert_array_equal(cube.with_points(2 * CORNERS).points, 2 * CORNERS)
    moved = wr.transform_points(CORNERS[:2], LIFT, weights=[0, 0.5])
    assert_array_equal(moved, CORNERS[:2] + [[0, 0, 0], [0, 5, 0]])


def test_files_keep_digits_and_colors_and_warn_of_losses(tmp_path):
    far = CORNERS.astype(float) / 10 + [5_400_000, 0, 0]
    wr.Mesh(far, SIDES.tolist()).save(tmp_path / "far.obj")
    assert_array_equal(wr.Mesh.load(tmp_path / "far.obj").points, far)

    (tmp_path / "red.obj").write_text("v 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0 1 0 1 0 0\nf 1 2 3\n")
    red = wr.Mesh.load(tmp_path / "red.obj").catmull_clark()
    assert_allclose(red.colors, [[1, 0, 0, 1]] * 7, 1e-6)
    assert red.normals is None and red.texcoords is None
    with pytest.warns(wr.WindruleWarning, match="red.stl"):
        red.save(tmp_path / "red.stl")


def test_holes_texture_coordinates_and_pictures(cube):
    holed = wr.Mesh(CORNERS, [[0, 1, 3, 2]], holes={0: [[4, 5, 6]]}, texcoords=np.ones((7, 2)))
    assert (np.asarray(holed.half_edges().face_loop_counts).tolist(), holed.texcoords.shape) == ([2], (7, 2))
    assert [face.tolist() for face in holed.faces] == [[0, 1, 3, 2]]
    alpha = np.asarray(cube.render((40, 30), background="transparent"))[..., 3]
    assert (alpha.shape, alpha[0, 0], alpha[15, 20]) == ((30, 40), 0, 255)
    assert cube._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("error", "words", "call"),
    [
        (ValueError, r"`points`.*\(n, 3\)", lambda: wr.Mesh(CORNERS[:, :2], SIDES)),
        (ValueError, "point 1 is NaN", lambda: wr.Mesh([[0, 0, 0], [np.nan, 0, 0]])),
        (ValueError, "`faces` has -1", lambda: wr.Mesh(CORNERS, SIDES - 1)),
        (ValueError, "point 8", lambda: wr.Mesh(CORNERS, SIDES + 1)),
        (TypeError, "`faces`", lambda: wr.Mesh(CORNERS, [0, 1, 2])),
        (ValueError, "`selection`", lambda: wr.Mesh(CORNERS, SIDES).subdivide_edges(1, [True])),
        (ValueError, "`matrix`", lambda: wr.transform_points(CORNERS, np.eye(3))),
        (ValueError, "limit", lambda: wr.Mesh(CORNERS, SIDES, device="cpu").catmull_clark(30)),
        (FileNotFoundError, "none.obj", lambda: wr.Mesh.load("none.obj")),
    ],
)
def test_faults(error, words, call):
    with pytest.raises(error, match=words):
        call()


def test_cuda_points_stay_there(torch, cube):
    points = torch.tensor(CORNERS, device="cuda")
    smooth = torch.from_dlpack(wr.Mesh(points, SIDES).catmull_clark(2).points)
    assert smooth.is_cuda
    assert_allclose(smooth.cpu(), cube.catmull_clark(2).points, atol=2e-6)
    many, device = torch.rand(100_000, 3, device="cuda"), wr.Device("cuda")
    before = device.traffic().downloaded
    moved = torch.from_dlpack(wr.transform_points(many, LIFT))
    assert torch.equal(torch.from_dlpack(wr.Mesh(many).transform(LIFT).points), moved)
    assert device.traffic().downloaded - before < 1000 and torch.allclose(moved[:, 1], many[:, 1] + 10)
