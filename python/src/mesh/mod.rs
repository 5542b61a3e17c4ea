//! Polygon meshes.

mod points;

use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use windrule::file::FrameEncoder;
use windrule::mesh::points::Matrix;
use windrule::mesh::{self, Boundary, FileFormat, Grid, MeshData, Model, ModelData, Orientation};
use windrule::peniko::Color;
use windrule::tensor::{Dtype, Element, Tensor};
use windrule::{Alpha, Buffer, Device, RenderOptions, Renderer, Target, Workload, bitmap, preview};

use crate::array::{self, Array};
use crate::color::color;
use crate::device::{self, Placement, PyDevice};
use crate::error::{Error, Result, warn};
use crate::files;
use crate::runtime::work;

const MAX_FILE_BYTES: u64 = 2 << 30;

/// Held from selecting edges until they are subdivided, since meshes may share their selection.
static SELECTION: Mutex<()> = Mutex::new(());

type Any<'py> = Bound<'py, PyAny>;

#[pyclass(frozen, module = "windrule._native")]
struct Mesh {
    model: Model,
    placement: Placement,
    /// Whether it is on the CPU only for its size, and may outgrow that.
    is_movable: bool,
    /// Whether its points came from an array on a GPU, and so must stay there.
    has_gpu_points: bool,
    /// Where the files that it names are.
    folder: PathBuf,
}

