//! What a model carries through the operations, on every back end.

use windrule::Result;
use windrule::mesh::points::Matrix;
use windrule::mesh::{Boundary, FileFormat, MeshData, Model, ModelData};

use super::shapes::{Random, cube};
use super::{assert_close, reference};
use crate::support::devices;

const MIRROR: Matrix = [[-2., 0., 0., 0.], [0., 1., 0., 0.], [0., 0., 1., 0.], [0., 0., 0., 1.]];
const SURVEY: &str = "v 431250.1 5412340.05 212.3\nv 431250.3 5412340.05 212.3\n\
    v 431250.3 5412340.25 212.3\nv 431250.1 5412340.25 212.3\nf 1 2 3 4\n";

/// The result of `work` on each back end.
fn after(obj: &str, work: impl Fn(Model) -> Result<Model>) -> impl Iterator<Item = ModelData> {
    let (data, _) = ModelData::decode(obj.as_bytes(), FileFormat::Obj).unwrap();
    devices().map(move |device| {
        let model = Model::from_data(device, &data).unwrap();
        model.mesh().edge_selection().fill(1).unwrap();
        work(model).unwrap().read().unwrap()
    })
}

fn as_obj(model: &ModelData) -> String {
    let (bytes, warnings) = model.encode(FileFormat::Obj).unwrap();
    assert_eq!(warnings, []);
    String::from_utf8(bytes).unwrap()
}

fn shift([x, y, z]: [f64; 3]) -> Matrix {
    [[1., 0., 0., x], [0., 1., 0., y], [0., 0., 1., z], [0., 0., 0., 1.]]
}

#[test]
fn survey_coordinates_keep_their_digits() {
    for model in after(SURVEY, |model| model.subdivide_edges(1)) {
        let obj = as_obj(&model);
        assert!(obj.starts_with(SURVEY.strip_suffix("f 1 2 3 4\n").unwrap()), "{obj}");
        assert_eq!(model.position(4), [431_250.2, 5_412_340.05, 212.3]);
    }
    for model in after(SURVEY, |model| model.catmull_clark(1, Boundary::Smooth)) {
        assert_eq!(model.position(0), [431_250.125, 5_412_340.075, 212.3]);
        assert_eq!(model.position(8), [431_250.2, 5_412_340.15, 212.3]);
    }
}

#[test]
fn a_transform_moves_a_survey_home_and_back_exactly() {
    let (home, away) = (shift([-431_250., -5_412_340., 0.]), shift([431_250., 5_412_340., 0.]));
    for model in after(SURVEY, |model| model.transform(&home)) {
        assert!(as_obj(&model).starts_with("v 0.1 0.05 212.3\nv 0.3 0.05 212.3\n"));
    }
    for model in after(SURVEY, |model| model.transform(&home)?.transform(&away)) {
        assert_eq!(as_obj(&model), SURVEY);
    }
}

#[test]
fn new_points_that_no_origin_can_keep_sharp_get_a_warning() {
    let both = format!("{SURVEY}v 0 0 0\nv 0.1 0 0\nv 0 0.1 0\nv 0 0 0.1\nf 5 6 7\n");
    for model in after(&both, Ok) {
        assert!(as_obj(&model).starts_with("v 431250.1 5412340.05 212.3\n"));
    }
    for model in after(&both, |model| model.subdivide_edges(1)) {
        assert!(model.encode(FileFormat::Obj).unwrap().1[0].to_string().contains("precision"));
    }
}

