//! Each thing that a mesh file can hold is kept, converted or named in a warning.

use windrule::mesh::{FileFormat, MeshData, Model, ModelData, Warning};

use FileFormat::{Obj, Ply, Stl};

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
const FACET: &str =
    "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n";

fn joined(warnings: &[Warning]) -> String {
    warnings.iter().map(|warning| format!("{warning}\n")).collect()
}

/// The file as an OBJ after it has been each of `formats`, and all warnings on the way.
fn through(file: impl AsRef<[u8]>, formats: &[FileFormat]) -> (String, String) {
    let (mut bytes, mut warnings) = (file.as_ref().to_vec(), String::new());
    for (&from, &to) in formats.iter().zip(formats[1..].iter().chain([&Obj])) {
        let (model, unread) = ModelData::decode(&bytes, from).unwrap();
        let unwritten;
        (bytes, unwritten) = model.encode(to).unwrap();
        warnings += &(joined(&unread) + &joined(&unwritten));
    }
    (String::from_utf8(bytes).unwrap(), warnings)
}

/// A text PLY of three vertices with these further properties, and with the `rest` of its elements.
fn ply(properties: &str, values: &str, rest: &str, rows: &str) -> String {
    let declare = |list: &str| -> String {
        let lines = list.split(", ").filter(|line| !line.is_empty());
        let keyword = |line: &str| if line.starts_with("element") { "" } else { "property " };
        lines.map(|line| format!("{}{line}\n", keyword(line))).collect()
    };
    let (vertex, rest) =
        (declare(&format!("float x, float y, float z, {properties}")), declare(rest));
    format!(
        "ply\nformat ascii 1.0\nelement vertex 3\n{vertex}{rest}end_header\n\
         0 0 0 {values}\n1 0 0 {values}\n0 1 0 {values}\n{rows}"
    )
}

fn ply_triangle(properties: &str, values: &str) -> String {
    ply(properties, values, "element face 1, list uchar int vertex_indices", "3 0 1 2\n")
}

#[test]
fn an_obj_comes_back_as_it_was() {
    let obj = "# CC0\nmtllib my wood.mtl\nv 123.456789012 0 0 1 0.5 0\nv 1 0 0 0 0 1\nv 0 1 0 0 0 0\n\
               vt 0.25 1\nvn 0 0.6 0.8\no one\ng a b\nusemtl Material #25\ns 2\nf 1/1/1 2/1/1 3/1/1\n\
               g\ns off\nf 3//1 2//1 1//1\nf 1 3 2\no empty\n";
    assert_eq!(through(obj, &[Obj]), (obj.into(), String::new()));
}

#[test]
fn digits_colours_normals_and_comments_pass_through_ply() {
    let points = "# EPSG:25832\nv 431250.1 5412340.051 0.3 1 0.5 0\nv 431250.125 5412340.052 0 0 0.2 1\n\
                  v 431251 5412340.05 1 0 0 0\nvn 0 0 1\nvn 0 1 0\nvn 0.6 0.8 0\n";
    for obj in [points.into(), format!("{points}f 1//1 2//2 3//3\n")] {
        assert_eq!(through(&obj, &[Obj, Ply]), (obj, String::new()));
    }
}

#[test]
fn a_ply_has_doubles_and_deep_colours_only_where_they_are_needed() {
    for (point, types) in [
        ("v 0.1 0.123456 0 1 0.2 0", ["float x", "uchar red"]),
        ("v 0.1 0.1234567891 0 1 0.1234 0", ["double x", "float red"]),
    ] {
        let (model, _) = ModelData::decode(point.as_bytes(), Obj).unwrap();
        let written = String::from_utf8_lossy(&model.encode(Ply).unwrap().0).into_owned();
        assert!(types.iter().all(|line| written.contains(line)), "{written}");
    }
}

#[test]
fn a_text_ply_may_give_a_float_more_digits_than_it_holds() {
    let text = ply_triangle("", "").replace("\n1 0 0", "\n5412340.051 0 0");
    assert!(through(text, &[Ply]).0.contains("v 5412340.051 0 0\n"));
}