#[pymethods]
impl Mesh {
    /// `loops` has each face's number of loops, each loop's number of corners, and the corners.
    #[new]
    fn new(
        points: &Any<'_>,
        loops: [Any<'_>; 3],
        texcoords: Option<&Any<'_>>,
        device: Option<&Any<'_>>,
    ) -> Result<Self> {
        let (py, positions) = (points.py(), points::positions(points)?);
        let [loops, sizes, corners] = loops.map(|it| array::tensor("faces", &it));
        let (loops, sizes, corners) = (loops?, sizes?, corners?);
        let texcoords = texcoords.map(|it| array::tensor("texcoords", it)).transpose()?;
        if let Some(texcoords) = texcoords.as_ref().filter(|it| it.shape() != [corners.len(), 2]) {
            let expected = format!("({}, 2), with a row for each corner", corners.len());
            return Err(array::wrong_shape("texcoords", &expected, texcoords));
        }
        let placement = device::choose(device, &[("points", &positions)], Workload::default())?;
        let model = work(py, || {
            let (device, mut data) = (&placement.device, faces(&loops, &sizes, &corners)?);
            if let Some(texcoords) = &texcoords {
                data.texcoords = texcoords.converted(Dtype::F32)?.read()?.as_chunks().0.into();
            }
            if positions.is_on_host() && positions.dtype() != Dtype::F32 {
                let exact = positions.read_f64()?.as_chunks().0.into();
                return Ok(Model::from_data(device, &ModelData::from_positions(data, exact))?);
            }
            let packed = points::pack(device, &positions, None)?;
            // Only points that are on the host are checked to be finite.
            data.points =
                if positions.is_on_host() { packed.read()? } else { vec![[0.0; 4]; packed.len()] };
            Ok(Model::from_data(device, &data.into())?.with_points(packed)?)
        })?;
        let mesh = Self::placed(model, placement, device, PathBuf::new());
        Ok(Self { has_gpu_points: !positions.is_on_host(), ..mesh })
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf, device: Option<&Any<'_>>) -> Result<Self> {
        let format = FileFormat::from_path(&path).ok_or_else(|| {
            Error::value(format_args!("`path` must end in .obj, .ply or .stl, not {path:?}"))
        })?;
        let (data, dropped) = work(py, || {
            ModelData::decode(&files::read(&path, MAX_FILE_BYTES)?, format)
                .map_err(|error| Error::value(format_args!("{}: {error}", path.display())))
        })?;
        dropped.iter().try_for_each(|it| warn(py, format_args!("{}: {it}", path.display())))?;
        let placement = device::choose(device, &[], Workload::default())?;
        let model = work(py, || Ok(Model::from_data(&placement.device, &data)?))?;
        Ok(Self::placed(model, placement, device, folder_of(&path).into()))
    }

    #[staticmethod]
    fn grid(
        py: Python<'_>,
        counts: [u32; 2],
        size: [f64; 2],
        orientation: usize,
        device: Option<&Any<'_>>,
    ) -> Result<Self> {
        use Orientation::*;
        let all = [PositiveX, NegativeX, PositiveY, NegativeY, PositiveZ, NegativeZ];
        let orientation = all.get(orientation).copied().unwrap_or_default();
        let grid = Grid::new(counts[0], counts[1]).with_size(size[0], size[1]);
        let placement = device::choose(device, &[], Workload::default())?;
        let mesh = work(py, || {
            Ok(mesh::Mesh::grid(&placement.device, &grid.with_orientation(orientation))?)
        })?;
        Ok(Self::placed(mesh.into(), placement, device, PathBuf::new()))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        let format = FileFormat::from_path(&path).ok_or_else(|| {
            Error::value(format_args!("`path` must end in .obj, .ply, .stl or .png, not {path:?}"))
        })?;
        let (bytes, warnings) = self.work(py, || {
            let mut data = self.model.read()?;
            let unreachable = data.relocate(&self.folder, folder_of(&path), format);
            let (bytes, dropped) = data.encode(format)?;
            Ok((bytes, [dropped, unreachable].concat()))
        })?;
        warnings.iter().try_for_each(|it| warn(py, format_args!("{}: {it}", path.display())))?;
        self.work(py, || files::replace(&path, &bytes))
    }

    fn device(&self) -> PyDevice {
        self.placement.device.clone().into()
    }

    /// Of points, faces and half-edges.
    fn counts(&self) -> (usize, usize, usize) {
        let mesh = self.model.mesh();
        (mesh.points().len(), mesh.face_count(), mesh.edge_points().len())
    }

    fn edge_counts(&self, py: Python<'_>) -> Result<(usize, usize, usize)> {
        let counts = self.work(py, || Ok(self.model.mesh().edge_counts()?))?;
        Ok((counts.edges, counts.boundary, counts.non_manifold))
    }

    fn points(&self, py: Python<'_>) -> Result<Array> {
        self.work(py, || {
            let points = self.model.mesh().points();
            if self.model.origin() == [0.0; 3] {
                return Ok(self.placement.finish(points::unpack(points)?)?);
            }
            let data = self.model.read()?;
            let exact = Vec::from_iter((0..points.len()).map(|point| data.position(point)));
            self.upload(exact.as_flattened(), &[exact.len(), 3])
        })
    }

    fn texcoords(&self, py: Python<'_>) -> Result<Option<Array>> {
        let copy =
            |buffer| Ok(self.placement.finish(Tensor::from(buffer).converted(Dtype::F32)?)?);
        self.work(py, || self.model.mesh().texcoords().map(copy).transpose())
    }

    fn colors_and_normals(&self, py: Python<'_>) -> Result<(Array, Array)> {
        self.work(py, || {
            let data = self.model.read()?;
            let (colors, normals) = (data.colors(), data.normals());
            Ok((
                self.upload(colors.as_flattened(), &[colors.len(), 4])?,
                self.upload(normals.as_flattened(), &[normals.len(), 3])?,
            ))
        })
    }

    fn half_edges(&self, py: Python<'_>) -> Result<Vec<Array>> {
        let mesh = self.model.mesh();
        let all = [
            mesh.face_first_loops(),
            mesh.face_loop_counts(),
            mesh.loop_first_edges(),
            mesh.edge_points(),
            mesh.clockwise_edges(),
        ];
        self.work(py, || all.iter().map(|indices| self.export(&indices.to_buffer()?)).collect())
    }

    fn adjacency(&self, py: Python<'_>) -> Result<Vec<Array>> {
        self.work(py, || {
            let it = self.model.mesh().adjacency()?;
            [
                it.valences,
                it.first_edges,
                it.point_edges,
                it.companions,
                it.boundaries,
                it.edge_faces,
            ]
            .iter()
            .map(|buffer| self.export(buffer))
            .collect()
        })
    }

    fn catmull_clark(&self, py: Python<'_>, levels: u32, keep_corners: bool) -> Result<Self> {
        let boundary = if keep_corners { Boundary::KeepCorners } else { Boundary::Smooth };
        let workload = Workload::catmull_clark(self.counts().2 as u64, levels);
        self.apply(py, workload, |model| Ok(model.catmull_clark(levels, boundary)?))
    }

    fn subdivide_edges(
        &self,
        py: Python<'_>,
        inserts: u32,
        selection: Option<&Any<'_>>,
    ) -> Result<Self> {
        let selection = self.selection(selection)?;
        let workload = Workload::subdivide_edges(self.counts().2 as u64, inserts);
        self.apply(py, workload, |model| {
            let _selected = select(model.mesh(), selection.as_ref())?;
            Ok(model.subdivide_edges(inserts)?)
        })
    }

    fn subdivision_maps(
        &self,
        py: Python<'_>,
        inserts: u32,
        selection: Option<&Any<'_>>,
    ) -> Result<(Array, Array)> {
        let selection = self.selection(selection)?;
        self.work(py, || {
            let _selected = select(self.model.mesh(), selection.as_ref())?;
            let finer = self.model.mesh().subdivide_edges(inserts)?;
            Ok((self.export(&finer.edge_map)?, self.export(&finer.first_new_points)?))
        })
    }

    fn reverse_faces(&self, py: Python<'_>) -> Result<Self> {
        self.apply(py, Workload::default(), |model| Ok(model.reverse_faces()?))
    }

    fn transform(&self, py: Python<'_>, matrix: Matrix) -> Result<Self> {
        self.apply(py, Workload::default(), |model| {
            if !self.has_gpu_points {
                return Ok(model.transform(&matrix)?);
            }
            // That would read the points to the host, for digits that these do not have.
            let (device, old) = (model.mesh().device(), points::unpack(model.mesh().points())?);
            let moved = points::pack(device, &old, None)?;
            mesh::points::transform(&moved, &matrix)?;
            let model = model.with_points(moved)?;
            Ok(if mesh::points::mirrors(&matrix) { model.reverse_faces()? } else { model })
        })
    }

    fn with_points(&self, points: &Any<'_>) -> Result<Self> {
        let (py, positions, count) = (points.py(), points::positions(points)?, self.counts().0);
        if positions.shape()[0] != count {
            return Err(array::wrong_shape("points", &format!("({count}, 3)"), &positions));
        }
        let own = Bound::new(py, self.device())?.into_any();
        let own = Some(&own).filter(|_| !self.is_movable);
        let placement = device::choose(own, &[("points", &positions)], Workload::default())?;
        let mesh = self.apply_on(py, placement, |model| {
            let packed = points::pack(model.mesh().device(), &positions, None)?;
            Ok(model.with_points(packed)?)
        })?;
        Ok(Self { has_gpu_points: !positions.is_on_host(), ..mesh })
    }

    fn render(&self, size: [u32; 2], background: &Any<'_>) -> Result<Array> {
        let (py, device) = (background.py(), &self.placement.device);
        let options = RenderOptions::new().with_background(color("background", background)?);
        self.work(py, || {
            let mut target = Target::new(device, size[0], size[1])?;
            let scene = preview::mesh(&self.model.mesh().read()?, size)?;
            Renderer::new(device).render(
                &scene,
                &mut target,
                &options.with_alpha(Alpha::Straight),
            )?;
            Ok(self.placement.finish(Tensor::try_from(&target)?)?)
        })
    }

    fn png<'py>(&self, py: Python<'py>, size: [u32; 2]) -> Result<Bound<'py, PyBytes>> {
        let png = self.work(py, || {
            let (scene, mut png) = (preview::mesh(&self.model.mesh().read()?, size)?, Vec::new());
            let options = RenderOptions::new().with_background(Color::WHITE);
            let (encoder, device) =
                (FrameEncoder::new(bitmap::FileFormat::Png)?, &self.placement.device);
            encoder.encode(&mut Renderer::new(device), &scene, size, &options, &mut png)?;
            Ok(png)
        })?;
        Ok(PyBytes::new(py, &png))
    }
}