#[test]
fn colours_are_subdivided_as_points_are() {
    for seed in 0..4 {
        let mut random = Random::new(seed);
        let mut shape = random.surface(seed % 2 == 0);
        shape.texcoords.clear();
        let colors: Vec<[f32; 4]> =
            shape.points.iter().map(|_| random.numbers().map(f32::abs)).collect();
        let plain = String::from_utf8(shape.encode(FileFormat::Obj).unwrap().0).unwrap();
        let line = |(at, line): (usize, &str)| match colors.get(at) {
            Some([red, green, blue, alpha]) => format!("{line} {red} {green} {blue} {alpha}\n"),
            None => format!("{line}\n"),
        };
        let obj: String = plain.lines().enumerate().map(line).collect();
        // The reference moves three of the four parts at a time.
        let expected = |work: &dyn Fn(&MeshData) -> MeshData| -> Vec<_> {
            let [rgb, alpha] = [[0, 1, 2, 3], [3; 4]].map(|parts| {
                let mut mesh = MeshData::decode(plain.as_bytes(), FileFormat::Obj).unwrap().0;
                mesh.points = colors.iter().map(|color| parts.map(|part| color[part])).collect();
                mesh.edge_selection = vec![1; mesh.edge_points.len()];
                work(&mesh).points
            });
            rgb.into_iter().zip(alpha).map(|([r, g, b, _], [a, ..])| [r, g, b, a]).collect()
        };
        let smooth = expected(&|mesh| reference::catmull_clark(&reference::catmull_clark(mesh)));
        for model in
            after(&obj, |model| model.catmull_clark(2, Boundary::Smooth)?.transform(&MIRROR))
        {
            assert_close(model.colors(), &smooth);
        }
        let finer = expected(&|mesh| reference::subdivide_edges(mesh, 2).0);
        after(&obj, |model| model.subdivide_edges(2))
            .for_each(|it| assert_close(it.colors(), &finer));
    }
}

#[test]
fn each_new_face_has_the_material_and_groups_of_its_old_one() {
    let obj = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 2 0 1\nvt 0 1\no tent\ng floor\n\
               usemtl wood\ns 1\nf 1/1 2/1 3/1 4/1\ng flap left\nusemtl Material #2\ns off\nf 2 5 3\n";
    let work = |model: Model| {
        model.subdivide_edges(1)?.catmull_clark(2, Boundary::Smooth)?.transform(&MIRROR)
    };
    let expected = [
        "mtllib a.mtl\no tent\ng floor\nusemtl wood\ns 1\n",
        &"textured\n".repeat(32),
        "g flap left\nusemtl Material #2\ns off\n",
        &"bare\n".repeat(24),
    ];
    for model in after(obj, work) {
        let shorten = |line: &str| match &line[..1] {
            "v" => String::new(),
            "f" => if line.contains('/') { "textured\n" } else { "bare\n" }.into(),
            _ => format!("{line}\n"),
        };
        assert_eq!(as_obj(&model).lines().map(shorten).collect::<String>(), expected.concat());
    }
}

#[test]
fn normals_follow_each_operation() {
    let slope = "v 1 0 0\nv 0 1 0\nv 1 0 1\nvn 0.6 0.8 0\nvn 0 1 0\nvn 1 0 0\nf 1//1 2//2 3//3\n";
    for model in after(slope, |model| model.transform(&MIRROR)) {
        let length = 0.3_f32.hypot(0.8);
        assert_eq!(model.mesh().edge_points, [0, 2, 1]);
        assert_close(
            model.normals(),
            &[[-0.3 / length, 0.8 / length, 0.], [-1., 0., 0.], [0., 1., 0.]],
        );
    }
    for model in after(slope, Model::reverse_faces) {
        assert_eq!(model.normals(), [[-0.6, -0.8, 0.], [-1., 0., 0.], [0., -1., 0.]]);
    }
    for model in after(slope, |model| model.subdivide_edges(1)) {
        let half = 0.5_f32.sqrt();
        assert_close(&model.normals()[2..5], &[[0., 1., 0.], [half, half, 0.], [1., 0., 0.]]);
    }
}

#[test]
fn a_smoothed_and_mirrored_cube_has_new_normals_that_point_outwards() {
    let plain = String::from_utf8(cube().encode(FileFormat::Obj).unwrap().0).unwrap();
    let obj = plain + &"vn 0 0 1\n".repeat(8);
    let flip = [[0., 1., 0., 0.], [1., 0., 0., 0.], [0., 0., 1., 0.], [0., 0., 0., 1.]];
    for model in after(&obj, |model| model.catmull_clark(2, Boundary::Smooth)?.transform(&flip)) {
        assert_eq!(model.normals().len(), 384);
        for (edge, normal) in model.normals().iter().enumerate() {
            let corner = model.mesh().corner(edge);
            let dot = |other: &[f32; 3]| (0..3).map(|i| corner[i] * other[i]).sum::<f32>();
            assert!(dot(normal) > 0.98 * dot(&corner).sqrt(), "{normal:?} at {corner:?}");
        }
    }
}