#[test]
fn colours_are_read_on_each_scale() {
    for (properties, values) in [
        ("uchar red, uchar green, uchar blue, uchar alpha", "255 51 0 255"),
        ("float red, float green, float blue", "1 0.2 0"),
        ("float r, float g, float b", "255 51 0"),
        ("ushort diffuse_red, ushort diffuse_green, ushort diffuse_blue", "65535 13107 0"),
    ] {
        let (obj, warnings) = through(ply_triangle(properties, values), &[Ply, Ply]);
        assert!(obj.starts_with("v 0 0 0 1 0.2 0\n") && warnings.is_empty(), "{obj}{warnings}");
    }
    assert_eq!(through("v 0 0 0 255 51 0", &[Obj]).0, "v 0 0 0 1 0.2 0\n");
}

#[test]
fn a_ply_keeps_its_textures_and_face_colours_through_subdivision() {
    let face = "element face 2, list uchar int vertex_indices, int texnumber, uchar red, uchar green, uchar blue";
    let text = ply("", "", face, "3 0 1 2 0 1 2 3\n3 2 1 0 1 4 5 6\n")
        .replace("element vertex", "comment TextureFile a b.png\nelement vertex");
    let (data, _) = ModelData::decode(text.as_bytes(), Ply).unwrap();
    let model = Model::from_data(&windrule::Device::cpu(), &data).unwrap();
    let smooth = model.catmull_clark(1, Default::default()).unwrap().read().unwrap();
    let (bytes, warnings) = smooth.encode(Ply).unwrap();
    assert!(
        warnings.is_empty() && String::from_utf8_lossy(&bytes).contains("TextureFile a b.png\n")
    );
    // A quad takes 17 bytes, its texture 4 and its colour 3.
    let ends: Vec<_> = bytes.rchunks(24).take(6).map(|face| &face[17..]).collect();
    assert_eq!(ends, [[[1, 0, 0, 0, 4, 5, 6]; 3], [[0, 0, 0, 0, 1, 2, 3]; 3]].concat());
    assert!(joined(&smooth.encode(Obj).unwrap().1).contains("texture files, face colours"));
}

#[test]
fn triangle_strips_become_triangles_that_wind_alike() {
    let strips = "element tristrips 2, list int int vertex_indices";
    let text = ply("", "", strips, "8 0 1 2 3 -1 3 2 1\n7 0 1 2 2 3 3 0\n")
        .replace("vertex 3", "vertex 4")
        .replace("0 1 0 \n", "0 1 0\n1 1 0\n");
    let (mesh, warnings) = MeshData::decode(text.as_bytes(), Ply).unwrap();
    assert_eq!((mesh.edge_points, warnings), (vec![0, 1, 2, 2, 1, 3, 3, 2, 1, 0, 1, 2], vec![]));
    let error = MeshData::decode(text.replace("3 3 0", "3 3 9").as_bytes(), Ply).unwrap_err();
    assert!(error.to_string().contains("triangle strip 1 refers to point 9"), "{error}");
}

#[test]
fn a_header_line_with_no_keyword_is_a_comment_unless_it_is_a_misspelt_property() {
    let clean = ply_triangle("", "");
    let mut bytes = clean.replace("element face", "Made by caf?\n\n  element face").into_bytes();
    bytes.iter_mut().filter(|byte| **byte == b'?').for_each(|byte| *byte = 0xe9);
    let (obj, warnings) = through(bytes, &[Ply]);
    assert_eq!(
        (obj, warnings),
        (format!("# Made by caf\u{fffd}\n{TRIANGLE}f 1 2 3\n"), String::new())
    );
    let damaged = clean.replace("property float y", "proprety float w\nproperty float y");
    assert!(ModelData::decode(damaged.as_bytes(), Ply).unwrap_err().to_string().contains("line 5"));
}