impl Mesh {
    fn placed(
        model: Model,
        placement: Placement,
        asked: Option<&Any<'_>>,
        folder: PathBuf,
    ) -> Self {
        let is_free = asked.is_none_or(|device| device.eq("auto").unwrap_or(false));
        let is_movable = is_free && is_cpu(&placement.device);
        Self { model, placement, is_movable, has_gpu_points: false, folder }
    }

    fn work<T: Send>(&self, py: Python<'_>, job: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        device::check_usable(&self.placement.device).and_then(|()| work(py, job))
    }

    /// Runs `operation` where the mesh is, or on a GPU if `workload` repays moving it there.
    fn apply(
        &self,
        py: Python<'_>,
        workload: Workload,
        operation: impl FnOnce(Model) -> Result<Model> + Send,
    ) -> Result<Self> {
        let transfer = Workload::mesh_transfer(self.counts().2 as u64);
        let placement = match self.is_movable {
            true => device::choose(None, &[], workload + transfer)?,
            false => self.placement.clone(),
        };
        self.apply_on(py, placement, operation)
    }

    fn apply_on(
        &self,
        py: Python<'_>,
        placement: Placement,
        operation: impl FnOnce(Model) -> Result<Model> + Send,
    ) -> Result<Self> {
        let model = self.work(py, || match placement.device.is_same(&self.placement.device) {
            true => operation(self.model.clone()),
            false => operation(Model::from_data(&placement.device, &self.model.read()?)?),
        })?;
        let is_movable = self.is_movable && is_cpu(&placement.device);
        Ok(Self { model, placement, is_movable, folder: self.folder.clone(), ..*self })
    }

