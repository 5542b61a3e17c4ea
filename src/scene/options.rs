//! Chained refinements of the call that was just made.

use kurbo::Affine;
use peniko::{BlendMode, Fill};

use super::{Call, Contents, Draw, DrawPaint, Region};

/// Refines a fill or stroke. The draw is in the scene already, so this can simply be dropped.
#[derive(Debug)]
pub struct DrawOptions<'a> {
    pub(super) contents: &'a mut Contents,
    /// The draw. Any calls after it are a group of scenes that are [attached](Self::attach) to it.
    pub(super) call: usize,
}

impl DrawOptions<'_> {
    /// Maps the path, its stroke and its brush into the scene.
    ///
    /// With a [`Series`](crate::Series) it maps the positions and the brush only, so that chart
    /// axes do not squash markers and lines.
    #[inline]
    pub fn transform(mut self, transform: Affine) -> Self {
        let transform = self.contents.add_transform(transform);
        self.draw().region.transform = transform;
        for call in &mut self.contents.calls[self.call + 1..] {
            if let Call::Append(_, outer) = call {
                *outer = transform;
            }
        }
        self
    }

    /// Maps the brush into the path's space.
    pub fn brush_transform(mut self, transform: Affine) -> Self {
        if let DrawPaint::Varying(brush) = self.draw().ink {
            self.contents.brushes[brush].transform = transform;
        }
        self
    }

    /// Multiplies the brush's alpha by a value from 0 to 1.
    #[inline]
    pub fn opacity(mut self, opacity: f32) -> Self {
        self.draw().opacity = opacity;
        if let Some(Call::PushGroup { opacity: group, .. }) =
            self.contents.calls.get_mut(self.call + 1)
        {
            *group = opacity;
        }
        self
    }

    /// Non-zero by default. Strokes ignore it.
    #[inline]
    pub fn fill_rule(mut self, rule: Fill) -> Self {
        self.draw().region.fill_rule = rule;
        self
    }

    /// On by default. Without it, a pixel is covered if its centre is.
    #[inline]
    pub fn antialias(mut self, antialias: bool) -> Self {
        self.draw().region.antialias = antialias;
        self
    }

    /// Cuts a stroke's mitres off at their limit, where they would otherwise become bevels.
    #[inline]
    pub fn clip_miters(mut self, clip_miters: bool) -> Self {
        self.draw().clips_miters = clip_miters;
        self
    }

    /// Measures a stroke's width and dashes in the target's pixels, whatever the transforms and
    /// the view. That makes hairlines, and SVG's `non-scaling-stroke`. Fills ignore it.
    pub fn non_scaling(mut self, non_scaling: bool) -> Self {
        self.draw().is_non_scaling = non_scaling;
        let draw = *self.draw();
        self.contents.uses.pixels |= self.contents.is_stroked_in_pixels(&draw);
        self
    }

    /// Paints everything outside the shape instead.
    #[inline]
    pub fn invert(mut self, invert: bool) -> Self {
        self.draw().region.invert = invert;
        self
    }

    /// Gives the draw a number of your own, which [hit tests](super::Scene::hit_test) report.
    pub fn id(self, id: u64) -> Self {
        let Contents { ids, calls, .. } = self.contents;
        ids.truncate(ids.partition_point(|&(call, _)| call < self.call));
        ids.extend((self.call..calls.len()).map(|call| (call, id)));
        self
    }

    /// Appends `scenes` over the draw, to move and fade with it as colour glyphs do with their text.
    #[cfg(feature = "text")]
    pub(crate) fn attach<S: std::borrow::Borrow<super::Scene>>(
        self,
        scenes: impl Iterator<Item = (S, Affine)>,
    ) -> Self {
        let mut scenes = scenes.peekable();
        if scenes.peek().is_some() {
            self.contents.push_layer(Call::PushGroup { opacity: 1.0, mode: BlendMode::default() });
            scenes.for_each(|(scene, transform)| {
                self.contents.append(scene.borrow(), transform, &[])
            });
            self.contents.pop_layer();
        }
        self
    }

    #[inline]
    fn draw(&mut self) -> &mut Draw {
        match &mut self.contents.calls[self.call] {
            Call::Draw(draw) => draw,
            _ => unreachable!(),
        }
    }
}

/// Refines a clip. The clip is in the scene already, so this can simply be dropped.
#[derive(Debug)]
pub struct ClipOptions<'a>(pub(super) &'a mut Contents);

impl ClipOptions<'_> {
    /// Maps the clip's shape into the scene. It does not move the layer's contents.
    pub fn transform(mut self, transform: Affine) -> Self {
        self.region().transform = self.0.add_transform(transform);
        self
    }

    /// Non-zero by default.
    pub fn fill_rule(mut self, rule: Fill) -> Self {
        self.region().fill_rule = rule;
        self
    }

    /// On by default. Without it, a pixel is kept if its centre is.
    pub fn antialias(mut self, antialias: bool) -> Self {
        self.region().antialias = antialias;
        self
    }

    /// Keeps everything outside the shape instead.
    pub fn invert(mut self, invert: bool) -> Self {
        self.region().invert = invert;
        self
    }

    fn region(&mut self) -> &mut Region {
        match self.0.calls.last_mut() {
            Some(Call::PushClip(region)) => region,
            _ => unreachable!(),
        }
    }
}

/// Refines a group. The group is in the scene already, so this can simply be dropped.
#[derive(Debug)]
pub struct GroupOptions<'a>(pub(super) &'a mut BlendMode);

impl GroupOptions<'_> {
    /// How the group combines with what lies beneath it in the group around it: a blend mode, a
    /// Porter-Duff operator, or both. An operator applies throughout the present clip.
    pub fn blend(self, mode: impl Into<BlendMode>) -> Self {
        *self.0 = mode.into();
        self
    }
}
