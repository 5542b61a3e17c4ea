//! Reading and writing OBJ, PLY and STL.

use windrule::mesh::{FileFormat, MeshData};

use super::reference;
use super::shapes::{Random, cone, cube, polygons};

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
const PLY: &str = "ply\nformat ascii 1.0\nelement vertex 3\nproperty double x\nproperty double y\n\
    property double z\nproperty uchar red\nproperty float s\nproperty float t\nelement face 1\n\
    property list uchar int vertex_index\nend_header\n0 0 0 9 0 0\n1 0 0 9 1 0\n0 1 0 9 0 0.5\n3 2 0 1\n";
const FACET: &str = "facet normal nan nan nan\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n";

fn decode(bytes: impl AsRef<[u8]>, format: FileFormat) -> (MeshData, String) {
    let (mesh, dropped) = MeshData::decode(bytes.as_ref(), format).unwrap();
    (mesh, dropped.iter().map(|what| format!("{what}; ")).collect())
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, format: FileFormat, message: &str) {
    let error = MeshData::decode(bytes.as_ref(), format).unwrap_err().to_string();
    assert!(error.contains(message), "{error}");
}

/// The area of the triangles that a mesh becomes as STL, counting those that face −z against it.
fn stl_area(mesh: &MeshData) -> (f32, MeshData) {
    let (stl, _) = decode(mesh.encode(FileFormat::Stl).unwrap().0, FileFormat::Stl);
    let area = |face: usize| {
        let [a, b, c] = [0, 1, 2].map(|corner| stl.corner(3 * face + corner));
        ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2.0
    };
    let areas: Vec<_> = (0..stl.face_count()).map(area).collect();
    assert!(areas.iter().all(|area| area.signum() == areas[0].signum()), "{areas:?}");
    (areas.iter().sum(), stl)
}

#[test]
fn obj_and_ply_keep_points_polygons_and_texture_coordinates_exactly() {
    let mut random = Random::new(3);
    let mut textured = cone(300);
    textured.points.insert(301, [1e-30, -3e30, 0.1, 1.0]);
    textured.texcoords = textured.edge_points.iter().map(|_| random.numbers()).collect();
    for (mesh, format) in
        [cube(), textured].iter().flat_map(|m| [(m, FileFormat::Obj), (m, FileFormat::Ply)])
    {
        let (bytes, dropped) = mesh.encode(format).unwrap();
        assert_eq!(dropped, []);
        assert_eq!(decode(bytes, format), (mesh.clone(), String::new()));
    }
}

#[test]
fn obj_groups_and_seams_do_not_split_points() {
    let text = format!(
        "mtllib a.mtl\n{TRIANGLE}v 1 1 0 0.5 0.5 0.5\nvt 0.25\nvt 1 1 0\nvn 0 0 1\ng one\n\
         f 1/1/1 2/1/1 3/1/1\no two\nusemtl red\ns 1\nf -2/-1 -3/2 -1/2\nl 1 2\nlod 3\n"
    );
    let (mesh, dropped) = decode(text, FileFormat::Obj);
    assert_eq!((mesh.points.len(), mesh.edge_points), (4, vec![0, 1, 2, 2, 1, 3]));
    assert_eq!(mesh.texcoords, [[[0.25, 0.0]; 3], [[1.0, 1.0]; 3]].concat());
    for what in [
        "materials",
        "colours",
        "normals",
        "groups",
        "smoothing",
        "line and point",
        "`lod` on line 16",
    ] {
        assert!(dropped.contains(what), "{dropped}");
    }
}

#[test]
fn obj_reads_the_same_however_it_was_saved() {
    let clean = format!("{TRIANGLE}f 1 2 3\n");
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants = [
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into(),
        clean.replace(' ', " \t").replace('\n', "  # note\n\n  ").into(),
        clean.replace("f 1 ", "f 1 \\\r\n").into(),
        clean.trim_end().into(),
        format!("\u{feff}{clean}").into(),
        format!("f 1 2 3\n{TRIANGLE}").into(),
        [b"# caf\xe9\n", clean.as_bytes()].concat(),
        utf16,
    ];
    for variant in variants {
        assert_eq!(decode(variant, FileFormat::Obj), decode(&clean, FileFormat::Obj));
    }
}

#[test]
fn a_fault_in_an_obj_names_its_line() {
    let faults = [
        ("f 1 2 4", "line 5: corner 3 refers to a point outside the file's 3"),
        ("f -4 1 2", "line 5: corner 1 refers to a point outside"),
        ("f 0 1 2", "line 5: `0` is not a corner"),
        ("f 1/x 2 3", "line 5: `1/x` is not a corner"),
        ("f 1/1 2/1 3/1", "line 5: corner 1 refers to a texture coordinate outside"),
        ("f 1//1 2//1 3/", "line 5: `3/` has other parts than the face's first corner"),
        ("f 1 2", "line 5: a face needs at least 3 corners"),
        ("v 1 nan 0", "line 5: a coordinate is NaN"),
        ("v 1 1e40 0", "line 5: a coordinate is NaN or infinite"),
        ("v 1 2", "line 5: `v 1 2` needs 3 numbers"),
        ("v 1,5 2 3", "line 5: `v 1,5 2 3` needs 3 numbers"),
        ("vt", "line 5: `vt` needs 1 or 2 numbers"),
        ("V 1 2 3", "line 5: \"V\" is not a statement"),
    ];
    for (line, message) in faults {
        assert_refused(format!("# title\n{TRIANGLE}{line}"), FileFormat::Obj, message);
    }
    assert_refused("", FileFormat::Obj, "no points");
}

