//! The calls that built a scene, for timing how long they take.

use kurbo::{Affine, BezPath};

use super::Scene;

/// A scene as its author would hold it: a list of calls, each with a `BezPath` of its own.
///
/// It serves `windrule bench`, and is not part of the library's interface.
#[doc(hidden)]
#[derive(Debug)]
pub struct Script<'a> {
    scene: &'a Scene,
    paths: Vec<BezPath>,
}

impl<'a> Script<'a> {
    pub fn of(scene: &'a Scene) -> Self {
        let contents = scene.contents();
        let regions = contents.calls.iter().filter_map(|call| call.region());
        Self { scene, paths: regions.map(|region| contents.path(region).collect()).collect() }
    }

    /// Builds the scene anew in `out`, with all the work that its first building took.
    pub fn replay(&self, out: &mut Scene) {
        let mut paths = self.paths.iter();
        out.clear();
        out.contents_mut().repeat(self.scene.contents(), Affine::IDENTITY, &[], |out, _| {
            out.add_path(paths.next().expect("each region has one"))
        });
    }
}