    fn selection(&self, object: Option<&Any<'_>>) -> Result<Option<Tensor>> {
        let (tensor, count) = (object.map(|it| array::tensor("selection", it)), self.counts().2);
        match tensor.transpose()? {
            Some(tensor) if tensor.shape() != [count] => {
                let expected = format!("({count},), with a flag for each half-edge");
                Err(array::wrong_shape("selection", &expected, &tensor))
            }
            tensor => Ok(tensor),
        }
    }

    fn export(&self, buffer: &Buffer<u32>) -> Result<Array> {
        Ok(self.placement.finish(buffer.into())?)
    }

    fn upload<T: Element>(&self, values: &[T], shape: &[usize]) -> Result<Array> {
        Ok(self.placement.finish(Tensor::from_slice(&self.placement.device, values, shape)?)?)
    }
}

/// Selects the half-edges that `flags` mark, or all, for as long as the guard lives.
fn select(
    mesh: &mesh::Mesh,
    flags: Option<&Tensor>,
) -> Result<parking_lot::MutexGuard<'static, ()>> {
    let (guard, selection) = (SELECTION.lock(), mesh.edge_selection());
    match flags {
        Some(flags) => {
            let flags = flags.to_device(mesh.device())?.converted(Dtype::Bool)?;
            selection.copy_from(0, &flags.converted(Dtype::U32)?.to_buffer()?, 0..flags.len())?;
        }
        None => selection.fill(1)?,
    }
    Ok(guard)
}

/// A mesh with no points yet. The library checks indices on the host, so they are read from a device.
fn faces(loops: &Tensor, sizes: &Tensor, corners: &Tensor) -> Result<MeshData> {
    let indices = |tensor: &Tensor| -> Result<Vec<u32>> {
        let narrow = |index: f64| match f64::from(index as u32) == index {
            true => Ok(index as u32),
            false => {
                Err(Error::value(format_args!("`faces` has {index}, which is no point's index")))
            }
        };
        tensor.read_f64()?.into_iter().map(narrow).collect()
    };
    let (corners, mut data) = (indices(corners)?, MeshData::default());
    let mut rest = &corners[..];
    let all = indices(sizes)?.into_iter().map(|size| rest.split_off(..size as usize));
    let all: Vec<_> = all.map(Option::unwrap_or_default).collect();
    let mut rest = &all[..];
    for count in indices(loops)? {
        let face = rest.split_off(..count as usize).and_then(<[_]>::split_first);
        let (outline, holes) = face.ok_or_else(|| Error::value("`faces` has too few loops"))?;
        data.push_face_with_holes(outline, holes)?;
    }
    Ok(data)
}

fn is_cpu(device: &Device) -> bool {
    device.info().backend == windrule::Backend::Cpu
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Mesh>()?;
    module.add_function(wrap_pyfunction!(points::transform_points, module)?)
}
