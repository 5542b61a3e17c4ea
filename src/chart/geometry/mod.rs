//! From columns to the positions, sizes, colours and texels that the rasteriser draws.
//!
//! Each file has one operation: the launches of its shaders, and the same in Rust for the
//! CPU back end. Positions are in
//! pixels from the top left of a chart's area.

mod aggregate;
mod arrows;
mod bars;
mod bins;
mod cells;
mod channel;
mod contours;
mod count;
mod cull;
mod dashes;
mod density;
mod derive;
mod launch;
mod line;
mod points;
mod project;
mod reshape;
mod shading;
mod solids;
mod splat;
mod sprites;
mod streamlines;
mod summary;
mod wide;

use bytemuck::Pod;

use super::Column;
use crate::device::gpu::Recorder;
use crate::scan::Kind;
use crate::scan::gpu::{Sum, TileStatus};
use crate::{Buffer, Device, Error, Result, loops};

pub(super) use aggregate::Quantity;
pub use arrows::ArrowStyle;
pub use bars::BarStyle;
pub use bins::MAX_BINS;
pub use cells::CellTexels;
pub(super) use channel::{Channel, Uploads};
pub(super) use contours::{Contour, LevelGrid, SAMPLES_ACROSS};
pub(super) use count::{Cells, Count};
pub use derive::Formula;
pub use line::Polyline;
pub(super) use project::Rows;
pub(super) use shading::Shading;
pub(super) use solids::{Form, Solid};
pub(super) use splat::suits_splats;
pub(super) use streamlines::{Flow, TABLE_STEPS};
pub use summary::Summary;

/// Records the operations of one frame. On the CPU back end it runs them at once.
pub struct GeometryBuilder<'a> {
    device: &'a Device,
    recorder: Option<Recorder<'a>>,
    tile_status: TileStatus,
    uploads: &'a mut Uploads,
}

impl<'a> GeometryBuilder<'a> {
    pub fn new(device: &'a Device, uploads: &'a mut Uploads) -> Self {
        uploads.begin_frame();
        let recorder = device.gpu().map(|gpu| gpu.record());
        Self { device, recorder, tile_status: TileStatus::default(), uploads }
    }

    pub fn device(&self) -> &'a Device {
        self.device
    }

    /// Submits what is recorded. Until then, other work does not see the results.
    pub fn finish(mut self) -> Result<()> {
        self.recorder.as_mut().map_or(Ok(()), Recorder::flush)
    }

    fn recorder(&mut self) -> &mut Recorder<'a> {
        self.recorder.as_mut().expect("the CPU back end records nothing")
    }

    fn upload<T: Pod>(&mut self, values: &[T]) -> Result<Buffer<T>> {
        let buffer = self.buffer(values.len())?;
        match buffer.array() {
            Some(array) => self.recorder().upload(&array, values)?,
            None => buffer.write(0, values)?,
        }
        Ok(buffer)
    }

    fn is_cpu(&self) -> bool {
        self.recorder.is_none()
    }

    /// Whether the host can read it without waiting.
    pub fn is_on_host(&self, column: &Column) -> bool {
        self.is_cpu() || column.host_values().is_some()
    }

    fn buffer_fits<T>(&self, len: usize) -> bool {
        let bytes = len as u64 * size_of::<T>() as u64;
        self.device.gpu().is_none_or(|gpu| bytes <= gpu.limits().binding_bytes)
    }

    /// `len` elements that hold anything.
    fn buffer<T: Pod>(&self, len: usize) -> Result<Buffer<T>> {
        let Some(gpu) = self.device.gpu() else { return Buffer::zeroed(self.device, len) };
        let (bytes, limit) = (len as u64 * size_of::<T>() as u64, gpu.limits().binding_bytes);
        Error::check_limit("bytes of one plot's geometry", bytes, limit)?;
        Ok(Buffer::from_array(self.device, &gpu.array("a plot", len as u64)?))
    }

    fn zeros<T: Pod>(&mut self, len: usize) -> Result<Buffer<T>> {
        let buffer = self.buffer(len)?;
        if let Some(array) = buffer.array() {
            self.recorder().clear(&array);
        }
        Ok(buffer)
    }

    /// The prefix sums of `values` on a GPU, which are not empty.
    fn scan(&mut self, values: &Buffer<u32>, kind: Kind) -> Result<Buffer<u32>> {
        let sums = self.buffer(values.len())?;
        let [input, output] = [values, &sums].map(|it| it.on_gpu().expect("it is on a GPU").1);
        let recorder = self.recorder.as_mut().expect("the CPU back end records nothing");
        let sum = Sum { input, output, len: values.len() as u64 };
        sum.scan_integers(recorder, &mut self.tile_status, kind)?;
        Ok(sums)
    }

    /// Submits what is recorded, and fetches the last element of a buffer on a GPU.
    async fn fetch_last<T: Pod>(&mut self, buffer: &Buffer<T>) -> Result<T> {
        let array = buffer.array().expect("the CPU back end reads its own results");
        let last = self.recorder().read_back(array.slice(array.len() - 1..));
        let report = self.recorder().submit()?.await?;
        Ok(report.get(&last)?[0])
    }

    /// The same for all the elements of a short buffer, on any back end.
    pub async fn fetch<T: Pod>(&mut self, buffer: &Buffer<T>) -> Result<Vec<T>> {
        let Some(array) = buffer.array().filter(|_| !buffer.is_empty()) else {
            return buffer.read_async().await;
        };
        let all = self.recorder().read_back(array.slice(0..));
        let report = self.recorder().submit()?.await?;
        Ok(report.get(&all)?.to_vec())
    }

    /// The same for some elements of a buffer on a GPU.
    async fn fetch_at<T: Pod>(
        &mut self,
        buffer: &Buffer<T>,
        indices: impl Iterator<Item = usize>,
    ) -> Result<Vec<T>> {
        let array = buffer.array().expect("the CPU back end reads its own results");
        let each: Vec<_> = indices
            .map(|index| self.recorder().read_back(array.slice(index as u64..index as u64 + 1)))
            .collect();
        let report = self.recorder().submit()?.await?;
        each.iter().map(|one| Ok(report.get(one)?[0])).collect()
    }

    /// The CPU back end's way to make an element for each row.
    fn tabulate<T: Pod + Send>(
        &self,
        rows: usize,
        make: impl Fn(usize) -> T + Sync + Send,
    ) -> Buffer<T> {
        Buffer::from_host(self.device, loops::tabulate(rows, make))
    }
}