#[test]
fn ply_gives_its_vertices_texture_coordinates_to_their_corners() {
    for text in [PLY.into(), PLY.replace('\n', "\r\n")] {
        let (mesh, dropped) = decode(text, FileFormat::Ply);
        assert_eq!(mesh.edge_points, [2, 0, 1]);
        assert_eq!(mesh.texcoords, [[0.0, 0.5], [0.0, 0.0], [1.0, 0.0]]);
        assert_eq!(dropped, "dropped the vertex properties red; ");
    }
}

#[test]
fn a_fault_in_a_ply_names_its_line_or_element() {
    let faults = [
        ("3 2 0 1", "3 2 0 3", "face 0 refers to point 3"),
        ("3 2 0 1", "3 2 0 -1", "face 0 needs at least 3 indices"),
        ("3 2 0 1", "3 2 0", "line 16"),
        ("1 0 0 9", "1e99 0 0 9", "point 1 is NaN or infinite"),
        ("vertex 3", "vertex 99999999999999", "too short for the 99999999999999 `vertex`"),
        ("double z", "double w", "x, y and z"),
    ];
    for (good, bad, message) in faults {
        assert_refused(PLY.replace(good, bad), FileFormat::Ply, message);
    }
}

#[test]
fn a_truncated_ply_or_stl_is_always_an_error() {
    let text = format!("solid a\n{FACET}endsolid").into_bytes();
    let binary = |format| (cube().encode(format).unwrap().0, format);
    for (bytes, format) in
        [binary(FileFormat::Ply), binary(FileFormat::Stl), (text, FileFormat::Stl)]
    {
        for len in 0..bytes.len() {
            assert_refused(&bytes[..len], format, "not a readable");
        }
    }
    assert_refused(
        &binary(FileFormat::Stl).0[..200],
        FileFormat::Stl,
        "12 triangles, but it holds 2",
    );
}

#[test]
fn stl_merges_equal_coordinates_across_solids() {
    let mirrored = FACET.replace("vertex 0 0 0", "VERTEX -0 0 0").replace("1 0 0", "-1 0 0");
    let (mesh, _) =
        decode(format!("solid\r\n{FACET}endsolid\nsolid b\n{mirrored}endsolid b"), FileFormat::Stl);
    assert_eq!(mesh.edge_points, [0, 1, 2, 0, 3, 2]);
    let broken = format!("solid\n{FACET}{}endsolid", FACET.replace("1 0 0", "nan 0 0"));
    assert_refused(broken, FileFormat::Stl, "triangle 1");
}

#[test]
fn a_binary_stl_may_be_titled_solid() {
    let (mut bytes, dropped) = cube().encode(FileFormat::Stl).unwrap();
    assert!(dropped[0].to_string().contains("polygons"));
    bytes[..11].copy_from_slice(b"solid cube\n");
    let (mesh, _) = decode(bytes, FileFormat::Stl);
    assert_eq!((mesh.points.len(), mesh.face_count()), (8, 12));
    // Each triangle still faces outwards.
    let outward =
        |face| (0..3).map(|i| mesh.normal(face)[i] * mesh.corner(3 * face)[i]).sum::<f32>();
    assert!((0..12).all(|face| outward(face) == 1.0));
}

#[test]
fn stl_covers_concave_faces_and_holes_exactly() {
    let outline = [[4, 0], [4, 4], [0, 4], [0, 3], [3, 3], [3, 1], [0, 1], [0, 0]];
    let positions = outline.map(|[x, y]| [x as f32, y as f32, 0.0]);
    assert_eq!(stl_area(&polygons(&positions, &[&[0, 1, 2, 3, 4, 5, 6, 7]])).0, 10.0);
    assert_eq!(stl_area(&polygons(&positions, &[&[7, 6, 5, 4, 3, 2, 1, 0]])).0, -10.0);

    let mut frame = polygons(&[&positions[..], &[[1.0, 1.0, 0.0]]].concat(), &[]);
    frame.push_face_with_holes(&[0, 1, 2, 7], &[&[4, 5, 8]]).unwrap();
    assert_eq!(stl_area(&frame).0, 14.0);
    assert!(frame.encode(FileFormat::Obj).unwrap_err().to_string().contains("face 0 has a hole"));
}

#[test]
fn stl_fans_a_face_of_100_000_sides_from_its_middle() {
    let (stl, _) = decode(cone(100_000).encode(FileFormat::Stl).unwrap().0, FileFormat::Stl);
    assert_eq!((stl.points.len(), stl.face_count()), (100_002, 200_000));
    assert!((100_000..200_000).all(|face| stl.normal(face) == [0.0, 0.0, -1.0]));
}

#[test]
fn stl_stays_closed_and_flat_where_edges_were_subdivided() {
    let mut cube = cube();
    cube.edge_selection = vec![1; 24];
    let finer = reference::subdivide_edges(&cube, 3).0;
    let (stl, _) = decode(finer.encode(FileFormat::Stl).unwrap().0, FileFormat::Stl);
    assert_eq!(stl.points.len(), finer.points.len());
    assert_eq!(stl.face_count(), 2 * stl.points.len() - 4);
    assert!(reference::edges(&stl).values().all(|faces| faces.len() == 2));
    assert!((0..stl.face_count()).all(|face| stl.normal(face) != [0.0; 3]));
}