#[test]
fn the_solids_of_an_stl_become_objects_and_a_lone_name_its_title() {
    let two = format!("solid Lid\n{FACET}endsolid Lid\nsolid\n{FACET}endsolid\n");
    assert_eq!(through(two, &[Stl]).0, format!("{TRIANGLE}o Lid\nf 1 2 3\no solid2\nf 1 2 3\n"));
    let one = format!("solid Lid\n{FACET}endsolid\n");
    assert_eq!(through(one, &[Stl, Stl]), (format!("# Lid\n{TRIANGLE}f 1 2 3\n"), String::new()));
    let far = format!("solid\n{}endsolid", FACET.replace("vertex ", "vertex 5400000.0"));
    assert!(through(far, &[Stl]).0.starts_with("v 5400000 0 0\nv 5400000.01 0 0\n"));
}

#[test]
fn whatever_is_not_kept_is_named() {
    let obj = |more: &str| format!("{TRIANGLE}{more}\nf 1 2 3\n");
    let stl = |from, to| format!("solid\n{}endsolid", FACET.replace(from, to));
    let far = "v 5400000.1 0 0\nv 5400000.2 0 0\nv 5400000.1 0.1 0\nf 1 2 3";
    let rgba = "uchar red, uchar green, uchar blue, uchar alpha";
    for (file, formats, named) in [
        (obj("l 1 2"), &[Obj][..], "line and point"),
        (obj("v 0 0 0 2"), &[Obj], "weights"),
        (obj("v 0 0 0 1 1"), &[Obj], "is no colour"),
        (obj("v 0 0 0 1 0 0"), &[Obj], "no colour and white"),
        (obj("vt 0 0"), &[Obj], "texture coordinates that no face uses"),
        (obj("vt 0 0 1\nf 1/1 2/1 3/1"), &[Obj], "third texture"),
        (obj("vn 0 0 1"), &[Obj], "normals that no face uses"),
        (obj("f 1//1 2//1 3//1"), &[Obj], "some that the file does not have"),
        (obj("usemap a"), &[Obj], "texture maps"),
        (obj("usemtl caf\u{fffd}"), &[Obj], "not UTF-8"),
        (obj("curv 0 1 1 2"), &[Obj], "free-form"),
        (obj("#MRGB ffc0c0c0"), &[Obj], "polypaint"),
        (
            obj("usemtl a\ng b\ns 1"),
            &[Obj, Ply],
            "materials, the names of objects and groups, smoothing",
        ),
        (obj("vt 0 0\nf 1/1 2/1 3/1"), &[Obj, Ply], "no texture coordinates and (0, 0)"),
        (obj("vn 0 0 1\nvn 0 1 0\nf 1//1 2//1 3//1\nf 1//2 3//2 2//2"), &[Obj, Ply], "sharp edges"),
        (far.into(), &[Obj, Stl], "precision"),
        (ply_triangle(rgba, "1 2 3 4"), &[Ply], "alpha"),
        (ply_triangle(rgba, "1 2 3 4"), &[Ply, Stl], "vertex colours"),
        (ply_triangle("float nx, float ny, float nz", "0 0 1"), &[Ply, Stl], "normals"),
        (ply_triangle("float quality, float s, uchar alpha", "1 2 3"), &[Ply], "quality, s, alpha"),
        (ply("float s, float t", "0 1", "", ""), &[Ply], "vertices that are in no face"),
        (ply("", "", "element edge 1, int vertex1", "0\n"), &[Ply], "the edge properties"),
        (stl("normal 0 0 1", "normal 0 0 -1"), &[Stl], "against the order"),
        (stl("outer", "color 1 0 0\nouter"), &[Stl], "colours"),
    ] {
        let (_, warnings) = through(&file, formats);
        assert!(warnings.contains(named), "{file}\ngave: {warnings}");
    }
    let (mesh, warnings) = MeshData::decode(far.as_bytes(), Obj).unwrap();
    assert!(mesh.points[0][0] == 5_400_000.0 && joined(&warnings).contains("precision"));
}