#[cfg(test)]
mod tests {
    use super::super::column::Kind;
    use super::super::scale::FARTHEST;
    use super::*;
    use crate::device::gpu::Kernel;
    use crate::device::shader_checks::{
        assert_all_portable, assert_layout, constants, entry_points,
    };

    #[test]
    #[rustfmt::skip]
    fn layouts_match_the_shaders() {
        use {launch::Columns, line::DecimateParams, line::DotParams};
        assert_layout!("chart/summary", Columns {
            first, stride, origin, origin_rest, gain, kinds, first_row, rows, zero,
        });
        { use arrows::Params; assert_layout!("chart/arrows", Params { columns, longest, least_share, dot, is_normalized }); }
        { use bars::Params; assert_layout!("chart/bars", Params { columns, size, offsets, base, gap, is_horizontal, thickness }); }
        { use bins::Params; assert_layout!("chart/bins", Params { columns, bins, last_key, padding }); }
        { use cells::Params; assert_layout!("chart/cells", Params { columns, colors, missing, size, cells_across, padding, more_padding }); }
        { use cull::Params; assert_layout!("chart/cull", Params { size, first_row, end_row, radii, opacity, padding }); }
        { use splat::Params; assert_layout!("chart/splat", Params { color, size, rows, side, reach, padding, more_padding }); }
        { use dashes::Params; assert_layout!("chart/dashes", Params { bounds, rows, period, padding }); }
        { use density::Params; assert_layout!("chart/density", Params { columns, cells, colors, shift }); }
        { use density::SortedBlock; assert_layout!("chart/bucket_sort", SortedBlock { buckets, keys }); }
        { use density::CountParams as Params; assert_layout!("chart/bucket_count", Params { blocks, cells, job_blocks, padding }); }
        { use shading::Params; assert_layout!("chart/colors", Params { columns, colors, missing, padding }); }
        assert_layout!("chart/decimate", DecimateParams { columns, bounds });
        { use arrows::SizeParams; assert_layout!("chart/longest", SizeParams { columns, shift, first_digit, padding }); }
        { use derive::Params; assert_layout!("chart/derive", Params { columns, terms }); }
        { use reshape::Params; assert_layout!("chart/reshape", Params { rows, first, is_reversed, share }); }
        { use reshape::LinkParams; assert_layout!("chart/links", LinkParams { bounds, rows, width, padding }); }
        { use aggregate::AverageParams; assert_layout!("chart/averages", AverageParams { cells, low, span }); }
        { use contours::Params; assert_layout!("chart/contours", Params { columns, nodes, levels, level, size, padding }); }
        { use streamlines::Params; assert_layout!("chart/streamlines", Params { columns, nodes, cells, spacing, first_claim, seeds, least_steps }); }
        { use project::Params; assert_layout!("chart/project", Params { columns, nodes, color, has_colors, full_size, reach, padding }); }
        { use crate::preview::depth::Vertex; assert_layout!("chart/project", Vertex { at, nearness, color }); }
        { use solids::ResolveParams; assert_layout!("chart/resolve", ResolveParams { size, factor, padding }); }
        { use solids::Params; assert_layout!("chart/solids", Params {
            to_x, to_y, to_z, size, nodes_across, phase, first_primitive, primitives, first_task, tasks, width, lift, rim, limit, layer, has_sizes, factor, padding,
        }); }
        assert_layout!("chart/dots", DotParams { rows, dot, line_width });
    }

