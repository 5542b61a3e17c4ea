//! The pixels of an EXR besides its picture: further channels, and overscan.

use std::ops::Range;
use std::slice;

use exr::prelude::{IntegerBounds, SampleType, Text};

use crate::bitmap::{Edit, Image, Processor, ResizeOptions};
use crate::{Result, loops};

/// Columns and rows, counted from the picture's top left pixel.
#[derive(Clone, PartialEq)]
pub struct Window(pub [Range<i64>; 2]);

impl Window {
    pub fn of_size(size: [u32; 2]) -> Self {
        Self(size.map(|side| 0..side.into()))
    }

    pub fn within(bounds: IntegerBounds, display: IntegerBounds) -> Self {
        let span = |start: i32, origin: i32, len: usize| {
            let start = i64::from(start) - i64::from(origin);
            start..start + len as i64
        };
        Self([
            span(bounds.position.x(), display.position.x(), bounds.size.x()),
            span(bounds.position.y(), display.position.y(), bounds.size.y()),
        ])
    }

    pub fn start(&self) -> [i64; 2] {
        self.0.each_ref().map(|span| span.start)
    }

    /// The position of `other` in an image of this window.
    pub fn offset_of(&self, other: &Self) -> [i64; 2] {
        [0, 1].map(|axis| other.0[axis].start - self.0[axis].start)
    }

    pub fn size(&self) -> [u32; 2] {
        self.0.each_ref().map(|span| (span.end - span.start).try_into().unwrap_or(u32::MAX))
    }

    pub fn union(&self, other: &Self) -> Self {
        self.map(|axis, span| span.start.min(other.0[axis].start)..span.end.max(other.0[axis].end))
    }

    fn map(&self, change: impl Fn(usize, &Range<i64>) -> Range<i64>) -> Self {
        Self([0, 1].map(|axis| change(axis, &self.0[axis])))
    }

    /// Its part of a picture of `size`, or the nearest pixels, since a data window cannot be empty.
    pub fn clamped(&self, size: [u32; 2]) -> Self {
        self.map(|axis, span| {
            let side = i64::from(size[axis]);
            let start = span.start.clamp(0, side - 1);
            start..span.end.clamp(start + 1, side)
        })
    }

    /// Rounded outwards.
    fn scaled(&self, from: [u32; 2], to: [u32; 2]) -> Self {
        self.map(|axis, span| {
            let floor = |at: i64| (at * i64::from(to[axis])).div_euclid(from[axis].into());
            floor(span.start)..-floor(-span.end)
        })
    }
}

/// A channel that is not part of the picture.
#[derive(Clone)]
pub struct Plane {
    pub name: Text,
    /// Integers are held as the bits of floats.
    pub sample_type: SampleType,
    pub samples: Image,
}

impl Plane {
    /// An average of two objects' numbers would name a third.
    fn holds_identifiers(&self) -> bool {
        self.sample_type == SampleType::U32
            || self.name.to_string().to_lowercase().contains("crypto")
    }
}

#[derive(Clone)]
pub struct Extras {
    /// Where the display window starts.
    pub(super) origin: [i64; 2],
    /// Of the picture.
    pub(super) size: [u32; 2],
    pub(super) data: Window,
    /// The picture's channels over the [extent](Self::extent), if that is larger. Where the two
    /// overlap, the picture counts.
    pub(super) overscan: Option<Image>,
    /// Each covers the extent.
    pub(super) planes: Vec<Plane>,
    /// The picture's omissions that are here.
    pub(super) omissions: Vec<String>,
}

impl Extras {
    pub fn holds(&self, omission: &String) -> bool {
        self.omissions.contains(omission)
    }

    /// The picture and the data window together.
    pub(super) fn extent(&self) -> Window {
        self.data.union(&Window::of_size(self.size))
    }

    /// Follows an edit of the picture.
    pub fn edit(&mut self, edit: &Edit, processor: &mut Processor) -> Result<()> {
        let extent = self.extent();
        match *edit {
            Edit::Apply(_) => {
                if let Some(overscan) = &mut self.overscan {
                    *overscan = processor.edit(overscan, slice::from_ref(edit))?;
                }
            }
            Edit::Crop { origin, size } => {
                let start = [0, 1].map(|axis| i64::from(origin[axis]) - extent.start()[axis]);
                for plane in &mut self.planes {
                    plane.samples = plane.samples.region(start, size)?;
                }
                let moved = self.data.map(|axis, span| {
                    span.start - i64::from(origin[axis])..span.end - i64::from(origin[axis])
                });
                (self.data, self.overscan) = (moved.clamped(size), None);
            }
            Edit::Resize(size, options) => {
                let (from, plain) = (self.size, ResizeOptions::new());
                let mut average = |part: &Image, size, options| {
                    processor.edit(part, &[Edit::Resize(size, options)])
                };
                if let Some(overscan) = &mut self.overscan {
                    let resize = &mut |part: &Image, size| average(part, size, options);
                    *overscan = resize_in_parts(overscan, &extent, [from, size], resize)?;
                }
                for plane in &mut self.planes {
                    let holds_identifiers = plane.holds_identifiers();
                    let resize = &mut |part: &Image, size| match holds_identifiers {
                        true => nearest(part, size),
                        false => average(part, size, plain),
                    };
                    plane.samples = resize_in_parts(&plane.samples, &extent, [from, size], resize)?;
                }
                self.origin = Window(self.origin.map(|at| at..at)).scaled(from, size).start();
                self.data = self.data.scaled(from, size);
            }
        }
        self.size = edit.size_after(self.size)?;
        Ok(())
    }
}

/// Resizes the picture's area and each of the eight around it by itself. Their sizes round, and
/// this keeps that from moving what lies within the picture.
fn resize_in_parts(
    image: &Image,
    extent: &Window,
    [from, to]: [[u32; 2]; 2],
    resize: &mut dyn FnMut(&Image, [u32; 2]) -> Result<Image>,
) -> Result<Image> {
    if *extent == Window::of_size(from) {
        return resize(image, to);
    }
    let new_extent = extent.scaled(from, to);
    let [width, height] = new_extent.size();
    let mut resized = Image::blank(width, height, image.format())?;
    let [columns, rows] = [0, 1].map(|axis| {
        let (span, side) = (&extent.0[axis], i64::from(from[axis]));
        [span.start..0, 0..side, side..span.end].into_iter().filter(|part| !part.is_empty())
    });
    for row in rows {
        for column in columns.clone() {
            let part = Window([column, row.clone()]);
            let (pixels, new_part) =
                (image.region(extent.offset_of(&part), part.size())?, part.scaled(from, to));
            resized.paste(&resize(&pixels, new_part.size())?, new_extent.offset_of(&new_part));
        }
    }
    Ok(resized)
}

/// Each pixel is the one under its centre.
fn nearest(image: &Image, [width, height]: [u32; 2]) -> Result<Image> {
    let (mut resized, size) =
        (Image::blank(width, height, image.format())?, image.format().pixel_bytes());
    let source = |at: usize, from: u32, to: u32| {
        ((2 * at as u64 + 1) * u64::from(from) / (2 * u64::from(to))) as usize
    };
    loops::chunks_mut(resized.bytes_mut(), width as usize * size, |y, row| {
        let start = source(y, image.height(), height) * image.width() as usize;
        for (x, pixel) in row.chunks_mut(size).enumerate() {
            pixel.copy_from_slice(
                &image.bytes()[(start + source(x, image.width(), width)) * size..][..size],
            );
        }
    });
    Ok(resized)
}
