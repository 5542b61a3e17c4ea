//! `windrule mesh`.

use std::fs;
use std::process::Command;

use tempfile::TempDir;
use windrule::bitmap::Image;
use windrule::mesh::FileFormat;

use super::shapes::cube;
use crate::support::wgpus;

/// A folder that holds `cube.obj`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("cube.obj", cube().encode(FileFormat::Obj).unwrap().0);
        folder
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// The exit code, standard output and standard error.
    fn run(&self, arguments: &str) -> (i32, String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_windrule"));
        command.current_dir(&self.0).arg("mesh").args(arguments.split(' '));
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
    }

    fn succeed(&self, arguments: &str) -> String {
        let (code, out, errors) = self.run(arguments);
        assert_eq!(code, 0, "{errors}");
        out
    }
}

fn info(points: u32, faces: u32, edges: u32, boundary: u32) -> String {
    format!(
        "{{\"points\":{points},\"faces\":{faces},\"edges\":{edges},\
         \"boundary_edges\":{boundary},\"non_manifold_edges\":0}}\n"
    )
}

#[test]
fn operations_run_in_the_order_typed() {
    let folder = Folder::new();
    for backend in ["cpu"].into_iter().chain(wgpus().take(1).map(|_| "wgpu")) {
        let run = |flags| folder.succeed(&format!("--grid 1x1 --backend {backend} {flags} --info"));
        assert_eq!(run("--subdivide-edges 1 --catmull-clark 1"), info(17, 8, 24, 16));
        assert_eq!(run("--catmull-clark 1 --subdivide-edges 1"), info(21, 4, 24, 16));
    }
}

#[test]
fn transforms_move_every_point_of_a_grid() {
    let out = Folder::new().succeed(
        "--grid 1x1 --grid-size 2x4 --orientation -z -o - \
         --transform -1,0,0,0,0,1,0,0,0,0,1,3 --transform 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,0.5",
    );
    assert_eq!(out, "v 2 4 6\nv -2 4 6\nv 2 -4 6\nv -2 -4 6\nf 1 3 4 2\n");
}

#[test]
fn keep_corners_leaves_a_grid_a_rectangle() {
    let out = Folder::new().succeed("--grid 1x1 --catmull-clark 2 --keep-corners -o -");
    assert!(out.starts_with("v 5 5 0\nv -5 5 0\nv 5 -5 0\nv -5 -5 0\n"), "{out}");
}

#[test]
fn an_obj_in_another_folder_finds_its_materials_or_says_that_it_will_not() {
    let folder = Folder::new();
    for name in ["in", "out", "copied"] {
        fs::create_dir(folder.0.path().join(name)).unwrap();
    }
    let obj = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl red\nf 1 2 3\n";
    ["in", "copied"].iter().for_each(|at| folder.write(&format!("{at}/a.mtl"), "red"));
    folder.write("out/a.mtl", "another model's");
    folder.write("in/a.obj", obj);
    for (to, path) in [("in", "a"), ("copied", "a"), ("out", "../in/a"), (".", "in/a")] {
        folder.succeed(&format!("in/a.obj --strict -o {to}/b.obj"));
        let expected = obj.replace("a.mtl", &format!("{path}.mtl"));
        assert_eq!(String::from_utf8(folder.read(&format!("{to}/b.obj"))).unwrap(), expected);
    }
    folder.write("in/a.obj", obj.replace("a.mtl", "lost.mtl"));
    let (code, _, errors) = folder.run("in/a.obj --strict -o out/c.obj");
    assert!(
        code == 1 && errors.contains("will not find its materials in \"lost.mtl\""),
        "{errors}"
    );
    assert!(!folder.0.path().join("out/c.obj").exists());
}

#[test]
fn a_mesh_passes_through_every_format() {
    let folder = Folder::new();
    folder.succeed("cube.obj -o cube.PLY");
    let (_, _, warnings) = folder.run("cube.PLY -o cube.dat --to stl");
    assert!(warnings.contains("warning: cube.dat: dropped polygons"), "{warnings}");
    assert_eq!(folder.succeed("cube.dat --from stl --info"), info(8, 12, 18, 0));
}

#[test]
fn the_preview_shows_three_shaded_faces_and_their_edges() {
    let folder = Folder::new();
    folder.succeed("cube.obj -o cube.png");
    let pixels = Image::decode(&folder.read("cube.png")).unwrap().to_rgba8().unwrap();
    let blue = |x: usize, y: usize| pixels[4 * (y * 1024 + x) + 2];
    let [paper, top, front, side] = [blue(5, 5), blue(512, 200), blue(350, 600), blue(780, 600)];
    assert!(paper == 255 && top > front && front > side, "{paper} {top} {front} {side}");
    assert!((350..780).any(|x| blue(x, 600) < side - 10), "no edge lies between front and side");
}

#[test]
fn a_failed_job_exits_with_1_and_keeps_the_old_output() {
    let folder = Folder::new();
    folder.write("bad.obj", "v 0 0 0\nf 1 1 2\n");
    folder.write("out.obj", "old");
    let failures = [
        ("bad.obj", "bad.obj: not a readable OBJ file: line 2"),
        ("missing.obj", "missing.obj: cannot read it"),
        ("cube.obj --catmull-clark 20", "is over the limit"),
        ("cube.obj --transform 1,0,0,0,0,1,0,0,0,0,1,0,1,0,0,-1", "sends point 1 to infinity"),
    ];
    for (arguments, message) in failures {
        let (code, _, errors) = folder.run(&format!("{arguments} -o out.obj"));
        assert!(code == 1 && errors.contains(message), "{errors}");
        assert_eq!(folder.read("out.obj"), b"old");
    }
}

#[test]
fn bad_usage_exits_with_2() {
    let folder = Folder::new();
    let mistakes = [
        "--info",
        "cube.obj",
        "cube.obj --grid 2x2 --info",
        "cube.obj --orientation +x --info",
        "--grid 0x2 --info",
        "cube.obj -o cube.fbx",
        "cube.obj --keep-corners --info",
        "cube.obj -o - --info",
        "cube.obj --subdivide-edges 0 --info",
        "cube.obj --transform 1,2,3 --info",
    ];
    for arguments in mistakes {
        assert_eq!(folder.run(arguments).0, 2, "{arguments}");
    }
}