    #[test]
    fn constants_match_the_shaders() {
        let columns = constants("chart/summary");
        for kind in [Kind::F32, Kind::I32, Kind::I16, Kind::U32, Kind::U16, Kind::U8] {
            assert_eq!(columns[&format!("{kind:?}")], f64::from(kind as u8));
        }
        assert_eq!(columns["LOG"], f64::from(launch::LOG));
        assert_eq!(columns["FARTHEST"] as f32, FARTHEST as f32);
        assert_eq!(constants("chart/bins")["MAX_BINS"], MAX_BINS as f64);
        assert_eq!(constants("chart/bars")["GAPS_ACROSS"], bars::GAPS_ACROSS);
        assert_eq!(constants("chart/bars")["LEAST_RISE"], bars::LEAST_RISE);
        assert_eq!(constants("chart/cells")["MAX_SAMPLES"], f64::from(cells::MAX_SAMPLES));
        assert_eq!(constants("chart/decimate")["BLOCK"], launch::BLOCK as f64);
        assert_eq!(
            ["BUCKETS", "BUCKET_CELLS", "BLOCK_ROWS"]
                .map(|name| constants("chart/bucket_count")[name] as usize),
            [density::BUCKETS, density::BUCKET_CELLS, density::BLOCK_ROWS],
        );
        assert_eq!(constants("chart/decimate")["STRIPS_A_PIXEL"], line::STRIPS_A_PIXEL);
        assert_eq!(constants("chart/dashes")["STEPS"], dashes::STEPS);
        let culling = constants("chart/cull");
        assert_eq!(constants("chart/opaque")["OPAQUE"], f64::from(cull::OPAQUE));
        assert_eq!(
            ["DEPTH_STEPS", "MAX_REACH", "HALF_DIAGONAL", "TOLERANCE"]
                .map(|name| culling[name] as f32),
            [cull::DEPTH_STEPS, cull::MAX_REACH, cull::HALF_DIAGONAL, cull::TOLERANCE],
        );
        assert_eq!(culling["TOLERANCE"], constants("raster/stamp")["TOLERANCE"]);
    }

    #[test]
    fn every_form_is_portable() {
        use Kind::*;
        let log = |kind| kind as u8 | launch::LOG;
        let kinds = [
            [0; 4],
            [F32 as u8, F32 as u8, 0, 0],
            [I32 as u8, log(F32), U8 as u8, I16 as u8],
            [log(U32), U16 as u8, U32 as u8, log(I16)],
        ];
        let dashes = (0..3).map(|phase| Kernel::new("chart/dashes").with("PHASE", phase));
        let cull = (0..2).map(|colors| Kernel::new("chart/cull").with("HAS_COLORS", colors));
        let over_columns = entry_points("chart")
            .into_iter()
            .filter(|kernel| constants(kernel.path).contains_key("KINDS"))
            .chain([Kernel::new("chart/sizes").with("LEAST_AREA", 4)])
            .flat_map(|kernel| {
                kinds.map(|it| kernel.clone().with("KINDS", u32::from_le_bytes(it)))
            });
        let forms = [
            ("chart/derive", "FORMULA", 4),
            ("chart/reshape", "MAKES_OUTLINE", 2),
            ("chart/contours", "WRITES", 2),
            ("chart/project", "MODE", 4),
            ("chart/solids", "TOPOLOGY", 4),
            ("chart/streamlines", "TRIMS", 2),
            ("chart/aggregate", "AGGREGATE", 3),
            ("chart/averages", "AGGREGATE", 3),
        ];
        let forms = forms.into_iter().flat_map(|(path, name, count)| {
            (0..count).map(move |value| Kernel::new(path).with(name, value))
        });
        assert_all_portable(over_columns.chain(dashes).chain(cull).chain(forms));
    }
}
